# Keywords of Lightning's Trainer, for the neural models. Add any other as +trainer.NAME=VALUE.
max_epochs: null  # null: the model's own `epochs`
min_epochs: null
max_steps: -1
max_time: null  # as "DD:HH:MM:SS"
check_val_every_n_epoch: 5  # epochs between measurements of ANE; the last is always measured
limit_train_batches: null
accumulate_grad_batches: 1
gradient_clip_val: null
accelerator: auto
devices: 1
precision: 32-true
deterministic: null
