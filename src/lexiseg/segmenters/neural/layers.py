"""Parts that several architectures share."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from lexiseg.segmenters.neural.data import UNKNOWN, Batch


class Dropout(nn.Module):
    """Dropout whose masks are random windows on one long mask, drawn anew every epoch.

    On a CPU, a random number per element would cost as much as the layers between them.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self._mask: Tensor | None = None

    def forget(self) -> None:
        self._mask = None

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        count = x.numel()
        if self._mask is None or len(self._mask) < count + 2**16:
            kept = torch.rand(count + 2**18, device=x.device) >= self.rate
            self._mask = kept / (1 - self.rate)
        start = int(torch.randint(len(self._mask) - count, ()))
        return x * self._mask[start : start + count].view(x.shape)


class Embedding(nn.Embedding):
    """Starts small. Training reads a share `unknown` of the ids as UNKNOWN, which learns so."""

    def __init__(self, count: int, size: int, unknown: float) -> None:
        super().__init__(count, size)
        nn.init.normal_(self.weight, std=0.1)
        self.unknown = unknown

    def forward(self, ids: Tensor) -> Tensor:
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.unknown, UNKNOWN)
        return self.weight.index_select(0, ids.flatten()).unflatten(0, ids.shape)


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

        return torch.cat((self.rightward(words)[0], mirrored(self.leftward(mirrored(words))[0])), 2)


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
    return logits.softmax(3).gather(3, target).squeeze(3) + 1e-12
