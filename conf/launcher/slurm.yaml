# @package _global_
# A Slurm job array. Name your queue with hydra.launcher.partition=NAME.
defaults:
  - override /hydra/launcher: slurm_array
