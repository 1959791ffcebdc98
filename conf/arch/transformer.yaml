# Transformer encoder-decoder. docs/neural.md explains the settings.
name: transformer
_target_: lexiseg.segmenters.neural.segmenter.NeuralSegmenter
network: lexiseg.segmenters.neural.transformer.Transformer

size: {small: 64, large: 128}
batch_size: {small: 32, large: 64}
layers: 3
heads: 2
feed_forward: {small: 128, large: 256}

dropout: 0.1
word_dropout: 0.05
phone_dropout: 0.02
lexical_weight: 1

epochs: {small: 15, large: 5}
learning_rate: {small: 0.005, large: 0.003}
word_learning_rate: 0.015
weight_decay: 0.15
warmup_steps: 100
cooldown: 0.5

head: lowest_ane
stop_on: ane
validation_share: 0.1
patience: 3
burn_in: 0.5

threads: 1
trainer: {}  # laid over conf/trainer/default.yaml
