# Tatoeba English with simulated deletion of final /t/ and /d/: a stand-in for Buckeye.
name: english-td
_target_: lexiseg.corpora.english_td.load
sentences: 33192  # fewer takes the first ones
