# @package _global_
# The attention paper's RNN under its own settings, over the cells of its Table 2.
# The paper names no learning rate or patience; these are Adam's usual rate and our choice.
defaults:
  - override /arch: rnn

arch:
  dropout: 0.5
  word_dropout: 0.0
  phone_dropout: 0.0
  lexical_weight: 0.0
  epochs: 2000
  learning_rate: 0.001
  word_learning_rate: 0.001
  weight_decay: 0.0
  warmup_steps: 0
  cooldown: 0.0
  stop_on: validation_loss
  patience: 10
  burn_in: 0.0

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      corpus: mboshi-phones,en5k,en33k
      condition: bilingual,monolingual
      seed: range(5)
