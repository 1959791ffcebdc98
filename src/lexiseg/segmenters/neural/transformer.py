"""The Transformer of Vaswani et al. (2017), normalised before each sub-layer."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexiseg.errors import LexisegError
from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.dropout import Dropout
from lexiseg.segmenters.neural.layers import log_likelihood, positions
from lexiseg.segmenters.settings import check_count


class Transformer(Aligner):
    """Its heads are those of the decoder's attention to the words, layer by layer.

    States are flat, [BT, D] or [BS, D], which spares every linear map two reshapes.
    """

    parts = 2

    def __init__(
        self, words: int, phones: int, recipe: Recipe, layers: int, heads: int, feed_forward: int
    ) -> None:
        super().__init__(words, phones, recipe)
        size = recipe.size
        layers, heads = check_count("layers", layers), check_count("heads", heads)
        if size % heads:
            raise LexisegError(f"'size' ({size}) must be a multiple of 'heads' ({heads}).")
        self.heads_per_layer = heads
        shape = size, heads, check_count("feed_forward", feed_forward)
        self.encoder = nn.ModuleList(EncoderLayer(*shape) for _ in range(layers))
        self.decoder = nn.ModuleList(DecoderLayer(*shape) for _ in range(layers))
        self.output = nn.Linear(size, self.phones.num_embeddings)

    def forward(self, batch: Batch) -> Output:
        padding = batch.source_bias
        memory = self._embed(self.words(batch.source))
        for layer in self.encoder:
            memory = layer(memory, padding, self.dropout)
        memory = _normalise(memory)
        x, heads = self._embed(self.phones(batch.history)), []
        for layer in self.decoder:
            x, attention = layer(x, memory, padding, self.dropout)
            heads.append(attention)
        logits = self.output(_normalise(x)).unflatten(0, batch.target.shape)
        return Output(log_likelihood(logits, batch), torch.cat(heads, 1).mT)

    def _embed(self, vectors: Tensor) -> Tensor:
        _, length, size = vectors.shape
        codes = positions(length, size, vectors.device)
        return self.dropout.onto(codes, vectors * size**0.5).flatten(0, 1)


class EncoderLayer(nn.Module):
    def __init__(self, size: int, heads: int, feed_forward: int) -> None:
        super().__init__()
        self.itself = Attention(size, heads)
        self.feed_forward = _feed_forward(size, feed_forward)

    def forward(self, x: Tensor, padding: Tensor, dropout: Dropout) -> Tensor:
        x = dropout.onto(x, self.itself(_normalise(x), len(padding), padding[:, None, None]))
        return dropout.onto(x, self.feed_forward(_normalise(x)))


class DecoderLayer(nn.Module):
    def __init__(self, size: int, heads: int, feed_forward: int) -> None:
        super().__init__()
        self.itself = Attention(size, heads)
        self.cross = Attention(size, heads)
        self.feed_forward = _feed_forward(size, feed_forward)

    def forward(
        self, x: Tensor, memory: Tensor, padding: Tensor, dropout: Dropout
    ) -> tuple[Tensor, Tensor]:
        x = dropout.onto(x, self.itself(_normalise(x), len(padding)))
        context, attention = self.cross.read(_normalise(x), memory, padding)
        x = dropout.onto(x, context)
        return dropout.onto(x, self.feed_forward(_normalise(x))), attention


class Attention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.width = heads, size // heads
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size, bias=False)
        self.output = nn.Linear(size, size, bias=False)

    def forward(self, x: Tensor, count: int, padding: Tensor | None = None) -> Tensor:
        """What `count` sentences read in themselves: all but `padding`, or without it the past."""
        query, key, value = self._project(x, x, count)
        read = F.scaled_dot_product_attention(query, key, value, padding, is_causal=padding is None)
        return self.output(read.transpose(1, 2).reshape(x.shape))

    def read(self, x: Tensor, memory: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """What `x` reads in `memory`, and where [B, H, S, T]."""
        query, key, value = self._project(x, memory, len(padding))
        # Words come first, because a softmax along a short last axis does not vectorise.
        scores = padding[:, None, :, None].add(key @ query.mT, alpha=self.width**-0.5)
        weights = scores.softmax(2)
        return self.output((weights.mT @ value).transpose(1, 2).reshape(x.shape)), weights

    def _project(self, x: Tensor, memory: Tensor, count: int) -> tuple[Tensor, ...]:
        """Queries, keys and values, each [B, H, length, width]."""
        query = self.query(x).view(count, -1, self.heads, self.width)
        key, value = self.key_value(memory).view(count, -1, 2 * self.heads, self.width).chunk(2, 2)
        return tuple(part.transpose(1, 2) for part in (query, key, value))


def _feed_forward(size: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(size, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, size))


def _normalise(x: Tensor) -> Tensor:
    """Without gain or bias, which the linear map after it would absorb."""
    return F.layer_norm(x, x.shape[1:])
