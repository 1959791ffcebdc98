# @package _global_
# The model of Berg-Kirkpatrick et al. 2010: lexical and length features under L2.
defaults:
  - override /arch: maxent
  - override /corpus: brent

arch:
  d: 1.6
  features: [length]
  constraints: none
  l1: 0.0
  l2: 0.1
  start: zero
