"""Evidence for cuts that needs no lexicon: utterance edges, and how freely phones follow."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, Corpus
from lexiseg.segmenters.lattice.index import NONE, Lattice

_START_WEIGHT, _END_WEIGHT, _ENTROPY_WEIGHT = 0.5, 0.4, 0.2
_EDGE_PHONES, _ENTROPY_PHONES = 4, 3


def edge_log_odds(corpus: Corpus) -> NDArray[np.float64]:
    """[N] for a cut after each phone. Pauses and utterance edges are free examples of cuts."""
    is_last = corpus.hints == BOUNDARY
    is_first = np.roll(is_last, 1)
    ending = Lattice.build(corpus, _EDGE_PHONES).ids.T
    beginning = np.array([np.roll(ids, -k) for k, ids in enumerate(ending)])
    edge = len(corpus.inventory)
    following = np.where(is_last, edge, np.roll(corpus.phones, -1))
    preceding = np.where(is_first, edge, np.roll(corpus.phones, 1))

    before = _one_side(_END_WEIGHT, ending, is_last, following)
    after = _one_side(_START_WEIGHT, beginning, is_first, preceding)
    return before + np.roll(after, -1)


def _one_side(
    weight: float, grams: NDArray[np.int32], at_edge: NDArray[np.bool_], beyond: NDArray[np.int32]
) -> NDArray[np.float64]:
    entropy = _branching_entropy(grams[_ENTROPY_PHONES - 1], beyond)
    return weight * _edge_log_ratio(grams, at_edge) + _ENTROPY_WEIGHT * entropy


def _edge_log_ratio(grams: NDArray[np.int32], at_edge: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How much more often than by chance the other occurrences of each n-gram touch an edge.

    `grams` [orders, N] runs from short to long, and each order is the prior of the next.
    """
    rate = np.full(len(at_edge), at_edge.mean())
    for ids in grams:
        shifted = ids.astype(np.int64) + 1
        others = np.bincount(shifted)[shifted] - 1
        touching = np.bincount(shifted, at_edge)[shifted] - at_edge
        rate = np.where(ids == NONE, rate, (touching + 1) / (others + 1 / rate))
    return np.log(rate / at_edge.mean())


def _branching_entropy(
    grams: NDArray[np.int32], neighbours: NDArray[np.int32]
) -> NDArray[np.float64]:
    """The entropy of the phone beside each n-gram, less the corpus's mean."""
    contexts = grams.astype(np.int64) + 1
    pairs, counts = np.unique(contexts << 16 | neighbours, return_counts=True)
    totals = np.bincount(contexts)[pairs >> 16]
    entropy = np.bincount(pairs >> 16, counts / totals * np.log(totals / counts))[contexts]
    return entropy - entropy.mean()
