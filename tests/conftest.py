import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
os.environ["WANDB_MODE"] = "offline"


@pytest.fixture
def shared(monkeypatch):
    """The folder of real data beside the checkout. Tests that need it skip without it."""
    if not (SHARED / "corpora").is_dir():
        pytest.skip("no real data beside the checkout")
    monkeypatch.setenv("LEXISEG_DATA", str(SHARED / "corpora" / "upstream"))
    return SHARED
