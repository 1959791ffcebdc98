"""Whole passes side by side on a CPU: single operations are too small to share among cores.

How the work is cut never depends on the number of cores, so neither does the result.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import torch
from torch import Tensor

from lexiseg.segmenters.lattice.jit import thread_count
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.dropout import seeded_windows

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_AT_ONCE = 8  # each pass holds a batch's activations


def side_by_side(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, on as many threads as the cores have room for, each set up as this one is."""
    threads = torch.get_num_threads()
    if (workers := min(thread_count() // threads, _MOST_AT_ONCE)) < 2:
        return [function(item) for item in items]
    grad = torch.is_grad_enabled()
    precision = torch.get_autocast_dtype("cpu"), torch.is_autocast_enabled("cpu")

    def work(item: Item) -> Result:
        with torch.set_grad_enabled(grad), torch.autocast("cpu", *precision):
            return function(item)

    return list(_pool(workers, threads, os.getpid()).map(work, items))


@cache
def _pool(workers: int, threads: int, process: int) -> ThreadPoolExecutor:
    """Kept, since a new thread has to build torch's buffers again. A forked process has its own."""

    def set_up() -> None:
        torch.set_flush_denormal(True)
        torch.set_num_threads(threads)

    return ThreadPoolExecutor(workers, initializer=set_up)


class SumOverParts(torch.autograd.Function):
    """The sum of `losses(part)`. Only the first has a gradient, which each part finds at once."""

    @staticmethod
    def forward(
        ctx: Any, losses: Callable[[Batch], Tensor], parts: Sequence[Batch], *weights: Tensor
    ) -> Tensor:
        def one(job: tuple[Batch, int]) -> list[Tensor]:
            part, seed = job
            with torch.enable_grad(), seeded_windows(seed):
                values = losses(part)
                gradients = torch.autograd.grad(values[0], weights, materialize_grads=True)
            return [values.detach(), *gradients]

        seeds = torch.randint(2**31, (len(parts),)).tolist()
        sums, *others = side_by_side(one, zip(parts, seeds, strict=True))
        for other in others:
            sums = list(torch._foreach_add(sums, other))
        total, *ctx.gradients = sums
        return total

    @staticmethod
    def backward(ctx: Any, d_total: Tensor) -> tuple[Tensor | None, ...]:
        gradients, ctx.gradients = ctx.gradients, None  # autograd copies what is still held
        if d_total[0] != 1:
            gradients = torch._foreach_mul(gradients, d_total[0])
        return None, None, *gradients
