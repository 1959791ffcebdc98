# @package _global_
# The attention paper's CNN under its own settings, over the cells of its Table 2.
defaults:
  - attention-rnn
  - override /arch: cnn
