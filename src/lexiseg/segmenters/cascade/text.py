"""A corpus as the later stages of the cascade index it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, FREE, Corpus
from lexiseg.segmenters.lattice.index import Lattice, split_long_words
from lexiseg.segmenters.lattice.jit import in_threads

GRAM_LENGTH = 4


def without_known(corpus: Corpus) -> Corpus:
    """Known sentences are segmented like the rest. That shows the review which errors to expect."""
    hints = np.where(np.repeat(corpus.known, corpus.lengths), np.int8(FREE), corpus.hints)
    hints[corpus.offsets[1:] - 1] = BOUNDARY
    return replace(corpus, hints=hints, known=np.zeros(len(corpus), np.bool_))


@dataclass(frozen=True, eq=False)
class Text:
    """Only the first `taught` utterances teach the model. The others are new text to segment."""

    corpus: Corpus
    taught: int
    pauses: NDArray[np.bool_]  # [N] with the utterance ends
    grams: NDArray[np.int32]  # [N, GRAM_LENGTH] as `Lattice.ids`
    gram_count: int
    words: NDArray[np.int32]  # [N, L] as `Lattice.ids`
    word_count: int
    listed: NDArray[np.int32]  # the types of the user's word list

    @classmethod
    def build(cls, corpus: Corpus, taught: int, max_length: int) -> Text:
        free = without_known(corpus)
        words, grams = in_threads(partial(Lattice.build, free), (max_length, GRAM_LENGTH))
        listed = words.find(corpus.word_list)
        pauses = free.hints == BOUNDARY
        return cls(
            corpus,
            taught,
            pauses,
            grams.ids,
            len(grams),
            words.ids,
            len(words),
            listed[listed >= 0],
        )

    @property
    def taught_phones(self) -> int:
        return int(self.corpus.offsets[self.taught])

    @cached_property
    def gaps(self) -> NDArray[np.int64]:
        """The phones after which a word may or may not end."""
        return np.flatnonzero(~self.pauses)

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """[N] the phones of the known sentences that teach the model."""
        teaches = self.corpus.known & (np.arange(len(self.corpus)) < self.taught)
        return np.repeat(teaches, self.corpus.lengths)

    def path(self, ends: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`ends` with the pauses, and with words that are too long for the index cut short."""
        return split_long_words(ends | self.pauses, self.words.shape[1])

    def count(self, types: NDArray[np.int32]) -> NDArray[np.int32]:
        """How often each type is in `types`. The last count, of spans with no type, is 0."""
        counts = np.zeros(self.word_count + 1, np.int32)
        np.add.at(counts, types.ravel(), np.int32(1))
        counts[-1] = 0
        return counts

    def types(self, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> NDArray[np.int32]:
        """The type of each span; `word_count` for all that are too long for the index."""
        longest = self.words.shape[1]
        found = self.words[stops - 1, np.minimum(stops - starts, longest) - 1]
        return np.where(stops - starts > longest, np.int32(self.word_count), found)
