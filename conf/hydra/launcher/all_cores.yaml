defaults:
  - joblib

n_jobs: ${jobs_at_once:${oc.select:arch.threads,1}}
batch_size: 1
