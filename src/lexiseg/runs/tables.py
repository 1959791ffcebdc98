"""The files of a run that people and scripts read: segmented text, tokens and lexicon."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.runs.run import Run
from lexiseg.scoring.alignment import aligned_words
from lexiseg.scoring.lexicon import token_confidence

Columns = Mapping[str, Sequence[Any]]


def write_tables(run: Run, folder: Path) -> None:
    _write_lines(folder / "segmented.txt", sentences(run, run.forms))
    if run.segmentation.underlying is not None:
        _write_lines(folder / "underlying.txt", sentences(run, _underlying_forms(run)))
    _write_columns(folder / "words.tsv", word_columns(run))
    _write_columns(folder / "lexicon.tsv", lexicon_columns(run))
    for name, rows in run.segmentation.tables.items():
        header = dict.fromkeys(column for row in rows for column in row)
        columns = {column: [row.get(column) for row in rows] for column in header}
        _write_columns(folder / f"{name}.tsv", columns)


def sentences(run: Run, words: list[str]) -> list[str]:
    return [" ".join(row) for row in run.by_utterance(words)]


def word_columns(run: Run) -> Columns:
    """A row per token. Offsets count phones from the start of the utterance."""
    dataset, segmentation = run.dataset, run.segmentation
    starts, stops = token_spans(segmentation.ends)
    owners = dataset.corpus.utterance_of(starts)
    origins = dataset.corpus.offsets[owners]
    blank = [None] * len(starts)
    times, confidence = dataset.times, token_confidence(dataset.corpus, segmentation)
    return {
        "utterance": [dataset.utterances[owner].id for owner in owners.tolist()],
        "start": (starts - origins).tolist(),
        "end": (stops - origins).tolist(),
        "form": run.forms,
        "underlying": _underlying_forms(run) or blank,
        "aligned": aligned_words(dataset.corpus, segmentation),
        "confidence": blank if confidence is None else _rounded(confidence),
        "start_time": blank if times is None else _rounded(times[starts, 0]),
        "end_time": blank if times is None else _rounded(times[stops - 1, 1]),
    }


def lexicon_columns(run: Run) -> Columns:
    """A row per type, most trustworthy first."""
    entries = run.lexicon
    return {
        "form": [entry.form for entry in entries],
        "count": [entry.count for entry in entries],
        "confidence": [entry.confidence and round(entry.confidence, 4) for entry in entries],
        "translations": ["; ".join(word for word, _ in entry.translations) for entry in entries],
    }


def _underlying_forms(run: Run) -> list[str]:
    return ["".join(phones) for phones in run.segmentation.underlying or ()]


def _rounded(values: NDArray[Any]) -> list[float]:
    return list(values.astype(float).round(4).tolist())


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def _write_columns(path: Path, columns: Columns) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values(), strict=True))
