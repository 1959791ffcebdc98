format_version: 1
corpus:
  name: story
arch:
  name: tp
  dependency: forward
  threshold: relative
condition: bilingual
seed: 0
corpus_digest: f22ce1562395d9d4
reference_digest: 9e9f3231f0f66bad
versions:
  lexiseg: 0.1.0
  python: 3.11.7
  numpy: 2.4.6
guidance:
  digest: d1fa5dfde66df7cb
  known_in_input: 1
  known_elsewhere: 0
