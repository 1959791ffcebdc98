# A part of en33k with the same mean length: a stand-in for the attention paper's EN 5K.
name: en5k
_target_: lexiseg.corpora.tatoeba.load
sentences: 5130
