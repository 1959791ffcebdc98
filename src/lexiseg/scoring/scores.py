"""The only precision, recall and F. Counts are pooled over the corpus."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus, token_spans
from lexiseg.dataset import Dataset, Intervals
from lexiseg.scoring.ane import corpus_ane
from lexiseg.segmentation import Segmentation

ZRC_TOLERANCE_MS = 30
_TICKS_PER_MS = 10  # times become integers, so that "less than 30 ms" does not hang on rounding


@dataclass(frozen=True)
class Counts:
    hits: int
    predicted: int
    reference: int
    found: int | None = None  # reference items that were hit, where matches are not one to one

    @classmethod
    def of_sets(cls, predicted: Set[Hashable], reference: Set[Hashable]) -> Counts:
        return cls(len(predicted & reference), len(predicted), len(reference))

    @classmethod
    def of_masks(cls, predicted: NDArray[np.bool_], reference: NDArray[np.bool_]) -> Counts:
        return cls(int((predicted & reference).sum()), int(predicted.sum()), int(reference.sum()))

    @property
    def precision(self) -> float:
        return self.hits / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        found = self.hits if self.found is None else self.found
        return found / self.reference if self.reference else 0.0

    @property
    def fscore(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def flatten(counts: Mapping[str, Counts]) -> dict[str, float]:
    measures = ("precision", "recall", "fscore")
    return {f"{name}_{m}": getattr(value, m) for name, value in counts.items() for m in measures}


def score(dataset: Dataset, segmentation: Segmentation) -> dict[str, float]:
    """Every score that applies. Utterances that the user segmented are left out."""
    corpus, reference = dataset.corpus, dataset.reference
    counts: dict[str, Counts] = {}
    if reference is not None and not corpus.known.all():
        if reference.ends is not None:
            counts |= segmentation_counts(corpus, segmentation.ends, reference.ends)
        if reference.timed is not None and dataset.times is not None:
            counts["boundary_zrc"] = zrc_counts(dataset, segmentation.ends)
        if reference.ends is not None and reference.underlying is not None:
            gold = Segmentation(reference.ends, underlying=reference.underlying)
            counts |= underlying_counts(corpus, segmentation, gold)
    scores = flatten(counts)
    if segmentation.alignments is not None:
        scores["ane"] = corpus_ane(segmentation.alignments)
    return scores


def correct_tokens(ends: NDArray[np.bool_], reference: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each word of `ends`, whether the reference has a word with the same two ends."""
    starts, stops = token_spans(ends)
    cut_before = np.concatenate(([True], reference))
    cuts = np.cumsum(cut_before)
    return cut_before[starts] & cut_before[stops] & (cuts[stops] - cuts[starts] == 1)


def segmentation_counts(
    corpus: Corpus, ends: NDArray[np.bool_], reference: NDArray[np.bool_]
) -> dict[str, Counts]:
    """Token, type and boundary counts, as wordseg defines them."""
    scored = np.repeat(~corpus.known, corpus.lengths)
    every = Counts.of_masks(ends & scored, reference & scored)
    utterances = int((~corpus.known).sum())

    def with_edges(extra: int) -> Counts:
        return Counts(every.hits + extra, every.predicted + extra, every.reference + extra)

    def types(cuts: NDArray[np.bool_]) -> set[str]:
        return set(np.array(corpus.forms(cuts), object)[scored[cuts]])

    hits = int((correct_tokens(ends, reference) & scored[ends]).sum())
    return {
        "token": Counts(hits, every.predicted, every.reference),
        "type": Counts.of_sets(types(ends), types(reference)),
        "boundary_noedge": with_edges(-utterances),
        "boundary_all": with_edges(utterances),
    }


def zrc_counts(dataset: Dataset, ends: NDArray[np.bool_]) -> Counts:
    """ZeroSpeech 2017 boundaries: the start and end times of words and of silences."""
    assert dataset.times is not None and dataset.reference and dataset.reference.timed
    corpus = dataset.corpus
    starts, stops = token_spans(ends)
    times = np.stack([dataset.times[starts, 0], dataset.times[stops - 1, 1]], axis=1)
    words = Intervals(corpus.utterance_of(starts), times, ())
    predicted = _instants(corpus, [words, dataset.silences] if dataset.silences else [words])
    reference = _instants(corpus, [dataset.reference.timed])
    return Counts(
        _count_near(predicted, reference),
        len(predicted),
        len(reference),
        _count_near(reference, predicted),
    )


def _instants(corpus: Corpus, groups: Iterable[Intervals]) -> NDArray[np.int64]:
    """The distinct times, sorted on one axis on which utterances lie far apart."""
    instants = []
    for group in groups:
        ticks = np.rint(group.times * 1000 * _TICKS_PER_MS).astype(np.int64)
        instants.append((ticks + (group.utterance[:, None] << 34))[~corpus.known[group.utterance]])
    return np.unique(np.concatenate(instants))


def _count_near(times: NDArray[np.int64], others: NDArray[np.int64]) -> int:
    tolerance = ZRC_TOLERANCE_MS * _TICKS_PER_MS
    first = np.searchsorted(others, times - tolerance, side="right")
    return int((np.searchsorted(others, times + tolerance) > first).sum())


def underlying_counts(
    corpus: Corpus, predicted: Segmentation, reference: Segmentation
) -> dict[str, Counts]:
    """Underlying types, and for each deleted phone the places where it is restored."""
    ours, theirs = (list(_analyses(corpus, side)) for side in (predicted, reference))
    counts = {
        "underlying_type": Counts.of_sets(
            {form for form, _, _ in ours}, {form for form, _, _ in theirs}
        )
    }
    for phone in sorted({phone for _, phone, _ in ours + theirs} - {""}):
        places = ({place for _, lost, place in side if lost == phone} for side in (ours, theirs))
        counts[f"deleted_{phone}"] = Counts.of_sets(*places)
    return counts


def _analyses(corpus: Corpus, segmentation: Segmentation) -> Iterator[tuple[str, str, int]]:
    """Per scored word: its underlying form, the phone lost at an edge (or "") and that place."""
    surfaces = corpus.forms(segmentation.ends)
    starts, stops = token_spans(segmentation.ends)
    known = corpus.known[corpus.utterance_of(starts)]
    underlying = segmentation.underlying or [(surface,) for surface in surfaces]
    rows = zip(surfaces, underlying, starts.tolist(), stops.tolist(), known.tolist(), strict=True)
    for surface, phones, start, stop, skipped in rows:
        if skipped:
            continue
        form = "".join(phones)
        if form == surface + phones[-1]:
            yield form, phones[-1].lower(), stop
        elif form == phones[0] + surface:
            yield form, phones[0].lower(), -1 - start
        else:
            yield form, "", 0
