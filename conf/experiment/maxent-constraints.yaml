# @package _global_
# What the sign constraints change (slides 27 to 30), under our own way of training.
defaults:
  - override /arch: maxent
  - override /corpus: english-td

arch:
  delete: [t, d]

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      arch.constraints: none,ot,lexical,both
      arch.d: 1.48,1.525,1.56,1.6
