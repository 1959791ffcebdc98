"""The little that tables and plots need of a corpus and its alignments, so the rest can go."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY
from lexiseg.dataset import Dataset
from lexiseg.scoring.ane import pair_ane, sentence_ane, type_ane
from lexiseg.scoring.scores import Counts, score, underlying_counts
from lexiseg.segmentation import Segmentation

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
RANKED_TYPES = 5
LEGIBLE_PHONES, LEGIBLE_WORDS = 20, 6  # the size of heat map to aim for


@dataclass(frozen=True)
class WordCounts:
    types: int
    tokens: int
    length: float  # of the mean token, in phones or letters
    per_utterance: float


@dataclass(frozen=True)
class CorpusFacts:
    utterances: int
    phones: int
    words: WordCounts | None  # of the reference
    translation: WordCounts | None
    floor: dict[str, float]  # the scores of cutting at pauses alone
    underlying: dict[str, int]  # in the reference: "underlying_type", "deleted_t", ...


@dataclass(frozen=True)
class RankedType:
    form: str
    translation: str
    ane: float
    reference: str | None  # its spelling, or "yes"; "no" if it is no word; None if nobody knows


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    phones: list[str]
    words: tuple[str, ...]
    matrix: NDArray[np.float32]  # [phones, words + 1]
    ends: NDArray[np.bool_]  # [phones]
    ane: float


@dataclass(frozen=True)
class AlignmentAnalysis:
    retrieval: dict[str, list[Counts]]  # "pair" and "type" ANE: the types kept at each threshold
    surest: list[RankedType]
    least_sure: list[RankedType]
    heatmaps: list[Heatmap]


def corpus_facts(dataset: Dataset) -> CorpusFacts:
    corpus, reference = dataset.corpus, dataset.reference

    def counted(words: Sequence[str], symbols: int) -> WordCounts | None:
        if not words:
            return None
        tokens = len(words)
        return WordCounts(len(set(words)), tokens, symbols / tokens, tokens / len(corpus))

    underlying = {}
    if reference is not None and reference.ends is not None and reference.underlying is not None:
        gold = Segmentation(reference.ends, underlying=reference.underlying)
        counts = underlying_counts(corpus, gold, gold)
        underlying = {name: count.reference for name, count in counts.items()}
    translation = list(chain.from_iterable(corpus.translations))
    return CorpusFacts(
        utterances=len(corpus),
        phones=len(corpus.phones),
        words=counted(_timed_words(dataset) or _reference_forms(dataset), len(corpus.phones)),
        translation=counted(translation, sum(map(len, translation))),
        floor=score(dataset, Segmentation(corpus.hints == BOUNDARY)),
        underlying=underlying,
    )


def analyse(dataset: Dataset, segmentation: Segmentation) -> AlignmentAnalysis | None:
    corpus = dataset.corpus
    if segmentation.alignments is None or not corpus.has_translations:
        return None
    # A type is as sure as its surest pair. Among equals, the order of the text is kept.
    surest: dict[str, tuple[str, float]] = {}
    for (form, word), ane in sorted(pair_ane(corpus, segmentation).items(), key=lambda i: i[1]):
        surest.setdefault(form, (word, ane))
    forms, labels = _reference_forms(dataset), _timed_words(dataset)
    gold = (
        dict(zip(forms, labels if len(labels) == len(forms) else forms, strict=True))
        if forms
        else {}
    )

    def ranked(form: str) -> RankedType:
        spelling = "yes" if gold.get(form) == form else gold.get(form, "no")
        return RankedType(form, *surest[form], spelling if gold else None)

    retrieval = {}
    if gold and not corpus.known.any():  # words that the user gave were not retrieved
        retrieval["pair"] = _retrieval({form: ane for form, (_, ane) in surest.items()}, gold)
        retrieval["type"] = _retrieval(type_ane(corpus, segmentation), gold)
    order = list(surest)
    return AlignmentAnalysis(
        retrieval,
        [ranked(form) for form in order[:RANKED_TYPES]],
        [ranked(form) for form in order[RANKED_TYPES:][::-1][:RANKED_TYPES]],
        _heatmaps(dataset, segmentation),
    )


def _reference_forms(dataset: Dataset) -> list[str]:
    ends = dataset.reference.ends if dataset.reference else None
    return [] if ends is None else dataset.corpus.forms(ends)


def _timed_words(dataset: Dataset) -> list[str]:
    timed = dataset.reference.timed if dataset.reference else None
    return [label for label in timed.labels if label] if timed else []


def _retrieval(anes: Mapping[str, float], gold: Mapping[str, str]) -> list[Counts]:
    kept = ({form for form, ane in anes.items() if ane <= limit} for limit in THRESHOLDS)
    return [Counts.of_sets(forms, gold.keys()) for forms in kept]


def _heatmaps(dataset: Dataset, segmentation: Segmentation) -> list[Heatmap]:
    """Among utterances of a legible size: one that every model shows, the surest, the least."""
    corpus, alignments = dataset.corpus, segmentation.alignments
    assert alignments is not None
    words = alignments.columns - 1
    misfit = abs(corpus.lengths - LEGIBLE_PHONES) + 2 * abs(words - LEGIBLE_WORDS)
    fitting = np.flatnonzero((words > 0) & (corpus.lengths <= 4 * LEGIBLE_PHONES))
    legible = fitting[np.argsort(misfit[fitting], kind="stable")[: max(len(fitting) // 10, 3)]]
    if not len(legible):
        return []
    anes = sentence_ane(alignments)
    chosen = {
        "the same for all": legible[0],
        "sharpest": legible[anes[legible].argmin()],
        "most diffuse": legible[anes[legible].argmax()],
    }
    heatmaps = []
    for title, utterance in chosen.items():
        span = slice(*corpus.offsets[utterance : utterance + 2])
        phones = [corpus.inventory[phone] for phone in corpus.phones[span]]
        # Copies, since a view would keep all the matrices alive.
        matrix, ends = alignments.matrix(utterance).copy(), segmentation.ends[span].copy()
        source = corpus.translations[utterance]
        heatmaps.append(Heatmap(title, phones, source, matrix, ends, float(anes[utterance])))
    return heatmaps
