"""Unigram EM with Liang and Klein's length penalty, exp(-length^d)."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.lattice.inference import Posterior, forward_backward
from lexiseg.segmenters.lattice.jit import in_threads, kernel

Result = TypeVar("Result")

_GRID = tuple(hundredths / 100 for hundredths in range(138, 183, 4))
_FIRST_TRIED = (1.54, 1.58)
_FLOOR = 1e-30  # of a count: every span stays possible


def length_penalty(lengths: NDArray[np.integer], d: float) -> NDArray[np.float64]:
    return np.exp(-(np.arange(int(lengths.max()) + 1.0) ** d))[lengths]


def train_unigram(
    lattice: Lattice, d: float, iterations: int, cut_odds: NDArray[np.float64] | None = None
) -> tuple[NDArray[np.float64], Posterior]:
    """EM from a uniform start. Returns the penalised weights [V] and the posterior under them."""
    penalty = length_penalty(lattice.length, d)
    weights = penalty / len(lattice)
    posterior = forward_backward(lattice, weights, cut_odds)
    for _ in range(iterations):
        _reweigh(posterior.counts, posterior.counts.sum(), penalty, weights)
        posterior = forward_backward(lattice, weights, cut_odds)
    return weights, posterior


@kernel
def _reweigh(
    counts: NDArray[np.float64], total: float, penalty: NDArray[np.float64],
    weights: NDArray[np.float64],
) -> None:  # fmt: skip
    for word in range(len(counts)):
        weights[word] = max(counts[word], _FLOOR) * penalty[word] / total


def search_d(attempt: Callable[[float], tuple[float, Result]]) -> tuple[float, list[Result]]:
    """Walk downhill on the cost that `attempt` returns with its result.

    Gives the best d, and the results for it and for its neighbours on the grid.
    """
    tried: dict[float, tuple[float, Result]] = {}
    wanted = list(_FIRST_TRIED)
    while True:
        tried.update(zip(wanted, in_threads(attempt, wanted), strict=True))
        best = min(tried, key=lambda d: tried[d][0])
        if tried.keys() >= set(_around(best, 1)):
            return best, [tried[d][1] for d in _around(best, 1)]
        # Two at a time, whatever the number of threads, so that all machines agree.
        wanted = [
            d for d in _around(best, 2) if d not in tried and (d < best) == (best == min(tried))
        ]


def _around(d: float, steps: int) -> tuple[float, ...]:
    return _GRID[max(_GRID.index(d) - steps, 0) : _GRID.index(d) + steps + 1]
