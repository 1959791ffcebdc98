# @package _global_
# F of deleted phones, with and without all pairs in all contexts (slide 31).
defaults:
  - override /arch: maxent
  - override /corpus: english-td

arch:
  delete: [t, d]

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      arch.all_pairs: true,false
      arch.d: 1.48,1.525,1.56,1.6
