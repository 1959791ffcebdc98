defaults:
  - _self_
  - arch: rnn
  - corpus: demo
  - trainer: default
  - launcher: local
  - experiment: null
  # Jobs print their own lines and keep their own folders.
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

condition: bilingual  # or monolingual: the gold words stand in for the translation
seed: 0
output_dir: outputs

wandb:
  mode: auto  # online, offline or disabled; auto is online for those who have logged in
  project: null  # null is WANDB_PROJECT, or else lexiseg
  entity: null
  group: sweep-${now:%Y-%m-%d_%H-%M-%S}
  tags: []
  log_text: false  # true also sends the lexicon

hydra:
  output_subdir: null
  run:
    dir: ${output_dir}
  sweep:
    dir: ${output_dir}/.sweeps/${now:%Y-%m-%d_%H-%M-%S}
    subdir: .
  help:
    template: |
      Train and score segmenters, one job or a sweep.

        lexiseg train arch=cascade corpus=mboshi
        lexiseg train -m arch=rnn,cnn,transformer seed=0-4
        lexiseg train corpus=file corpus.path=sentences.tsv

      Choose with GROUP=NAME:

      $APP_CONFIG_GROUPS
      Change a setting with KEY=VALUE, as in wandb.mode=disabled:

      $CONFIG
      `lexiseg eval` tabulates the finished runs. --hydra-help lists Hydra's own flags.
