from pathlib import Path

import joblib
import pytest

from lexiseg.errors import LexisegError
from lexiseg.experiment.launch import jobs_at_once
from lexiseg.runs.folder import read_run

SUBMITIT = ("hydra/launcher=submitit_local",)  # as on Slurm, but with processes of this machine


@pytest.mark.parametrize("launcher", [(), SUBMITIT], ids=["local", "submitit"])
def test_launchers_give_the_results_of_a_serial_sweep(train, train_py, finished, launcher):
    sweep = ("-m", "arch=dpseg", "arch.sweeps=5", "seed=0-1")
    train(*sweep, "output_dir=serial")
    result = train_py(*sweep, *launcher)
    assert result.returncode == 0, result.stderr
    assert finished() == finished("serial")
    assert len(set(finished().values())) == 2


@pytest.mark.parametrize(("threads", "jobs"), [(1, 8), (3, 2), (16, 1)])
def test_the_cores_are_filled_but_not_oversubscribed(monkeypatch, threads, jobs):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    assert jobs_at_once(threads) == jobs


def test_a_killed_worker_costs_the_other_jobs_nothing(train_py, finished):
    result = train_py("-m", "arch=faulty", "arch.fault=die", "seed=1-3", "hydra.launcher.n_jobs=2")
    assert result.returncode == 1
    assert "seed 1' was killed" in result.stderr and "Traceback" not in result.stderr
    assert [folder.name for folder in finished()] == ["seed-2", "seed-3"]


def test_a_preempted_network_resumes_to_the_same_result(train, train_py, finished):
    job = ("-m", "arch=rnn", "arch.size=8", "trainer.max_epochs=4", "trainer.accelerator=cpu")
    job += ("trainer.check_val_every_n_epoch=1",)
    train(*job, "output_dir=serial")
    result = train_py(*job, *SUBMITIT, "arch._target_=faulty_models.preempted_network")
    assert result.returncode == 0, result.stderr
    assert finished() == finished("serial")
    [place] = finished()
    resumed, whole = (read_run(Path(root) / place) for root in ("outputs", "serial"))
    assert resumed.metrics["epochs_of_last_try"] < 4
    assert resumed.segmentation.tables["curves"] == whole.segmentation.tables["curves"]


def test_slurm_is_named_where_it_is_missing(train, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(LexisegError, match="srun"):
        train("-m", "launcher=slurm", "arch=tp")
