# 9,790 utterances of child-directed English, without translations.
name: brent
_target_: lexiseg.corpora.brent.load
