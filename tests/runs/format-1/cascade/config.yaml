format_version: 1
corpus:
  name: text
arch:
  name: cascade
  fast: false
  d: auto
  iterations: 10
  edge_weight: 1.0
  rounds: 3
  chains: 2
  sweeps: 2
  translation_weight: 0.85
  bigram_weight: 1.0
  review:
    bias: 0.1
    lexical: 0.3
    rarity: 0.3
    suffix: 0.3
    context: 0.3
condition: bilingual
seed: 0
corpus_digest: d5c2df85a0c5e7f3
versions:
  lexiseg: 0.1.0
  python: 3.11.7
  numpy: 2.4.6
  scipy: 1.17.1
  numba: 0.68.1
guidance:
  digest: 9a0ae6f2dcbf0c35
  known_in_input: 0
  known_elsewhere: 1
  listed_words: 1
  unusable_words: 0
