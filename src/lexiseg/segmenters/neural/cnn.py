"""Pervasive attention (Elbayad et al. 2018): one 2D DenseNet over phones and words."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import log_likelihood
from lexiseg.segmenters.settings import check_count


class CNN(Aligner):
    """Cell (t, s) starts from the phone before t and word s. Pooling a row predicts phone t."""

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
        grid = _activate(history[:, :, None] + words[:, None])  # [B, T, S, C]
        real = batch.source_mask[:, None].expand(grid.shape[:3]).reshape(-1, 1).to(grid.dtype)
        for layer in self.layers:
            grid = torch.cat((grid, layer(grid, real)), 3)
        grid = self.halve(grid)
        bias = batch.source_bias[:, None]
        attention = (self.score(grid).squeeze(3) + bias).softmax(2)
        attended = (attention[..., None] * grid).sum(2)
        masked = (grid + bias[..., None]).permute(0, 3, 1, 2)
        strongest = F.max_pool2d(masked, (1, masked.shape[3])).squeeze(3).mT
        logits = self.output(self.dropout(torch.cat((attended, strongest), 2)))
        return Output(log_likelihood(logits, batch), attention[:, None])


class DenseLayer(nn.Module):
    """A 1x1 bottleneck, then a 3x3 convolution without the row that would see the future."""

    def __init__(self, channels: int, growth: int) -> None:
        super().__init__()
        self.bottleneck = nn.Linear(channels, 4 * growth)
        self.convolution = nn.Conv2d(4 * growth, growth, (2, 3), padding=1)

    def forward(self, grid: Tensor, real: Tensor) -> Tensor:
        """[B, T, S, C] -> [B, T, S, growth]; `real` [BTS, 1] is 0 on padded words."""
        # Flat, because autograd copies a view that changes in place.
        hidden = self.bottleneck(grid.flatten(0, 2)).mul_(real).relu_().view(*grid.shape[:3], -1)
        return _activate(self.convolution(hidden.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[:, :-1])


def _activate(features: Tensor) -> Tensor:
    """Normalises each cell alone: batch statistics would leak later phones and padding."""
    return F.layer_norm(features, features.shape[3:]).relu()
