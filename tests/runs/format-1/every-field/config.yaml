format_version: 1
arch:
  name: tp
seed: 0
