"""A blocked sampler: each utterance is cut anew, given the words of all the others.

A word comes from a mixture of restaurants: one for each word of the translation, weighted by
position, and one for the word before. All back off to one Pitman-Yor lexicon over spellings.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.cascade.restaurants import TOKENS, Restaurants, empty_restaurants
from lexiseg.segmenters.cascade.spelling import Spelling, empty_spelling
from lexiseg.segmenters.cascade.sweep import Chain, recount, sweep
from lexiseg.segmenters.cascade.text import Text
from lexiseg.segmenters.cascade.translation import Sources
from lexiseg.segmenters.lattice.index import NONE

_BLOCK_PHONES = (50, 500)  # a tenth of the text, within these limits


@dataclass(frozen=True)
class Sampler:
    sweeps: int
    translation_weight: float
    bigram_weight: float

    def run(
        self, text: Text, sources: Sources, ends: NDArray[np.bool_], seed: Sequence[int]
    ) -> NDArray[np.float64]:
        """[N] the probability of a word end, averaged over the later sweeps of one chain."""
        columns = np.full(len(ends), NONE, np.int32)
        blocks = _blocks(text.corpus.offsets, text.path(ends))
        chain, state, spelling = self.seated(text, sources, ends, columns, blocks)
        order = np.arange(len(blocks) - 1)
        random, kept = np.random.default_rng(seed), []
        for done in range(self.sweeps):
            probability = np.zeros(len(ends))
            sweep(chain, state, spelling, order, random.random((len(ends), 2)), probability, True)
            if done >= self.sweeps // 2:
                kept.append(probability)
        return sum(kept[1:], kept[0]) / len(kept)

    def predict(
        self, text: Text, sources: Sources, ends: NDArray[np.bool_], columns: NDArray[np.int32]
    ) -> NDArray[np.float64]:
        """[N] the probability of a word end in the new text, under the taught text's counts."""
        chain, state, spelling = self.seated(text, sources, ends, columns)
        new, probability = np.arange(text.taught, len(text.corpus)), np.zeros(len(ends))
        sweep(chain, state, spelling, new, np.zeros((len(ends), 2)), probability, False)
        return probability

    def seated(
        self, text: Text, sources: Sources, ends: NDArray[np.bool_], columns: NDArray[np.int32],
        blocks: NDArray[np.int64] | None = None,
    ) -> tuple[Chain, Restaurants, Spelling]:  # fmt: skip
        """Count the taught text. `blocks` are offsets that part its utterances further."""
        start, offsets = text.word_count, text.corpus.offsets
        blocks = offsets if blocks is None else blocks
        source_offsets = np.interp(blocks, offsets, sources.offsets).astype(np.int64)
        chain = Chain(
            text.words, blocks, sources.words + start + 1, source_offsets, start,
            float(self.translation_weight), float(self.bigram_weight), text.path(ends), columns,
            np.array([len(text.listed)]),
        )  # fmt: skip
        state = empty_restaurants(start + 1 + sources.vocabulary, 2 * text.taught_phones)
        state.counts[text.listed, TOKENS] = 1
        spelling = empty_spelling(text)
        recount(chain, state, spelling, 0, int(np.searchsorted(blocks, text.taught_phones)), 1)
        return chain, state, spelling


def _blocks(offsets: NDArray[np.int64], ends: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The utterances' offsets, and word ends that part the long ones.

    A block is cut by the words of all the others, so it must be a small part of the text.
    """
    size = np.clip(len(ends) // 10, *_BLOCK_PHONES)
    long = np.flatnonzero(np.diff(offsets) > size)
    marks = [mark for u in long for mark in range(offsets[u] + size, offsets[u + 1], size)]
    stops = np.flatnonzero(ends) + 1
    return np.union1d(offsets, stops[np.searchsorted(stops, marks)])
