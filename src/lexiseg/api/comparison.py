"""Scores for any tool's output."""

from __future__ import annotations

import os
from itertools import takewhile
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from lexiseg.api.inputs import Source, as_list, as_path, read, read_segmented, segmented_sentences
from lexiseg.api.result import Result
from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError
from lexiseg.formats.files import read_lines
from lexiseg.runs.folder import is_finished
from lexiseg.scoring.scores import flatten, segmentation_counts

_WORDSEG_ORDER = ("token", "type", "boundary_all", "boundary_noedge")
_LITERALLY = {"spaces": "pauses", "symbols": True}  # every sign counts, and every space is a cut
_QUOTED = 30  # characters on each side of a difference


def score(predicted: Result | Source, gold: Source, **options: Any) -> dict[str, float]:
    """Compare two segmentations of one text. `options` say how to read `gold`.

    The texts are compared as they stand. If they differ, they are read as `segment` reads them,
    so that output without the capitals and punctuation of `gold` can be scored too.
    """
    encoding = options.get("encoding")
    predicted, gold = _reusable(predicted, encoding), _reusable(gold, encoding)
    ours = _read(predicted, _LITERALLY | {"encoding": encoding})
    theirs = _read(gold, _LITERALLY | options)
    words, gold_words = _words(ours), _words(theirs)
    has_cuts = any(len(sentence) > 1 for sentence in gold_words)  # else another column may
    if _texts(words) != _texts(gold_words) or not has_cuts:
        theirs = _read(gold, {"spaces": "words"} | options)
        ours = read_segmented(predicted, theirs)
        words, gold_words = _words(ours), _words(theirs)
        _check_same_text(_texts(words), _texts(gold_words), theirs)
    # Scores depend on the cuts alone, so characters will do for phones.
    corpus = Corpus.from_phones(_texts(gold_words))
    counts = segmentation_counts(corpus, _ends(words), _ends(gold_words))
    return flatten({name: counts[name] for name in _WORDSEG_ORDER})


def _reusable(source: Result | Source, encoding: str | None) -> Dataset | Path | list[Any]:
    """In a form that can be read twice, as a pipe or a generator cannot."""
    if isinstance(source, Dataset):
        return source
    if not isinstance(source, str | os.PathLike):
        return as_list(source)
    path = as_path(source)
    if path.is_fifo():
        return read_lines(path, encoding)
    return path / "segmented.txt" if is_finished(path) else path


def _read(source: Source, options: dict[str, Any]) -> Dataset:
    return source if isinstance(source, Dataset) else read(source, **options)


def _words(dataset: Dataset) -> list[list[str]]:
    sentences = segmented_sentences(dataset)
    return [[normalize("NFD", "".join(word)) for word in sentence.words] for sentence in sentences]


def _texts(sentences: list[list[str]]) -> list[str]:
    return ["".join(words) for words in sentences]


def _ends(sentences: list[list[str]]) -> NDArray[np.bool_]:
    stops = np.cumsum([len(word) for words in sentences for word in words])
    ends = np.zeros(stops[-1], np.bool_)
    ends[stops - 1] = True
    return ends


def _check_same_text(ours: list[str], theirs: list[str], gold: Dataset) -> None:
    faults = []
    if len(ours) != len(theirs):
        faults.append(f"the prediction has {len(ours):,} utterances and the gold {len(theirs):,}")
    for text, gold_text, utterance in zip(ours, theirs, gold.utterances, strict=False):
        if text != gold_text:
            place = sum(takewhile(bool, map(str.__eq__, text, gold_text)))
            around = slice(max(place - _QUOTED, 0), place + _QUOTED)
            faults.append(
                f"utterance {utterance.id} reads '{text[around]}' in the prediction "
                f"but '{gold_text[around]}' in the gold"
            )
            break
    if faults:
        raise LexisegError(normalize("NFC", f"The texts differ: {'; '.join(faults)}."))
