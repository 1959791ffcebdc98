"""Forward-backward and Viterbi over a lattice.

A path's weight is the product of its words' `weights` [V].

The forward pass leaves each span's *share*: the probability that it is the last word, given a
word end there. Shares have no scale, so the backward pass cannot underflow.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.segmenters.lattice.index import NONE, Lattice
from lexiseg.segmenters.lattice.jit import in_threads, inline_kernel, kernel, thread_count, unsigned

_PHONES_PER_THREAD = 20_000  # below this, starting a thread costs more than it saves
_NEGLIGIBLE = 1e-30  # smaller shares become 0, since subnormal floats are slow


@dataclass(frozen=True, eq=False)
class Posterior:
    log_likelihood: float
    spans: NDArray[np.float32]  # [N, L] the probability of each span of `lattice.ids`
    counts: NDArray[np.float64]  # [V] expected uses of each type

    @property
    def end_probability(self) -> NDArray[np.float32]:
        """[N]"""
        return np.einsum("jk->j", self.spans).clip(0, 1)  # several times faster than `sum`

    def confidence(self, ends: NDArray[np.bool_]) -> NDArray[np.float32]:
        """[T] the probability of each word; 1 for known words too long for the lattice."""
        starts, stops = token_spans(ends)
        longest = self.spans.shape[1]
        inside = self.spans[stops - 1, np.minimum(stops - starts, longest) - 1]
        return np.where(stops - starts > longest, np.float32(1), inside.clip(0, 1))


def forward_backward(
    lattice: Lattice, weights: NDArray[np.float64], cut_odds: NDArray[np.float64] | None = None
) -> Posterior:
    """`cut_odds` [N] multiplies the weight of every word that ends at each phone."""
    odds = np.ones(len(lattice.ids)) if cut_odds is None else cut_odds
    spans = np.empty(lattice.ids.shape, np.float32)
    logs = np.empty(len(lattice.corpus))

    def run(first: int, stop: int) -> None:
        offsets = lattice.corpus.offsets[first : stop + 1]
        _posteriors(lattice.ids, offsets, weights, odds, spans, logs[first:stop])

    _over_utterances(lattice, run)
    # Summed in one order, so that the result does not depend on the number of threads.
    counts = np.zeros(len(weights))
    _count(lattice.ids, spans, counts)
    return Posterior(float(logs.sum()), spans, counts)


def viterbi(lattice: Lattice, weights: NDArray[np.float64]) -> NDArray[np.bool_]:
    """[N] the word ends of the best path."""
    ends = np.zeros(len(lattice.ids), np.bool_)

    def run(first: int, stop: int) -> None:
        _viterbi(lattice.ids, lattice.corpus.offsets[first : stop + 1], weights, ends)

    _over_utterances(lattice, run)
    return ends


def _over_utterances(lattice: Lattice, run: Callable[[int, int], None]) -> None:
    offsets = lattice.corpus.offsets
    parts = max(1, min(thread_count(), int(offsets[-1]) // _PHONES_PER_THREAD))
    edges = np.searchsorted(offsets, np.linspace(0, offsets[-1], parts + 1)).tolist()
    in_threads(lambda part: run(*part), pairwise(edges))


@kernel
def _forward(spans: NDArray[np.float64], alpha: NDArray[np.float64]) -> float:
    """Turn one utterance's span weights [n, L] into shares, in place. Returns the log total.

    `alpha` is scratch space for at least n + 1 numbers.
    """
    alpha[0] = 1.0
    log_scale = 0.0
    for j in range(len(spans)):
        log_scale += advance(spans, alpha, j)
    return log_scale + math.log(alpha[len(spans)]) if alpha[len(spans)] > 0 else -math.inf


@inline_kernel
def advance(spans: NDArray[np.float64], alpha: NDArray[np.float64], j: int) -> float:
    """One step of the forward pass. Returns the log of what `alpha` was divided by."""
    reach = min(j + 1, spans.shape[1])
    total = 0.0
    for k in range(reach - 1, -1, -1):
        value = spans[j, unsigned(k)] * alpha[unsigned(j - k)]
        spans[j, unsigned(k)] = value
        total += value
    scale = 1 / total if total > 1e-300 else 0.0
    for k in range(reach):
        spans[j, k] *= scale
    alpha[j + 1] = total
    if 1e-50 < total < 1e50:
        return 0.0
    oldest, peak = max(j + 2 - spans.shape[1], 0), 1e-300  # later spans start from here on
    for i in range(oldest, j + 2):
        peak = max(peak, alpha[i])
    for i in range(oldest, j + 2):
        alpha[i] /= peak
    return math.log(peak)


@kernel
def _backward(shares: NDArray[np.float64], end_probability: NDArray[np.float64]) -> None:
    """Turn one utterance's shares [n, L] into span probabilities, in place.

    `end_probability[j + 1]` becomes the probability of a word end after phone j.
    """
    size, longest = shares.shape
    for j in range(size):
        end_probability[j] = 0.0
    end_probability[size] = 1.0
    for j in range(size - 1, -1, -1):
        here = end_probability[j + 1]
        for k in range(min(j + 1, longest)):
            value = shares[j, k] * here
            shares[j, k] = value = value if value > _NEGLIGIBLE else 0.0
            end_probability[unsigned(j - k)] += value


@kernel
def longest_utterance(offsets: NDArray[np.int64]) -> int:
    longest = 0
    for u in range(len(offsets) - 1):
        longest = max(longest, offsets[u + 1] - offsets[u])
    return longest


@kernel
def _posteriors(
    ids: NDArray[np.int32], offsets: NDArray[np.int64], weights: NDArray[np.float64],
    cut_odds: NDArray[np.float64], spans: NDArray[np.float32], logs: NDArray[np.float64],
) -> None:  # fmt: skip
    scratch = np.empty((longest_utterance(offsets), ids.shape[1]))
    alpha = np.empty(len(scratch) + 1)
    for u in range(len(offsets) - 1):
        start, size = offsets[u], offsets[u + 1] - offsets[u]
        for j in range(size):
            odds = cut_odds[start + j]
            for k in range(ids.shape[1]):
                word = ids[start + j, k]
                scratch[j, k] = 0.0 if word == NONE else weights[unsigned(word)] * odds
        logs[u] = _forward(scratch[:size], alpha)
        _backward(scratch[:size], alpha)
        for j in range(size):
            for k in range(ids.shape[1]):
                spans[start + j, k] = scratch[j, k]


@kernel
def _count(ids: NDArray[np.int32], spans: NDArray[np.float32], counts: NDArray[np.float64]) -> None:
    for j in range(len(ids)):
        for k in range(ids.shape[1]):
            if ids[j, k] != NONE:
                counts[unsigned(ids[j, k])] += spans[j, k]


@kernel
def _viterbi(
    ids: NDArray[np.int32], offsets: NDArray[np.int64], weights: NDArray[np.float64],
    ends: NDArray[np.bool_],
) -> None:  # fmt: skip
    best = np.empty(longest_utterance(offsets) + 1)
    back = np.empty(len(best), np.int64)
    best[0] = 0.0
    for u in range(len(offsets) - 1):
        start, size = offsets[u], offsets[u + 1] - offsets[u]
        for j in range(size):
            best[j + 1], back[j + 1] = -math.inf, j
            for k in range(ids.shape[1]):
                word = ids[start + j, k]
                if word != NONE:
                    # A weight of 0 is a last resort, so that there is always a path.
                    weight = weights[word]
                    total = best[j - k] + (math.log(weight) if weight > 0 else -1e4 * (k + 1))
                    if total > best[j + 1]:
                        best[j + 1], back[j + 1] = total, j - k
        j = size
        while j > 0:
            ends[start + j - 1] = True
            j = back[j]
