"""Pervasive attention (Elbayad et al. 2018): one 2D DenseNet over phones and words."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import log_likelihood
from lexiseg.segmenters.settings import check_count


class CNN(Aligner):
    """Cell (t, s) starts from the phone before t and word s. Pooling a row predicts phone t."""

    parts = 2

    def __init__(self, words: int, phones: int, recipe: Recipe, layers: int, growth: int) -> None:
        super().__init__(words, phones, recipe)
        size = recipe.size
        layers, growth = check_count("layers", layers), check_count("growth", growth, 2)
        # Halving the channels of a concatenation is a sum of two projections, off the grid.
        self.from_word = nn.Linear(size, size)
        self.from_phone = nn.Linear(size, size, bias=False)
        self.layers = nn.ModuleList(DenseLayer(size + n * growth, growth) for n in range(layers))
        channels = size + layers * growth
        self.halve = nn.Linear(channels, channels // 2)
        self.score = nn.Sequential(
            nn.Linear(channels // 2, growth), nn.Tanh(), nn.Linear(growth, 1, bias=False)
        )
        self.output = nn.Linear(channels // 2 * 2, self.phones.num_embeddings)

    def forward(self, batch: Batch) -> Output:
        words = self.from_word(self.dropout(self.words(batch.source)))
        history = self.from_phone(self.dropout(self.phones(batch.history)))
        cells = Cells(batch)
        features = _activate(cells.sums(history, words))
        for layer in self.layers:
            features = torch.cat((features, layer(features, cells)), 1)
        features = self.halve(features)
        scores = cells.grid(self.score(features)).squeeze(3)
        attention = (scores + batch.source_bias[:, None]).softmax(2)
        grid = cells.grid(features)
        attended = (attention[:, :, None] @ grid).squeeze(2)
        strongest = F.max_pool2d(grid.permute(0, 3, 1, 2), (1, grid.shape[2])).squeeze(3).mT
        logits = self.output(self.dropout(torch.cat((attended, strongest), 2)))
        return Output(log_likelihood(logits, batch), attention[:, None])


class Cells:
    """The N cells of a batch that are not padding, as one list, and the neighbours of each."""

    def __init__(self, batch: Batch) -> None:
        real = batch.target_mask[:, :, None] & batch.source_mask[:, None]
        _, steps, width = self._shape = real.shape
        sentence, t, s = real.nonzero().unbind(1)
        self._phone, self._word = sentence * steps + t, sentence * width + s
        self._latest = real.flatten().cumsum(0) - 1
        # Each cell's number in the grid, with N on padding and on a frame around it.
        numbers = F.pad(self._latest.view(real.shape).where(real, len(t)), (1,) * 4, value=len(t))
        place = ((sentence * (steps + 2) + t + 1) * (width + 2) + s + 1)[:, None]
        taps = torch.arange(6, device=real.device)
        offsets = (taps // 3 - 1) * (width + 2) + taps % 3 - 1
        read = numbers.take(place + offsets)
        self.present = read < len(t)  # [N, 6] whether a tap falls on a cell
        self.shares = (read * 6 + taps) * self.present  # [N, 6] that cell's share, among all 6N
        self.readers = numbers.take(place - offsets)  # [N, 6] where each share goes, or N

    def sums(self, phones: Tensor, words: Tensor) -> Tensor:
        """[B, T, C] and [B, S, C] -> [N, C] each cell's phone plus its word."""
        phones, words = phones.flatten(0, 1), words.flatten(0, 1)
        return phones.index_select(0, self._phone).add_(words.index_select(0, self._word))

    def grid(self, features: Tensor) -> Tensor:
        """[N, C] -> [B, T, S, C]. Padding repeats the cell before, so a row keeps its maximum."""
        return features.index_select(0, self._latest).unflatten(0, self._shape)


class DenseLayer(nn.Module):
    """A 1x1 bottleneck, then a 3x3 convolution without the row that would see the future."""

    def __init__(self, channels: int, growth: int) -> None:
        super().__init__()
        self.bottleneck = nn.Linear(channels, 4 * growth)
        self.convolution = nn.Conv2d(4 * growth, growth, (2, 3))  # only holds the weights

    def forward(self, features: Tensor, cells: Cells) -> Tensor:
        """[N, C] -> [N, growth]. One product gives each cell's share for all six taps."""
        by_tap = self.convolution.weight.permute(2, 3, 0, 1).flatten(0, 2)
        shares = F.linear(self.bottleneck(features).relu_(), by_tap)
        return _activate(SumOfShares.apply(shares, cells).add_(self.convolution.bias))


class SumOfShares(torch.autograd.Function):
    """[N, 6C] -> [N, C]. A share has at most one reader, so its gradient is a plain look-up."""

    @staticmethod
    def forward(ctx: Any, shares: Tensor, cells: Cells) -> Tensor:
        ctx.readers = cells.readers.flatten()
        rows, present = shares.view(6 * len(shares), -1), cells.present.to(shares.dtype)
        return F.embedding_bag(cells.shares, rows.detach(), mode="sum", per_sample_weights=present)

    @staticmethod
    def backward(ctx: Any, d_sums: Tensor) -> tuple[Tensor, None]:
        return F.pad(d_sums, (0, 0, 0, 1)).index_select(0, ctx.readers).view(len(d_sums), -1), None


def _activate(features: Tensor) -> Tensor:
    """Normalises each cell alone: batch statistics would leak later phones and padding."""
    return F.layer_norm(features, features.shape[1:]).relu_()
