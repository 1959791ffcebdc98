# @package _global_
# Token F against the length penalty, without phonology (slide 9).
defaults:
  - override /arch: maxent
  - override /corpus: brent

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      arch.d: auto,1.44,1.48,1.52,1.56,1.6,1.64,1.68
