# 330 Griko sentences with Italian translations and word alignments.
name: griko
_target_: lexiseg.corpora.griko.load
