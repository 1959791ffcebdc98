"""The Transformer of Vaswani et al. (2017), normalised before each sub-layer."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from lexiseg.errors import LexisegError
from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import log_likelihood, positions


class Transformer(Aligner):
    """Its heads are those of the decoder's attention to the words, layer by layer."""

    def __init__(
        self, words: int, phones: int, recipe: Recipe, layers: int, heads: int, feed_forward: int
    ) -> None:
        super().__init__(words, phones, recipe)
        size = recipe.size
        if size % heads:
            raise LexisegError(f"'size' ({size}) must be a multiple of 'heads' ({heads}).")
        self.heads_per_layer = heads

        def stack(crosses: bool) -> nn.ModuleList:
            return nn.ModuleList(Layer(size, heads, feed_forward, crosses) for _ in range(layers))

        self.encoder, self.decoder = stack(crosses=False), stack(crosses=True)
        self.output = nn.Linear(size, self.phones.num_embeddings)

    def forward(self, batch: Batch) -> Output:
        steps = batch.target.shape[1]
        padding = batch.source_bias.repeat_interleave(self.heads_per_layer, 0)[:, None]
        future = padding.new_full((steps, steps), -torch.inf).triu(1)
        memory = self._embed(self.words(batch.source))
        for layer in self.encoder:
            memory = memory + self.dropout(layer.itself(_normalise(memory), padding)[0])
            memory = memory + self.dropout(layer.feed_forward(_normalise(memory)))
        memory = _normalise(memory)
        x, heads = self._embed(self.phones(batch.history)), []
        for layer in self.decoder:
            x = x + self.dropout(layer.itself(_normalise(x), future)[0])
            context, attention = layer.cross(_normalise(x), padding, memory)
            x = x + self.dropout(context)
            x = x + self.dropout(layer.feed_forward(_normalise(x)))
            heads.append(attention)
        return Output(log_likelihood(self.output(_normalise(x)), batch), torch.cat(heads, 1))

    def _embed(self, vectors: Tensor) -> Tensor:
        _, length, size = vectors.shape
        return self.dropout(vectors * size**0.5) + positions(length, size, vectors.device)


class Layer(nn.Module):
    def __init__(self, size: int, heads: int, feed_forward: int, crosses: bool) -> None:
        super().__init__()
        self.itself = Attention(size, heads)
        self.cross = Attention(size, heads) if crosses else None
        self.feed_forward = nn.Sequential(
            nn.Linear(size, feed_forward), nn.ReLU(), nn.Linear(feed_forward, size)
        )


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


def _normalise(x: Tensor) -> Tensor:
    """Without gain or bias, which the linear map after it would absorb."""
    return nn.functional.layer_norm(x, x.shape[2:])
