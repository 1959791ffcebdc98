"""Which word of the translation each found word stands for."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus, token_spans
from lexiseg.segmentation import Alignments
from lexiseg.segmenters.cascade.pairs import number_pairs
from lexiseg.segmenters.cascade.text import Text
from lexiseg.segmenters.lattice.jit import inline_kernel, kernel

_TENSION = 3.0  # how strongly a word prefers translation words at its own relative position
_NO_WORD = 0.08  # the prior of standing for nothing
_ITERATIONS = 5


@dataclass(frozen=True, eq=False)
class Sources:
    """The translations as integers, laid end to end."""

    words: NDArray[np.int64]
    offsets: NDArray[np.int64]  # [U + 1]
    vocabulary: int

    @classmethod
    def of(cls, corpus: Corpus) -> Sources:
        ids: dict[str, int] = {}
        words = [ids.setdefault(word, len(ids)) for line in corpus.translations for word in line]
        offsets = np.cumsum([0, *map(len, corpus.translations)])
        return cls(np.array(words, np.int64), offsets, len(ids))


@inline_kernel
def closeness(middle: float, column: int, columns: int) -> float:
    """The prior weight of a translation word, for a word at relative position `middle`."""
    return 1 / (1 + (_TENSION * (middle - (column + 0.5) / columns)) ** 2)


def align(text: Text, sources: Sources, ends: NDArray[np.bool_]) -> Alignments:
    """Soft alignments by EM, in which each phone has the row of its word.

    A link's weight is the geometric mean of P(word | translation word) and its reverse, so that
    neither rare nor frequent translation words collect the links.
    """
    corpus = text.corpus
    starts, stops = token_spans(ends)
    utterances = corpus.utterance_of(starts)
    columns = np.diff(sources.offsets) + 1
    widths = columns[utterances]
    middles = ((starts + stops) / 2 - corpus.offsets[utterances]) / corpus.lengths[utterances]
    prior, source = np.empty(widths.sum()), np.full(widths.sum(), sources.vocabulary)
    _list_links(middles, sources.offsets[utterances], widths, sources.words, prior, source)

    _, words = np.unique(text.types(starts, stops), return_inverse=True)
    word = np.repeat(words, widths)
    pair, firsts = number_pairs(word, source)
    sides = word[firsts], source[firsts]
    taught = slice(widths[utterances < text.taught].sum())
    posterior = prior.copy()
    for _ in range(_ITERATIONS):
        counts = np.bincount(pair[taught], posterior[taught], len(firsts))
        scales = [((np.bincount(side, counts) + 1) ** -0.5)[side] for side in sides]
        _weigh_links(prior, pair, (counts + 0.01) * scales[0] * scales[1], widths, posterior)

    values = np.empty(int(corpus.lengths @ columns), np.float32)
    _repeat_rows(posterior, widths, stops - starts, values)
    return Alignments(values, corpus.lengths, columns)


@kernel
def _list_links(
    middles: NDArray[np.float64], firsts: NDArray[np.int64], widths: NDArray[np.int64],
    words: NDArray[np.int64], prior: NDArray[np.float64], source: NDArray[np.int64],
) -> None:  # fmt: skip
    row = 0
    for token in range(len(middles)):
        size, total = widths[token] - 1, 0.0
        for column in range(size):
            source[row + column] = words[firsts[token] + column]
            prior[row + column] = closeness(middles[token], column, size)
            total += prior[row + column]
        for column in range(size):
            prior[row + column] *= (1 - _NO_WORD) / total
        prior[row + size] = _NO_WORD
        row += size + 1


@kernel
def _weigh_links(
    prior: NDArray[np.float64], pair: NDArray[np.int64], strength: NDArray[np.float64],
    widths: NDArray[np.int64], posterior: NDArray[np.float64],
) -> None:  # fmt: skip
    row = 0
    for width in widths:
        total = 0.0
        for link in range(row, row + width):
            posterior[link] = prior[link] * strength[pair[link]]
            total += posterior[link]
        for link in range(row, row + width):
            posterior[link] /= total
        row += width


@kernel
def _repeat_rows(
    rows: NDArray[np.float64], widths: NDArray[np.int64], repeats: NDArray[np.int64],
    values: NDArray[np.float32],
) -> None:  # fmt: skip
    row, place = 0, 0
    for token in range(len(widths)):
        for _ in range(repeats[token]):
            for column in range(widths[token]):
                values[place + column] = rows[row + column]
            place += widths[token]
        row += widths[token]
