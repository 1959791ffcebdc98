"""Pervasive attention from stock layers in eager float32: what `arch=cnn` is timed against."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexiseg.corpus import Corpus
from lexiseg.segmenters.neural.data import RESERVED, Batch, Batches, Pairs, vocabulary


class PlainLayer(nn.Module):
    def __init__(self, channels: int, growth: int, dropout: float) -> None:
        super().__init__()
        self.bottleneck = nn.Sequential(
            nn.LayerNorm(channels),
            nn.ReLU(),
            nn.Linear(channels, 4 * growth),
            nn.LayerNorm(4 * growth),
            nn.ReLU(),
        )
        self.convolution = nn.Conv2d(4 * growth, growth, 3, padding=1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, grid: Tensor, real: Tensor) -> Tensor:
        self.convolution.weight.data[:, :, 2] = 0  # the row of later phones
        hidden = (self.bottleneck(grid) * real).permute(0, 3, 1, 2)
        return torch.cat((grid, self.dropout(self.convolution(hidden).permute(0, 2, 3, 1))), 3)


class PlainCNN(nn.Module):
    def __init__(self, words: int, phones: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        size, growth, layers = settings["size"], settings["growth"], settings["layers"]
        self.words, self.phones = nn.Embedding(words, size), nn.Embedding(phones, size)
        self.dropout = nn.Dropout(settings["dropout"])
        self.first = nn.Linear(2 * size, size)
        self.layers = nn.ModuleList(
            PlainLayer(size + n * growth, growth, settings["dropout"]) for n in range(layers)
        )
        half = (size + layers * growth) // 2
        self.last = nn.Linear(size + layers * growth, half)
        self.score = nn.Sequential(nn.Linear(half, growth), nn.Tanh(), nn.Linear(growth, 1))
        self.output = nn.Linear(2 * half, phones)

    def forward(self, batch: Batch) -> Tensor:
        sides = self.phones(batch.history)[:, :, None], self.words(batch.source)[:, None]
        grid = self.first(torch.cat(torch.broadcast_tensors(*map(self.dropout, sides)), 3))
        real = batch.source_mask[:, None, :, None]
        for layer in self.layers:
            grid = layer(grid, real)
        grid = self.last(grid)
        attended = (self.score(grid).masked_fill(~real, -torch.inf).softmax(2) * grid).sum(2)
        strongest = grid.masked_fill(~real, -torch.inf).max(2).values
        logits = self.output(self.dropout(torch.cat((attended, strongest), 2)))
        real = batch.target_mask
        return nn.functional.cross_entropy(logits[real], batch.target[real])


def time_epoch(corpus: Corpus, settings: Mapping[str, Any], threads: int) -> float:
    torch.set_num_threads(threads)
    words, phones = vocabulary(corpus), len(corpus.inventory)
    pairs = Pairs(corpus, words, phones)
    network = PlainCNN(RESERVED + len(words), RESERVED + phones, settings)
    optimizer = torch.optim.AdamW(network.parameters())
    start = time.perf_counter()
    for batch in Batches(pairs, np.arange(len(pairs)), settings["batch_size"], shuffle=True):
        optimizer.zero_grad()
        network(batch).backward()
        optimizer.step()
    return time.perf_counter() - start
