import os
import subprocess
import sys
from pathlib import Path

import pytest

from lexiseg.experiment import main

HERE = Path(__file__).parent
SMALL = ("corpus.sentences=40", "wandb.mode=disabled")


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    """`main` sets variables for its workers; none of them outlives a test."""
    before = dict(os.environ)
    for name in ("WANDB_DATA_DIR", "WANDB_CACHE_DIR", "WANDB_CONFIG_DIR"):
        os.environ[name] = str(tmp_path / "wandb-home")
    os.environ["PYTHONPATH"] = str(HERE / "faulty")
    monkeypatch.syspath_prepend(HERE / "faulty")
    monkeypatch.chdir(tmp_path)
    yield
    os.environ.clear()
    os.environ.update(before)


@pytest.fixture
def train():
    """Runs `lexiseg train` in this process, by default on a few sentences and without W&B."""

    def train(*arguments, defaults=SMALL):
        main([f"--config-dir={HERE / 'faulty'}", "launcher=serial", *defaults, *arguments])

    return train


@pytest.fixture
def train_py():
    def train_py(*arguments):
        command = [sys.executable, HERE.parents[1] / "train.py", f"--config-dir={HERE / 'faulty'}"]
        return subprocess.run(
            [*command, *SMALL, *arguments], capture_output=True, text=True, timeout=300
        )

    return train_py


@pytest.fixture
def finished():
    """What each finished run under a folder found, by the run's place in that folder."""

    def finished(root="outputs"):
        folders = sorted(path.parent for path in Path(root).glob("*/*/*/*/config.yaml"))
        return {f.relative_to(root): (f / "words.tsv").read_text("utf-8") for f in folders}

    return finished
