"""Parts that several architectures share."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn

from lexiseg.segmenters.neural.data import UNKNOWN, Batch
from lexiseg.segmenters.neural.dropout import Dropout


class Embedding(nn.Embedding):
    """Starts small. Training reads a share `unknown` of the ids as UNKNOWN, which learns so."""

    def __init__(self, count: int, size: int, unknown: float) -> None:
        super().__init__(count, size)
        nn.init.normal_(self.weight, std=0.1)
        self.unknown = Dropout(unknown)

    def forward(self, ids: Tensor) -> Tensor:
        if self.training:
            ids = ids.masked_fill(self.unknown.window(ids) == 0, UNKNOWN)
        return self.weight.index_select(0, ids.flatten()).unflatten(0, ids.shape)


def lstm_states(lstm: nn.LSTM, x: Tensor) -> Tensor:
    """[B, T, D] -> [B, T, D]. It stays float32 on a CPU, most of which have no other kernel."""
    with torch.autocast("cpu", enabled=False):
        return lstm(x)[0]


class Encoder(nn.Module):
    """A bidirectional LSTM that reads padding only after the words, in both directions.

    That keeps torch's fused kernel, which a packed sequence would lose on a CPU.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(size, size, batch_first=True)
        self.leftward = nn.LSTM(size, size, batch_first=True)

    def forward(self, words: Tensor, batch: Batch) -> Tensor:
        """[B, S, D] -> [B, S, 2D]"""
        count, width = batch.source.shape
        steps = torch.arange(width, device=words.device)
        mirror = (batch.source_mask.sum(1, keepdim=True) - 1 - steps) % width
        mirror = (mirror + width * torch.arange(count, device=words.device)[:, None]).flatten()

        def mirrored(x: Tensor) -> Tensor:
            return x.flatten(0, 1).index_select(0, mirror).view(count, width, -1)

        rightward = lstm_states(self.rightward, words)
        return torch.cat((rightward, mirrored(lstm_states(self.leftward, mirrored(words)))), 2)


class LexicalModel(nn.Module):
    """Predicts a phone from one word and the last few phones, with no other context."""

    HISTORY = 4

    def __init__(self, size: int, phones: int) -> None:
        super().__init__()
        hidden = max(1, size // 2)
        self.from_word = nn.Linear(size, hidden)
        self.from_history = nn.Linear(self.HISTORY * size, hidden, bias=False)
        self.output = nn.Linear(hidden, phones)

    def forward(self, words: Tensor, history: Tensor, batch: Batch) -> Tensor:
        """Vectors [B, S, D] and [B, T, D] -> [B, T, S] each phone's chance from each word."""
        padded = nn.functional.pad(history, (0, 0, self.HISTORY - 1, 0))
        recent = torch.cat(
            [padded[:, lag : lag + history.shape[1]] for lag in range(self.HISTORY)], 2
        )
        cells = self.from_history(recent)[:, :, None] + self.from_word(words)[:, None]
        return cell_chances(self.output(cells.relu_()), batch)


@lru_cache(256)
def positions(length: int, size: int, device: torch.device) -> Tensor:
    """[length, size] sinusoidal position codes."""
    channels = torch.arange(size, device=device)
    angles = torch.arange(length, device=device)[:, None] * 1e-4 ** (channels // 2 * 2 / size)
    return torch.sin(angles + channels % 2 * torch.pi / 2)


def log_likelihood(logits: Tensor, batch: Batch) -> Tensor:
    """[B, T, V] -> [B, T] the log probability of each phone of the batch."""
    return logits.log_softmax(2).gather(2, batch.target[:, :, None]).squeeze(2)


def cell_chances(logits: Tensor, batch: Batch) -> Tensor:
    """[B, T, S, V] -> [B, T, S] the probability, never 0, that each cell gives its row's phone."""
    target = batch.target[:, :, None, None].expand(*logits.shape[:3], 1)
    return Chance.apply(logits, target).squeeze(3) + 1e-12


class Chance(torch.autograd.Function):
    """A softmax over the last axis, read at `target`. Its gradient takes one pass, not three."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor) -> Tensor:
        chances = logits.softmax(-1)
        chosen = chances.gather(-1, target)
        ctx.save_for_backward(chances, chosen, target)
        return chosen

    @staticmethod
    def backward(ctx: Any, d_chosen: Tensor) -> tuple[Tensor, None]:
        chances, chosen, target = ctx.saved_tensors
        scale = d_chosen * chosen
        return (chances * -scale).scatter_add_(-1, target, scale), None
