# @package _global_
# The paper's two ways of choosing among the Transformer's heads.
defaults:
  - override /arch: transformer
  - override /corpus: mboshi-phones

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      arch.head: lowest_ane,last_layer
      seed: range(5)
