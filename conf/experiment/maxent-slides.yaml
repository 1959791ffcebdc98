# @package _global_
# The same sweep with the slides' own features and penalty, from zero weights.
defaults:
  - maxent-constraints

arch:
  features: [length, vowels, prefix, suffix, context]
  penalty_on: underlying
  start: zero
  merge: false
  rounds: 6
