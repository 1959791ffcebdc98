"""A corpus with all that segmenters must not see or do not need: reference, times, sources."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Utterance:
    """One utterance as its file has it."""

    id: str
    text: str = ""  # in the user's own spelling
    translation: str = ""
    speaker: str = ""
    start: float | None = None  # seconds
    end: float | None = None
    source: str = ""  # the file that it came from
    anchor: str = ""  # the format's own pointer into that file, for writing back


@dataclass(frozen=True, eq=False)
class Intervals:
    """K labelled stretches of time, ordered by utterance and then by time."""

    utterance: NDArray[np.int64]  # [K]
    times: NDArray[np.float64]  # [K, 2] start and end, in seconds
    labels: tuple[str, ...]  # [K]; "" is a silence


@dataclass(frozen=True, eq=False)
class Reference:
    """The gold standard, for scores alone. T counts the words that `ends` cuts out."""

    ends: NDArray[np.bool_] | None = None  # [N]; a word ends after this phone
    underlying: tuple[tuple[str, ...], ...] | None = None  # [T] phones
    links: tuple[tuple[int, ...], ...] | None = None  # [T] positions in the translation
    timed: Intervals | None = None  # words and silences


@dataclass(frozen=True)
class Reading:
    """How the input was read."""

    summary: str = ""  # a line or two, shown by every run
    details: tuple[str, ...] = ()  # tiers or columns chosen, what was dropped
    problems: tuple[str, ...] = ()  # malformed records, each with its file and line
    conventions: Mapping[str, Any] = field(default_factory=dict)  # to read more text the same way


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    corpus: Corpus
    utterances: tuple[Utterance, ...]  # [U]
    reference: Reference | None = None
    spans: NDArray[np.int32] | None = None  # [N, 2] each phone's characters in its `text`
    times: NDArray[np.float64] | None = None  # [N, 2] each phone's start and end, in seconds
    silences: Intervals | None = None  # taken out of the phones; boundaries in `corpus.hints`
    reading: Reading = field(default_factory=Reading)
