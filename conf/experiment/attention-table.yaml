# @package _global_
# The attention paper's Table 2 under our default recipes, with the HMM and the floor.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      arch: rnn,cnn,transformer,hmm,pauses
      corpus: mboshi-phones,en5k,en33k
      condition: bilingual,monolingual
      seed: range(5)
