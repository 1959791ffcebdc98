"""Description length: how to compare segmentations of one corpus without a reference."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import Lattice

_CONCENTRATIONS = (1.0, 10.0, 100.0, 300.0, 1000.0, 3000.0, 10000.0)
_DISCOUNTS = (0.0, 0.2, 0.4, 0.6, 0.8)


def description_length(lattice: Lattice, ends: NDArray[np.bool_]) -> float:
    """Nats to send a path: which type each token is, where utterances end, each type's spelling."""
    types, counts = np.unique(lattice.types_of(ends), return_counts=True)
    utterances = len(lattice.corpus)
    stops = np.array([utterances, counts.sum() - utterances])
    phones, lengths = lattice.spell(types)
    alphabet = len(lattice.corpus.inventory) + 1
    spelling = [_spelling_cost(phones, lengths, alphabet, order) for order in (1, 3)]
    ending = _log_rising(2.0, stops.sum()) - _log_rising(1.0, stops).sum()
    return float(_token_cost(counts) + ending + np.mean(spelling))


def _log_rising(base: float, steps: NDArray[np.int64] | int) -> NDArray[np.float64]:
    """log(base (base + 1) ... (base + steps - 1))"""
    return np.append(0.0, np.cumsum(np.log(base + np.arange(np.max(steps)))))[steps]


def _token_cost(counts: NDArray[np.int64]) -> float:
    """The partition of tokens into types, under the Pitman-Yor process that fits it best."""
    tables = np.arange(len(counts))
    seated = {discount: _log_rising(1 - discount, counts - 1).sum() for discount in _DISCOUNTS}
    return min(
        float(total - np.log(concentration + discount * tables).sum() - seated[discount])
        for concentration in _CONCENTRATIONS
        for total in [_log_rising(concentration, int(counts.sum()))]
        for discount in _DISCOUNTS
    )


def _spelling_cost(
    phones: NDArray[np.int32], lengths: NDArray[np.int64], alphabet: int, order: int
) -> float:
    """Each word once, under a phone n-gram that learns as it goes. The last id ends a word."""
    edge = alphabet - 1
    text = np.insert(phones.astype(np.int64), np.cumsum(lengths), edge)
    history = np.zeros(len(text), np.int64)
    inside = np.ones(len(text), np.bool_)
    for back in range(1, order):
        earlier = np.roll(text, back)
        inside &= earlier != edge
        history = history * alphabet + np.where(inside, earlier, edge)
    _, contexts = np.unique(history, return_counts=True)
    _, events = np.unique(history * alphabet + text, return_counts=True)
    return min(
        float(_log_rising(prior * alphabet, contexts).sum() - _log_rising(prior, events).sum())
        for prior in (0.03, 0.1, 0.3, 1.0)
    )
