"""Segmented text laid after a corpus, so that one lattice gives ids to the words of both."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, JOINED, Corpus


def with_known(
    corpus: Corpus, phones: NDArray[np.int32], lengths: NDArray[np.int64], ends: NDArray[np.bool_]
) -> Corpus:
    """`corpus`, then known utterances of these `lengths`, whose words stop at `ends`."""
    return replace(
        corpus,
        phones=np.concatenate((corpus.phones, phones), dtype=np.int32),
        offsets=np.concatenate((corpus.offsets, corpus.offsets[-1] + np.cumsum(lengths))),
        hints=np.concatenate((corpus.hints, np.where(ends, BOUNDARY, JOINED)), dtype=np.int8),
        translations=corpus.translations + ((),) * len(lengths),
        known=np.concatenate((corpus.known, np.ones(len(lengths), np.bool_))),
    )


def with_words(corpus: Corpus, words: Sequence[Collection[int]]) -> Corpus:
    """`corpus`, then each word as a known utterance of its own."""
    phones = np.fromiter(chain.from_iterable(words), np.int32)
    lengths = np.fromiter(map(len, words), np.int64)
    ends = np.zeros(len(phones), np.bool_)
    ends[np.cumsum(lengths) - 1] = True
    return with_known(corpus, phones, lengths, ends)
