# Tatoeba English in CMUdict phones, with French: a stand-in for the attention paper's EN 33K.
name: en33k
_target_: lexiseg.corpora.tatoeba.load
sentences: 33192
