"""One sweep of the sampler: forward filtering and backward sampling, utterance by utterance."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.cascade.restaurants import (
    CUSTOMERS,
    DISCOUNT,
    TOKENS,
    Restaurants,
    backoff,
    own_share,
    seat,
)
from lexiseg.segmenters.cascade.spelling import ORDER, Spelling, learn, predict
from lexiseg.segmenters.cascade.translation import closeness
from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.inference import advance, longest_utterance
from lexiseg.segmenters.lattice.jit import kernel, wide

CONCENTRATION = 1000.0  # of the lexicon
_NEGLIGIBLE = 1e-4  # the backward pass does not follow less probable spans
_SOURCES_SEEN = 40  # in a longer translation, a word chooses among the nearest so many


class Chain(NamedTuple):
    words: NDArray[np.int32]  # [N, L]
    offsets: NDArray[np.int64]  # [U + 1]
    sources: NDArray[np.int64]  # the translations' words, as context ids
    source_offsets: NDArray[np.int64]  # [U + 1]
    start: int  # the context id of an utterance's start
    translation_weight: float
    bigram_weight: float  # of what the translation leaves
    ends: NDArray[np.bool_]  # [N]
    columns: NDArray[np.int32]  # [N] at a word's end, the translation word it came from, or NONE
    tokens: NDArray[np.int64]  # [1] seated in all


@kernel
def recount(
    chain: Chain, state: Restaurants, spelling: Spelling, first: int, stop: int, change: int
) -> None:
    """Add the words of these utterances to the counts (`change` is 1), or take them away (-1)."""
    for u in range(first, stop):
        start, previous = chain.offsets[u], chain.start
        for j in range(chain.offsets[u], chain.offsets[u + 1]):
            if not chain.ends[j]:
                continue
            word = wide(chain.words[j, j - start])
            seat(state, previous, word, change)
            if chain.columns[j] != NONE:
                seat(state, chain.sources[chain.source_offsets[u] + chain.columns[j]], word, change)
            if min(state.counts[word, TOKENS], state.counts[word, TOKENS] + change) == 0:
                learn(spelling, start, j + 1, change)
            state.counts[word, TOKENS] += change
            chain.tokens[0] += change
            start, previous = j + 1, word


@kernel
def sweep(
    chain: Chain, state: Restaurants, spelling: Spelling, order: NDArray[np.int64],
    uniforms: NDArray[np.float64], probability: NDArray[np.float64], learning: bool,
) -> None:  # fmt: skip
    longest = longest_utterance(chain.offsets)
    spans = np.empty((4, longest, chain.words.shape[1]))
    steps, finish = np.empty((longest, ORDER + 1)), np.empty((longest, ORDER))
    for u in order:
        first, size = chain.offsets[u], chain.offsets[u + 1] - chain.offsets[u]
        if learning:
            recount(chain, state, spelling, u, u + 1, wide(-1))
        predict(spelling, first, steps[:size], finish)
        _weigh(chain, state, u, spelling.totals[0], steps, finish, spans[0], spans[1])
        _filter(chain, state, u, spans[0], spans[1], spans[2])
        _draw(chain, state, u, spans[0], spans[1], spans[2], spans[3], uniforms, probability)
        if learning:
            recount(chain, state, spelling, u, u + 1, wide(1))


@kernel
def _nearest_sources(chain: Chain, u: int, middle: float) -> tuple[int, int, int]:
    """The first and stop column around a relative position, and the translation's length."""
    size = chain.source_offsets[u + 1] - chain.source_offsets[u]
    first = max(min(int(middle * size) - _SOURCES_SEEN // 2, size - _SOURCES_SEEN), 0)
    return first, min(first + _SOURCES_SEEN, size), size


@kernel
def _weigh(
    chain: Chain, state: Restaurants, u: int, types: int, steps: NDArray[np.float64],
    finish: NDArray[np.float64], lexical: NDArray[np.float64], alone: NDArray[np.float64],
) -> None:  # fmt: skip
    """For each span: its probability in the lexicon, and the part of its weight that does not
    depend on the word before."""
    words, counts = chain.words, state.counts
    first, size = chain.offsets[u], chain.offsets[u + 1] - chain.offsets[u]
    sources = chain.sources[chain.source_offsets[u] : chain.source_offsets[u + 1]]
    translated = chain.translation_weight if len(sources) else 0.0
    plain = (1 - translated) * (1 - chain.bigram_weight)

    # Indexed by twice a span's middle.
    near = np.zeros((2 * size, min(len(sources), _SOURCES_SEEN)))
    left_over, columns = np.full(2 * size, plain), np.zeros(2 * size, np.int64)
    backoffs = np.empty(len(sources))
    for column in range(len(sources)):
        backoffs[column] = backoff(counts, sources[column])
    for middle in range(2 * size if translated else 0):
        columns[middle] = _nearest_sources(chain, u, middle / (2 * size))[0]
        total = 0.0
        for i in range(near.shape[1]):
            near[middle, i] = closeness(middle / (2 * size), columns[middle] + i, len(sources))
            total += near[middle, i]
        for i in range(near.shape[1]):
            near[middle, i] *= translated / total
            left_over[middle] += near[middle, i] * backoffs[columns[middle] + i]

    scale = 1 / (chain.tokens[0] + CONCENTRATION)
    spelt = np.empty(words.shape[1])  # of the spans that end here, as new words
    for j in range(size):
        for k in range(min(j, words.shape[1] - 1), -1, -1):
            so_far = spelt[k - 1] if k else (CONCENTRATION + DISCOUNT * types) * scale
            word, middle = words[first + j, k], 2 * j + 1 - k
            if word == NONE:
                lexical[j, k], alone[j, k] = 0.0, 0.0
                continue
            spelt[k] = so_far * steps[j, min(k, ORDER)]
            shared, own = spelt[k] * finish[j, min(k, ORDER - 1)], 0.0
            if counts[word, TOKENS]:
                shared += (counts[word, TOKENS] - DISCOUNT) * scale
                for i in range(near.shape[1]):
                    own += near[middle, i] * own_share(state, sources[columns[middle] + i], word)
            lexical[j, k], alone[j, k] = shared, own + shared * left_over[middle]


@kernel
def _bigram_weight(chain: Chain, u: int) -> float:
    translated = chain.source_offsets[u + 1] > chain.source_offsets[u]
    return chain.bigram_weight * (1 - chain.translation_weight * translated)


@kernel
def _filter(
    chain: Chain, state: Restaurants, u: int, lexical: NDArray[np.float64],
    alone: NDArray[np.float64], shares: NDArray[np.float64],
) -> None:  # fmt: skip
    """The forward pass. Each span's weight is its mean over the words that may come before."""
    words, counts, bigram = chain.words, state.counts, _bigram_weight(chain, u)
    first, size = chain.offsets[u], chain.offsets[u + 1] - chain.offsets[u]
    alpha, backoffs = np.ones(size + 1), np.zeros(size + 1)
    backoffs[0] = backoff(counts, chain.start)
    for j in range(size):
        reach = min(j + 1, words.shape[1])
        for k in range(reach):
            word, start = words[first + j, k], j - k
            after = lexical[j, k] * backoffs[start]
            if word != NONE and counts[word, TOKENS]:
                if start == 0:
                    after += own_share(state, chain.start, word)
                for i in range(min(start, words.shape[1])):
                    previous = words[first + start - 1, i]
                    if previous != NONE and counts[previous, CUSTOMERS]:
                        after += shares[start - 1, i] * own_share(state, previous, word)
            shares[j, k] = alone[j, k] + bigram * after
        advance(shares, alpha, j)
        for k in range(reach):
            word = words[first + j, k]
            is_context = word != NONE and counts[word, CUSTOMERS] > 0
            backoffs[j + 1] += shares[j, k] * (backoff(counts, word) if is_context else 1.0)


@kernel
def _draw(
    chain: Chain, state: Restaurants, u: int, lexical: NDArray[np.float64],
    alone: NDArray[np.float64], shares: NDArray[np.float64], flow: NDArray[np.float64],
    uniforms: NDArray[np.float64], probability: NDArray[np.float64],
) -> None:  # fmt: skip
    """The backward pass: it draws a path, and also sums over all paths for `probability`."""
    words, bigram = chain.words, _bigram_weight(chain, u)
    first, size = chain.offsets[u], chain.offsets[u + 1] - chain.offsets[u]
    for j in range(size):
        chain.ends[first + j], chain.columns[first + j] = False, NONE
        for k in range(words.shape[1]):
            flow[j, k] = shares[j, k] if j == size - 1 and k <= j else 0.0
    before = np.empty(words.shape[1])
    drawn_end, drawn = size - 1, _pick(flow[size - 1], uniforms[first + size - 1, 0])
    for j in range(size - 1, -1, -1):
        for k in range(min(j + 1, words.shape[1])):
            probability[first + j] += flow[j, k]
            word, start, on_path = words[first + j, k], j - k, j == drawn_end and k == drawn
            if on_path:
                chain.ends[first + j] = True
                middle, uniform = (2 * j + 1 - k) / (2 * size), uniforms[first + j, 1]
                column = _draw_column(chain, state, u, word, lexical[j, k], middle, uniform)
                chain.columns[first + j] = column
            if start == 0 or not (on_path or flow[j, k] > _NEGLIGIBLE):
                continue
            reach, total = min(start, words.shape[1]), 0.0
            for i in range(reach):
                previous, after = words[first + start - 1, i], lexical[j, k]
                if previous != NONE and state.counts[previous, CUSTOMERS]:
                    after *= backoff(state.counts, previous)
                    after += own_share(state, previous, word)
                before[i] = shares[start - 1, i] * (alone[j, k] + bigram * after)
                total += before[i]
            for i in range(reach):
                flow[start - 1, i] += flow[j, k] * before[i] / total
            if on_path:
                drawn_end, drawn = start - 1, _pick(before[:reach], uniforms[first + start - 1, 0])


@kernel
def _draw_column(
    chain: Chain, state: Restaurants, u: int, word: int, lexical: float, middle: float,
    uniform: float,
) -> int:  # fmt: skip
    """The translation word that this word came from, or NONE."""
    first, stop, size = _nearest_sources(chain, u, middle)
    if size == 0:
        return NONE
    weights, total = np.empty(stop - first + 1), 0.0
    for column in range(first, stop):
        source, near = (
            chain.sources[chain.source_offsets[u] + column],
            closeness(middle, column, size),
        )
        given = own_share(state, source, word) + backoff(state.counts, source) * lexical
        weights[column - first] = chain.translation_weight * near * given
        total += near
    weights[-1] = (1 - chain.translation_weight) * total * lexical
    column = first + _pick(weights, uniform)
    return column if column < stop else NONE


@kernel
def _pick(weights: NDArray[np.float64], uniform: float) -> int:
    left, chosen = 0.0, 0
    for weight in weights:
        left += weight * uniform
    for i in range(len(weights)):
        if weights[i] > 0:
            chosen, left = i, left - weights[i]
            if left < 0:
                break
    return chosen
