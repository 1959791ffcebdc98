# 5,130 English sentences as force-aligned phones with times, without translations.
name: librispeech5k
_target_: lexiseg.corpora.librispeech.load
