"""From soft alignments to words, for one run or for the average of several."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus, token_spans
from lexiseg.segmentation import Alignments, Segmentation


def segment_alignments(
    corpus: Corpus, alignments: Alignments, ends: NDArray[np.bool_] | None = None
) -> Segmentation:
    """Cut where the best column changes (or at `ends`), and align each word to a column."""
    if ends is None:
        best = _best_columns(corpus, alignments, np.ones(len(corpus.phones), np.bool_))
        ends = np.append(best[1:] != best[:-1], True)
    ends = corpus.obey_hints(ends)
    return Segmentation(
        ends, aligned=_best_columns(corpus, alignments, ends), alignments=alignments
    )


def _best_columns(
    corpus: Corpus, alignments: Alignments, ends: NDArray[np.bool_]
) -> NDArray[np.int32]:
    """[T] the column with the most weight over each word's phones."""
    starts, stops = token_spans(ends)
    widths = np.repeat(alignments.columns, alignments.rows)
    row_starts = np.cumsum(widths) - widths
    best = np.zeros(len(starts), np.int32)
    # Matrices of one width stack, so a loop over widths replaces one over utterances.
    for width in np.unique(alignments.columns):
        rows = alignments.values[row_starts[widths == width][:, None] + np.arange(width)]
        words = widths[starts] == width
        lengths = (stops - starts)[words]
        if len(lengths) < len(rows):
            rows = np.add.reduceat(rows, np.cumsum(lengths) - lengths)
        best[words] = rows.argmax(axis=1)
    return best


def aligned_words(corpus: Corpus, segmentation: Segmentation) -> list[str]:
    """[T] the translation word of each token, or "" for none."""
    utterances = corpus.utterance_of(np.flatnonzero(segmentation.ends)).tolist()
    if segmentation.aligned is None:
        return [""] * len(utterances)
    translations = corpus.translations
    return [
        translations[utterance][column] if 0 <= column < len(translations[utterance]) else ""
        for utterance, column in zip(utterances, segmentation.aligned.tolist(), strict=True)
    ]


def average_segmentations(corpus: Corpus, runs: Sequence[Segmentation]) -> Segmentation:
    """One segmentation from several seeds.

    It cuts by the mean probability of a word end where the model gives one, else by the mean
    alignment matrices, else by the seeds' majority.
    """
    if len(runs) == 1:
        return runs[0]
    matrices = [run.alignments for run in runs if run.alignments is not None]
    ends = None
    if runs[0].end_probability is not None or not matrices:
        votes = [run.ends if run.end_probability is None else run.end_probability for run in runs]
        ends = corpus.obey_hints(sum(vote / len(runs) for vote in votes) > 0.5)  # type: ignore[arg-type]
    if matrices:
        values = np.zeros_like(matrices[0].values)
        for alignments in matrices:
            values += alignments.values / len(matrices)
        mean = segment_alignments(corpus, replace(matrices[0], values=values), ends)
    else:
        assert ends is not None
        mean = Segmentation(ends)
    if runs[0].underlying is not None:
        mean = replace(mean, underlying=_vote_underlying(corpus, runs, mean.ends))
    return mean


def _vote_underlying(
    corpus: Corpus, runs: Sequence[Segmentation], ends: NDArray[np.bool_]
) -> tuple[tuple[str, ...], ...]:
    def spans(cuts: NDArray[np.bool_]) -> list[tuple[int, int]]:
        starts, stops = token_spans(cuts)
        return list(zip(starts.tolist(), stops.tolist(), strict=True))

    analyses = [dict(zip(spans(run.ends), run.underlying or (), strict=True)) for run in runs]
    forms = []
    for span in spans(ends):
        votes = Counter(analysis[span] for analysis in analyses if span in analysis)
        if votes:
            forms.append(votes.most_common(1)[0][0])
        else:
            forms.append(tuple(corpus.inventory[phone] for phone in corpus.phones[slice(*span)]))
    return tuple(forms)
