"""The first segmentation: length-penalised EM, with d chosen by description length."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.segmenters.cascade.edges import edge_log_odds
from lexiseg.segmenters.lattice.description import bigram_cost, lexicon_cost, unigram_cost
from lexiseg.segmenters.lattice.em import search_d, train_unigram
from lexiseg.segmenters.lattice.index import Lattice, split_long_words
from lexiseg.segmenters.lattice.jit import together

_MAX_LENGTH = 12
_BLOCK_PHONES = 400_000  # longer texts go block by block, which keeps time and memory linear
_LEXICON_WEIGHT = 0.86  # offsets the bigram code's taste for small pieces
# A prior on the mean word length, in nats, for texts too short to tell. It fades beyond _SHORT.
_USUAL_LENGTH, _LENGTH_PRIOR, _SHORT = 5.0, 1200.0, 10_000


@dataclass(frozen=True)
class FirstPass:
    d: float | None  # None chooses it
    iterations: int
    edge_weight: float

    def run(
        self, corpus: Corpus, progress: Callable[[int, int], None]
    ) -> tuple[NDArray[np.bool_], float]:
        """The word ends [N], and d: its mean, where the text has several blocks."""
        size = len(corpus.phones)
        marks = np.linspace(0, size, -(-size // _BLOCK_PHONES) + 1)
        blocks = list(pairwise(np.unique(np.searchsorted(corpus.offsets, marks)).tolist()))
        results = []
        for done, (first, stop) in enumerate(blocks):
            progress(done, len(blocks))
            results.append(self._segment(corpus.part(first, stop)))
        progress(len(blocks), len(blocks))
        ends, chosen = zip(*results, strict=True)
        return np.concatenate(ends), float(np.mean(chosen))

    def _segment(self, corpus: Corpus) -> tuple[NDArray[np.bool_], float]:
        lattice, log_odds = together(
            partial(Lattice.build, corpus, _MAX_LENGTH), partial(edge_log_odds, corpus)
        )
        cut_odds = np.exp(self.edge_weight * log_odds)

        def end_probability(d: float) -> NDArray[np.float32]:
            return train_unigram(lattice, d, self.iterations, cut_odds)[1].end_probability

        def attempt(d: float) -> tuple[float, NDArray[np.float32]]:
            probability = end_probability(d)
            return _cost(lattice, probability > 0.5), probability

        if self.d is not None:
            return end_probability(self.d) > 0.5, self.d
        best, near = search_d(attempt)
        return np.mean(near, axis=0) > 0.5, best


def _cost(lattice: Lattice, ends: NDArray[np.bool_]) -> float:
    """A unigram code alone is shortest when set phrases are single words."""
    ends = split_long_words(ends, _MAX_LENGTH)
    tokens = lattice.types_of(ends)
    stops = np.cumsum(ends, dtype=np.int64)[lattice.corpus.offsets[1:] - 1]
    sequence = (unigram_cost(tokens, len(stops)) + bigram_cost(tokens, stops)) / 2
    unusual = _LENGTH_PRIOR * min(_SHORT / len(ends), 1) * np.log(_USUAL_LENGTH * ends.mean()) ** 2
    return float(sequence + _LEXICON_WEIGHT * lexicon_cost(lattice, tokens) + unusual)
