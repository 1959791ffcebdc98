# LSTM encoder-decoder with additive attention. docs/neural.md explains the settings.
name: rnn
_target_: lexiseg.segmenters.neural.segmenter.NeuralSegmenter
network: lexiseg.segmenters.neural.rnn.RNN

size: {small: 64, large: 128}
batch_size: {small: 32, large: 64}

dropout: 0.2
word_dropout: 0.05
phone_dropout: 0.02
lexical_weight: 0.5

epochs: {small: 32, large: 5}
learning_rate: {small: 0.01, large: 0.006}
word_learning_rate: 0.02
weight_decay: 0.1
warmup_steps: 100
cooldown: 0.8

head: lowest_ane
stop_on: ane
validation_share: 0.1
patience: 3
burn_in: 0.5

threads: 1
trainer: {}  # laid over conf/trainer/default.yaml
