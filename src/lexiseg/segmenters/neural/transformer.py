"""The Transformer of Vaswani et al. (2017), normalised before each sub-layer."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from lexiseg.errors import LexisegError
from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import Dropout, log_likelihood, positions
from lexiseg.segmenters.settings import check_count


class Transformer(Aligner):
    """Its heads are those of the decoder's attention to the words, layer by layer."""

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
        steps = batch.target.shape[1]
        padding = batch.source_bias.repeat_interleave(self.heads_per_layer, 0)[:, None]
        future = padding.new_full((steps, steps), -torch.inf).triu(1)
        memory = self._embed(self.words(batch.source))
        for layer in self.encoder:
            memory = layer(memory, padding, self.dropout)
        memory = _normalise(memory)
        x, heads = self._embed(self.phones(batch.history)), []
        for layer in self.decoder:
            x, attention = layer(x, future, memory, padding, self.dropout)
            heads.append(attention)
        return Output(log_likelihood(self.output(_normalise(x)), batch), torch.cat(heads, 1))

    def _embed(self, vectors: Tensor) -> Tensor:
        _, length, size = vectors.shape
        return self.dropout(vectors * size**0.5) + positions(length, size, vectors.device)


class EncoderLayer(nn.Module):
    def __init__(self, size: int, heads: int, feed_forward: int) -> None:
        super().__init__()
        self.itself = Attention(size, heads)
        self.feed_forward = _feed_forward(size, feed_forward)

    def forward(self, x: Tensor, padding: Tensor, dropout: Dropout) -> Tensor:
        x = x + dropout(self.itself(_normalise(x), padding)[0])
        return x + dropout(self.feed_forward(_normalise(x)))


class DecoderLayer(nn.Module):
    def __init__(self, size: int, heads: int, feed_forward: int) -> None:
        super().__init__()
        self.itself = Attention(size, heads)
        self.cross = Attention(size, heads)
        self.feed_forward = _feed_forward(size, feed_forward)

    def forward(
        self, x: Tensor, future: Tensor, memory: Tensor, padding: Tensor, dropout: Dropout
    ) -> tuple[Tensor, Tensor]:
        x = x + dropout(self.itself(_normalise(x), future)[0])
        context, attention = self.cross(_normalise(x), padding, memory)
        x = x + dropout(context)
        return x + dropout(self.feed_forward(_normalise(x))), attention


class Attention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size, bias=False)
        self.output = nn.Linear(size, size, bias=False)

    def forward(
        self, x: Tensor, bias: Tensor, memory: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """What `x` [B, T, D] reads in `memory` [B, S, D] or in itself, and where [B, H, T, S]."""
        count, steps, size = x.shape
        width = size // self.heads
        query = self.query(x).view(count, steps, self.heads, width).transpose(1, 2).flatten(0, 1)
        pairs = self.key_value(x if memory is None else memory).unflatten(2, (2, self.heads, width))
        key, value = pairs.permute(2, 0, 3, 1, 4).flatten(1, 2)
        weights = torch.baddbmm(bias, query, key.mT, alpha=width**-0.5).softmax(2)
        read = weights.bmm(value).view(count, self.heads, steps, width).transpose(1, 2)
        return self.output(read.flatten(2)), weights.unflatten(0, (count, self.heads))


def _feed_forward(size: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(size, hidden), nn.ReLU(), nn.Linear(hidden, size))


def _normalise(x: Tensor) -> Tensor:
    """Without gain or bias, which the linear map after it would absorb."""
    return nn.functional.layer_norm(x, x.shape[2:])
