"""Lightning as a guest: silent, writing no files, and leaving the process as it found it."""

from __future__ import annotations

import logging
import signal
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import resources
from typing import Any

import pytorch_lightning as pl
import torch
import yaml
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from lexiseg.errors import LexisegError
from lexiseg.segmenters.settings import check_choice


def trainer_defaults() -> dict[str, Any]:
    file = resources.files("lexiseg.conf") / "trainer" / "default.yaml"
    return yaml.safe_load(file.read_text("utf-8"))


def make_trainer(settings: Mapping[str, Any], callbacks: list[pl.Callback]) -> pl.Trainer:
    fixed: dict[str, Any] = {
        "logger": False,
        "enable_checkpointing": False,
        "enable_progress_bar": False,
        "enable_model_summary": False,
        "callbacks": [_OwnSignals(), *callbacks],
        # Under Slurm the launcher requeues the job, so Lightning must not.
        "plugins": [LightningEnvironment()],
    }
    try:
        trainer = pl.Trainer(**fixed | dict(settings))
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise LexisegError(f"Bad trainer setting: {' '.join(str(error).split())}") from error
    check_choice("trainer.precision", trainer.precision, ("32-true", "bf16-mixed", "16-mixed"))
    if trainer.world_size > 1:
        raise LexisegError("A run uses one device. Set trainer.devices=1, and sweep over seeds.")
    return trainer


@contextmanager
def contained(threads: int) -> Iterator[None]:
    """Quiets Lightning and sets torch up, then puts all back, the random state included."""
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels, threads_before = [logger.level for logger in loggers], torch.get_num_threads()
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        torch.set_num_threads(threads)
        # Sharp attention makes denormal gradients, on which a CPU is many times slower.
        torch.set_flush_denormal(True)
        with warnings.catch_warnings(), torch.random.fork_rng(devices=[]):
            warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads_before)
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


class _OwnSignals(pl.Callback):
    """Keeps the process's handlers.

    Lightning would answer SIGTERM by exiting with success, and Ctrl-C by exiting the interpreter.
    """

    def __init__(self) -> None:
        self.handlers = {kind: signal.getsignal(kind) for kind in (signal.SIGINT, signal.SIGTERM)}

    def on_train_start(self, trainer: pl.Trainer, network: pl.LightningModule) -> None:
        self._restore()

    def on_exception(
        self, trainer: pl.Trainer, network: pl.LightningModule, exception: BaseException
    ) -> None:
        self._restore()
        if isinstance(exception, KeyboardInterrupt):
            raise exception

    def _restore(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for kind, handler in self.handlers.items():
                if handler is not None:
                    signal.signal(kind, handler)
