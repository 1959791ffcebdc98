# Liang and Klein's unigram model, trained by EM; see docs/baselines.md.
name: unigram
_target_: lexiseg.segmenters.unigram.Unigram

d: auto  # of the length penalty exp(-length^d): a number, or auto to go by description length
iterations: 15
max_length: 14  # phones in a word
