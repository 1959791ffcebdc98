# The default segmenter; see docs/cascade.md. One setting serves every language.
name: cascade
_target_: lexiseg.segmenters.cascade.model.Cascade

fast: false  # half the iterations, and no rounds: a first pass and its review

# The first pass: unigram EM with the length penalty exp(-length^d).
d: auto  # a number, or auto to go by description length
iterations: 10
edge_weight: 1.0  # of the evidence from utterance edges and branching entropy

# Each round samples, then reviews.
rounds: 3
chains: 2
sweeps: 2
translation_weight: 0.85  # the share of words that come from a word of the translation
bigram_weight: 1.0  # the share of the others that come from the word before

# The weight of each kind of evidence in the log odds of a cut; null leaves the review out.
review:
  bias: 0.1
  lexical: 0.3
  rarity: 0.3
  suffix: 0.3
  context: 0.3
