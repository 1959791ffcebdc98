# Goldwater's hierarchical bigram model. The settings are those of dpseg.yaml.
name: dpseg-bigram
_target_: lexiseg.segmenters.bayes.model.Dpseg
alpha: 300.0
beta: 10000.0  # concentration after each word; so high that it anneals much as the unigram model
word_end: 0.3
sample_hyperparameters: true
temperature: 3.0
sweeps: 200
chains: 4
max_length: 20
