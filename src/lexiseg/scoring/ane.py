"""Average normalised entropy (ANE) of soft alignments: 0 is certain, 1 is uniform."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus, token_spans
from lexiseg.scoring.alignment import aligned_words
from lexiseg.segmentation import Alignments, Segmentation

Key = TypeVar("Key", bound=Hashable)


def phone_entropy(alignments: Alignments) -> NDArray[np.float64]:
    """[N] each row's entropy, in the base of its width. A row of one column has none."""
    widths = np.repeat(alignments.columns, alignments.rows)
    terms = np.log(np.maximum(alignments.values, np.float32(1e-30)))
    terms *= alignments.values
    entropy = -np.add.reduceat(terms, np.cumsum(widths) - widths).astype(np.float64)
    return np.where(widths > 1, entropy / np.log(np.maximum(widths, 2)), 0.0).clip(0, 1)


def sentence_ane(alignments: Alignments) -> NDArray[np.float64]:
    """[U]"""
    rows = alignments.rows
    return np.add.reduceat(phone_entropy(alignments), np.cumsum(rows) - rows) / rows


def corpus_ane(alignments: Alignments) -> float:
    """The mean over sentences, but for untranslated ones, which have nothing to be unsure of."""
    translated = alignments.columns > 1
    return float(sentence_ane(alignments)[translated].mean()) if translated.any() else 0.0


def token_ane(alignments: Alignments, ends: NDArray[np.bool_]) -> NDArray[np.float64]:
    """[T]"""
    starts, stops = token_spans(ends)
    return np.add.reduceat(phone_entropy(alignments), starts) / (stops - starts)


def type_ane(corpus: Corpus, segmentation: Segmentation) -> dict[str, float]:
    """The mean token ANE of each form."""
    return _mean_token_ane(corpus, segmentation, corpus.forms(segmentation.ends))


def pair_ane(corpus: Corpus, segmentation: Segmentation) -> dict[tuple[str, str], float]:
    """The mean token ANE of each (form, aligned word); "" is the end of the sentence."""
    pairs = zip(corpus.forms(segmentation.ends), aligned_words(corpus, segmentation), strict=True)
    return _mean_token_ane(corpus, segmentation, pairs)


def _mean_token_ane(
    corpus: Corpus, segmentation: Segmentation, keys: Iterable[Key]
) -> dict[Key, float]:
    assert segmentation.alignments is not None
    values = token_ane(segmentation.alignments, segmentation.ends)
    widths = segmentation.alignments.columns[corpus.utterance_of(np.flatnonzero(segmentation.ends))]
    groups: dict[Key, list[float]] = defaultdict(list)
    for key, value, width in zip(keys, values.tolist(), widths.tolist(), strict=True):
        if width > 1:
            groups[key].append(value)
    return {key: sum(group) / len(group) for key, group in groups.items()}
