"""Unigram EM with Liang and Klein's length penalty, exp(-length^d)."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.lattice.inference import Posterior, forward_backward

_FLOOR = 1e-30  # of a count: every span stays possible


def length_penalty(lengths: NDArray[np.integer], d: float) -> NDArray[np.float64]:
    return np.exp(-(np.arange(int(lengths.max()) + 1.0) ** d))[lengths]


def train_unigram(
    lattice: Lattice, d: float, iterations: int
) -> tuple[NDArray[np.float64], Posterior]:
    """EM from a uniform start. Returns the penalised weights [V] and the posterior under them."""
    penalty = length_penalty(lattice.length, d)
    weights = penalty / len(lattice)
    posterior = forward_backward(lattice, weights)
    for _ in range(iterations):
        weights = np.maximum(posterior.counts, _FLOOR)
        weights *= penalty
        weights /= posterior.counts.sum()
        posterior = forward_backward(lattice, weights)
    return weights, posterior
