# @package _global_
# The attention paper's Transformer under its own settings, over the cells of its Table 2.
defaults:
  - attention-rnn
  - override /arch: transformer

arch:
  warmup_steps: 5000
