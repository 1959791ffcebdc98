"""What happens between epochs: corpus ANE, head selection, early stopping and checkpoints.

They run in that order, and each reads what those before it found.
"""

from __future__ import annotations

from math import inf, isfinite
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor

from lexiseg.errors import LexisegError
from lexiseg.segmentation import Alignments, Job
from lexiseg.segmenters.neural.base import Aligner
from lexiseg.segmenters.neural.data import Batch, Batches, Pairs
from lexiseg.segmenters.neural.decoding import Decoding, decode, mean_loss
from lexiseg.segmenters.neural.dropout import Dropout
from lexiseg.segmenters.neural.metrics import CorpusEntropy

HEAD_RULES = ("lowest_ane", "last_layer")
STOPPING_SIGNALS = ("ane", "validation_loss")


class EpochSeed(pl.Callback):
    """Seeds every epoch afresh, so that a resumed run repeats one that was never stopped."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def on_train_epoch_start(self, trainer: pl.Trainer, network: Any) -> None:
        entropy = np.random.SeedSequence([self.seed, trainer.current_epoch])
        torch.manual_seed(int(entropy.generate_state(1)[0]))
        for module in network.modules():
            if isinstance(module, Dropout):
                module.renew()


class Evaluation(pl.Callback):
    """Acts after every `trainer.check_val_every_n_epoch` epochs, and after the last."""

    def evaluate(self, trainer: pl.Trainer, network: Aligner) -> None:
        raise NotImplementedError

    def on_train_epoch_end(self, trainer: pl.Trainer, network: Any) -> None:
        epochs = trainer.current_epoch + 1
        last = trainer.should_stop or trainer.global_step >= trainer.estimated_stepping_batches
        if last or epochs % (trainer.check_val_every_n_epoch or 1) == 0:
            self.evaluate(trainer, network)


class CorpusANE(Evaluation):
    """Aligns the whole corpus, and measures every head."""

    decoding: Decoding
    by_head: list[float]

    def __init__(self, pairs: Pairs, batch_size: int) -> None:
        self.pairs, self.batch_size = pairs, batch_size
        self.step = -1  # of the weights behind `decoding`

    def evaluate(self, trainer: pl.Trainer, network: Aligner) -> None:
        self.decoding, self.step = decode(network, self.pairs, self.batch_size), trainer.global_step
        self.by_head = [_ane(head) for head in self.decoding.heads]
        if not all(map(isfinite, self.by_head)):
            raise LexisegError("Training diverged. Lower the model's 'learning_rate'.")


class HeadSelection(Evaluation):
    """Chooses the heads whose average segments: the one of lowest ANE, or the last layer's."""

    heads: list[int]
    ane: float

    def __init__(self, measured: CorpusANE, rule: str) -> None:
        self.measured, self.rule = measured, rule

    def evaluate(self, trainer: pl.Trainer, network: Aligner) -> None:
        by_head = self.measured.by_head
        if self.rule == "lowest_ane":
            self.heads, self.ane = [int(np.argmin(by_head))], min(by_head)
        else:
            self.heads = list(range(len(by_head)))[-network.heads_per_layer :]
            self.ane = _ane(self.measured.decoding.average(self.heads))


class EarlyStopping(Evaluation):
    """Keeps the best weights and their heads, and stops when `patience` evaluations bring none.

    It watches the loss on `validation` if there is one, and else ANE. Weights from the first
    share `burn_in` of training are kept only until later ones exist.
    """

    def __init__(
        self, selection: HeadSelection, validation: Batches | None, patience: int, burn_in: float
    ) -> None:
        self.selection, self.validation = selection, validation
        self.patience, self.burn_in = patience, burn_in
        self.figures: dict[str, float] = {}
        self.best: dict[str, Any] = {"value": inf}
        self.waited = 0

    def evaluate(self, trainer: pl.Trainer, network: Aligner) -> None:
        value = self.figures["ane"] = self.selection.ane
        if self.validation is not None:
            value = self.figures["validation_loss"] = mean_loss(network, self.validation)
        self.waited += 1
        if value < self.best["value"]:
            counts = trainer.global_step >= self.burn_in * trainer.estimated_stepping_batches
            self.waited = 0
            self.best = {
                "value": value if counts else inf,
                "epoch": trainer.current_epoch + 1,
                "step": trainer.global_step,
                "heads": self.selection.heads,
                "weights": {k: v.to("cpu", copy=True) for k, v in network.state_dict().items()},
            }
        trainer.should_stop |= self.waited >= self.patience

    def on_train_start(self, trainer: pl.Trainer, network: pl.LightningModule) -> None:
        trainer.should_stop |= self.waited >= self.patience  # resumed after it had stopped

    def state_dict(self) -> dict[str, Any]:
        return {"best": self.best, "waited": self.waited}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.best, self.waited = state["best"], state["waited"]


class Reporting(Evaluation):
    """Tells the job how far training is, and shows its observer every evaluated epoch."""

    def __init__(self, job: Job, stopping: EarlyStopping) -> None:
        self.job, self.stopping = job, stopping
        self.surprise: Tensor | float = 0.0
        self.phones: Tensor | int = 0

    def on_train_epoch_start(self, trainer: pl.Trainer, network: pl.LightningModule) -> None:
        self.surprise, self.phones = 0.0, 0

    def on_train_batch_end(
        self, trainer: pl.Trainer, network: Any, outputs: Any, batch: Batch, index: int
    ) -> None:
        self.surprise += outputs["surprise"]
        self.phones += batch.target_mask.sum()
        self.job.progress("training", trainer.global_step, int(trainer.estimated_stepping_batches))

    def evaluate(self, trainer: pl.Trainer, network: Aligner) -> None:
        if self.job.observer is not None:
            selection = self.stopping.selection
            figures = {"loss": float(self.surprise / self.phones), **self.stopping.figures}
            segmentation = selection.measured.decoding.segment(selection.heads)
            self.job.observer(trainer.current_epoch + 1, figures, segmentation)


class Checkpoint(pl.Callback):
    """Saves all that training needs to go on, best weights included, after every epoch.

    Lightning's own saves only on improvement, and loses the best score when its folder moves.
    """

    def __init__(self, folder: Path, signature: str) -> None:
        """`signature` names the corpus, settings and seed: only their checkpoint is resumed."""
        self.path, self.signature = folder / "last.ckpt", signature

    def resumable(self) -> Path | None:
        try:
            saved = torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, EOFError, RuntimeError, UnpicklingError):  # none, or cut by a power loss
            return None
        return self.path if saved.get("signature") == self.signature else None

    def on_save_checkpoint(
        self, trainer: pl.Trainer, network: pl.LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        checkpoint["signature"] = self.signature

    def on_train_epoch_end(self, trainer: pl.Trainer, network: pl.LightningModule) -> None:
        partial = self.path.with_suffix(".partial")
        trainer.save_checkpoint(partial, weights_only=False)
        partial.replace(self.path)


def _ane(alignments: Alignments) -> float:
    return float(CorpusEntropy()(alignments))
