# Goldwater's Dirichlet-process unigram model; see docs/baselines.md.
name: dpseg
_target_: lexiseg.segmenters.bayes.model.Dpseg
alpha: 300.0  # concentration of the word distribution
beta: null  # a number makes it the bigram model
word_end: 0.3  # the probability that a new word ends after each phone
sample_hyperparameters: true  # the values above are then only where the chains start
temperature: 3.0  # at the start; it falls to 1 over half of the sweeps
sweeps: 150
chains: 4
max_length: 20  # phones in a word
