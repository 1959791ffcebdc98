"""What every architecture shares: embeddings, the training step and the `alignments()` hook."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import pytorch_lightning as pl
import torch
from pytorch_lightning.utilities.types import OptimizerLRScheduler
from torch import Tensor

from lexiseg.segmenters.neural.data import RESERVED, Batch
from lexiseg.segmenters.neural.dropout import Dropout, seeded_windows
from lexiseg.segmenters.neural.layers import Embedding, LexicalModel
from lexiseg.segmenters.neural.parallel import SumOverParts
from lexiseg.segmenters.settings import check_count, check_number


@dataclass(frozen=True)
class Recipe:
    """The settings that every architecture has. `docs/neural.md` explains them."""

    size: int
    dropout: float
    word_dropout: float
    phone_dropout: float
    learning_rate: float
    word_learning_rate: float
    weight_decay: float
    warmup_steps: int
    cooldown: float
    lexical_weight: float

    def __post_init__(self) -> None:
        check_count("size", self.size)
        check_count("warmup_steps", self.warmup_steps, 0)
        check_number("cooldown", self.cooldown, 0, 1)
        for name in ("dropout", "word_dropout", "phone_dropout"):
            check_number(name, getattr(self, name), 0, 0.95)
        for name in ("learning_rate", "word_learning_rate", "weight_decay", "lexical_weight"):
            check_number(name, getattr(self, name), 0)


class Output(NamedTuple):
    log_likelihood: Tensor  # [B, T] of each phone, given the words and the phones before it
    attention: Tensor  # [B, H, T, S]; row t is the attention that predicts phone t


class Aligner(pl.LightningModule):
    """Predicts phones from a translation. A subclass builds its layers and defines `forward`."""

    heads_per_layer = 1
    parts = 1  # of a batch, which a CPU trains side by side; a loop over phones gains nothing

    def __init__(self, words: int, phones: int, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.words = Embedding(RESERVED + words, recipe.size, recipe.word_dropout)
        self.phones = Embedding(RESERVED + phones, recipe.size, recipe.phone_dropout)
        self.dropout = Dropout(recipe.dropout)
        if recipe.lexical_weight:
            self.lexical = LexicalModel(recipe.size, RESERVED + phones)
        self.phones_per_batch = 1.0

    @property
    def is_parallel(self) -> bool:
        return self.parts > 1 and self.device.type == "cpu"

    def forward(self, batch: Batch) -> Output:
        raise NotImplementedError

    def alignments(self, batch: Batch) -> Tensor:
        """[B, H, T, S] every head's weights from phones to words, first layer first."""
        return self(batch).attention

    def decode(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """The alignments and, if the model has it, the chance [B, T] that a phone starts a word."""
        return self.alignments(batch), None

    def lexical_likelihood(self, batch: Batch, attention: Tensor) -> Tensor:
        """[B, T] how well the heads, on average, point at words that explain each phone alone.

        A network can move a word's content to any position, and then attend anywhere.
        Training on this as well rewards attention that stays on the word itself.
        """
        words, history = self.words(batch.source), self.phones(batch.history)
        chances = self.lexical(self.dropout(words), self.dropout(history), batch)
        return (attention * chances[:, None]).sum(3).log().mean(1)

    def losses(self, batch: Batch) -> Tensor:
        """[2] the loss to train on, and the surprise at the phones, which is part of it."""
        output = self(batch)
        loss = surprise = batch.surprise(output.log_likelihood)
        if weight := self.recipe.lexical_weight:
            loss = loss + weight * batch.surprise(self.lexical_likelihood(batch, output.attention))
        # A constant divisor, or a phone in a batch of short sentences would weigh more.
        return torch.stack((loss / self.phones_per_batch, surprise))

    def training_step(self, batch: Batch, index: int) -> dict[str, Tensor]:
        if self.is_parallel:
            weights = (weight for weight in self.parameters() if weight.requires_grad)
            loss, surprise = SumOverParts.apply(self.losses, batch.split(self.parts), *weights)
        else:
            with seeded_windows(int(torch.randint(2**31, ()))):
                loss, surprise = self.losses(batch)
        return {"loss": loss, "surprise": surprise.detach()}

    def configure_optimizers(self) -> OptimizerLRScheduler:
        recipe, steps = self.recipe, self.trainer.estimated_stepping_batches
        others = [weight for weight in self.parameters() if weight is not self.words.weight]
        groups: list[dict[str, Any]] = [
            {"params": others},
            {"params": [self.words.weight], "lr": recipe.word_learning_rate},
        ]
        optimizer = torch.optim.AdamW(
            groups,
            lr=recipe.learning_rate,
            betas=(0.9, 0.98),
            weight_decay=recipe.weight_decay,
            fused=True,
        )

        def rate(step: int) -> float:
            rising = (step + 1) / max(1, recipe.warmup_steps)
            return min(1.0, rising, (steps - step) / max(1, recipe.cooldown * steps))

        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, rate)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}
