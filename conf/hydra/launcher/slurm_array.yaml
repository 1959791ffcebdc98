defaults:
  - submitit_slurm

name: lexiseg
cpus_per_task: ${oc.select:arch.threads,1}
timeout_min: 240
max_num_timeout: 10  # a job that runs out of time is queued again, as a pre-empted one is
