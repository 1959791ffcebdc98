"""Dropout whose masks are random windows on one long mask.

On a CPU, a random number per element would cost as much as the layers between them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random

import torch
from torch import Tensor, nn

_LENGTH = 2**19
_UNSEEDED = Random()
_random = ContextVar("random", default=_UNSEEDED)


@contextmanager
def seeded_windows(seed: int) -> Iterator[None]:
    """Gives this thread its own draws: threads that shared them would get them in any order."""
    token = _random.set(Random(seed))
    try:
        yield
    finally:
        _random.reset(token)


class Dropout(nn.Module):
    mask: Tensor

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self.register_buffer("mask", torch.empty(_LENGTH), persistent=False)
        self.renew()

    def renew(self) -> None:
        """Draws the long mask again, as every epoch does."""
        self.mask = (torch.rand_like(self.mask) >= self.rate) / (1 - self.rate)

    def window(self, like: Tensor) -> Tensor:
        """In the shape of `like`: 0 where dropped, and elsewhere what keeps the mean."""
        count = like.numel()
        if count > _LENGTH // 2:
            return torch.cat([self.window(half) for half in like.flatten().chunk(2)]).view_as(like)
        start = _random.get().randrange(_LENGTH - count)
        if like.is_contiguous():  # one operation fewer, which tells in a small Transformer
            return self.mask.as_strided(like.shape, like.stride(), start)
        return self.mask[start : start + count].view_as(like)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return x
        return x * self.window(x)

    def onto(self, residual: Tensor, x: Tensor) -> Tensor:
        """`residual + self(x)`, in one pass."""
        if not self.training or not self.rate:
            return residual + x
        return residual.addcmul(x, self.window(x))
