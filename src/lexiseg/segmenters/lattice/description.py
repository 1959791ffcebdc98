"""Description length: how to compare segmentations of one corpus without a reference."""

from __future__ import annotations

from math import lgamma, log

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.lattice.jit import kernel

_CONCENTRATIONS = (1.0, 10.0, 100.0, 300.0, 1000.0, 3000.0, 10000.0)
_DISCOUNTS = (0.001, 0.2, 0.4, 0.6, 0.8)


def description_length(lattice: Lattice, ends: NDArray[np.bool_]) -> float:
    """Nats to send a path: its tokens one by one, and each type's spelling."""
    tokens = lattice.types_of(ends)
    return unigram_cost(tokens, len(lattice.corpus)) + lexicon_cost(lattice, tokens)


def unigram_cost(tokens: NDArray[np.int32], utterances: int) -> float:
    """Which type each token is, and which tokens end an utterance."""
    stops = np.array([utterances, len(tokens) - utterances])
    ending = _log_rising(2.0, len(tokens)) - _log_risings(1.0, stops)
    return _partition_cost(np.unique(tokens, return_counts=True)[1]) + ending


def bigram_cost(tokens: NDArray[np.int32], stops: NDArray[np.int64]) -> float:
    """As `unigram_cost`, given the token before. Utterances stop at the token indices `stops`."""
    events = np.insert(tokens.astype(np.int64) + 1, stops, 0)
    pairs, counts = np.unique(np.roll(events, 1) << 32 | events, return_counts=True)
    _, firsts, followers = np.unique(pairs >> 32, return_index=True, return_counts=True)
    totals = np.add.reduceat(counts, firsts)
    seating = min(
        _log_risings(concentration, totals)
        - _log_risings(concentration / discount, followers)
        - len(pairs) * log(discount)
        - _log_risings(1 - discount, counts - 1)
        for concentration in (1.0, 5.0, 20.0)
        for discount in (0.6, 0.8)
    )
    # A pair that is new names its word from the distribution that all contexts share.
    return seating + _partition_cost(np.unique(pairs & 0xFFFFFFFF, return_counts=True)[1])


def lexicon_cost(lattice: Lattice, tokens: NDArray[np.int32]) -> float:
    """Each type spelt once: the mean of its cost under a phone unigram and a trigram."""
    phones, lengths = lattice.spell(np.unique(tokens))
    alphabet = len(lattice.corpus.inventory) + 1
    return float(np.mean([_spelling_cost(phones, lengths, alphabet, order) for order in (1, 3)]))


def _log_rising(base: float, steps: int) -> float:
    """log(base (base + 1) ... (base + steps - 1))"""
    return lgamma(base + steps) - lgamma(base)


@kernel
def _log_risings(base: float, steps: NDArray[np.int64]) -> float:
    """The sum of `_log_rising` over `steps`, few of which differ."""
    times, total = np.zeros(max(steps) + 1, np.int64), 0.0
    for step in steps:
        times[step] += 1
    for step in range(len(times)):
        if times[step]:
            total += times[step] * (lgamma(base + step) - lgamma(base))
    return total


def _partition_cost(counts: NDArray[np.int64]) -> float:
    """The partition of tokens into types, under the Pitman-Yor process that fits it best."""
    tokens, types = int(counts.sum()), len(counts)
    return min(
        _log_rising(concentration, tokens)
        - _log_rising(concentration / discount, types)
        - types * log(discount)
        - seated
        for discount in _DISCOUNTS
        for seated in [_log_risings(1 - discount, counts - 1)]
        for concentration in _CONCENTRATIONS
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
        _log_risings(prior * alphabet, contexts) - _log_risings(prior, events)
        for prior in (0.03, 0.1, 0.3, 1.0)
    )
