# @package _global_
# As many jobs at once as the cores hold.
defaults:
  - override /hydra/launcher: all_cores
