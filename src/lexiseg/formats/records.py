"""What each format's reader hands over: text as it was written, not yet cut into phones."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.errors import LexisegError


class UnreadableError(LexisegError):
    """A file that cannot be read. Among other files it is named, and the rest are read."""


class Span(NamedTuple):
    """A labelled stretch of a recording, in seconds."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, slots=True, eq=False)
class Timing:
    """The times of an utterance whose text is its P phones, separated by spaces."""

    phones: NDArray[np.float64]  # [P, 2]
    silences: list[Span]
    words: list[Span] | None  # the reference; "" is a silence


@dataclass(slots=True)
class Record:
    """One utterance."""

    id: str
    text: str
    translation: str = ""
    speaker: str = ""
    start: float | None = None
    end: float | None = None
    anchor: str = ""
    underlying: str = ""
    timing: Timing | None = None


@dataclass
class Document:
    """One file."""

    path: Path | None
    format: str
    records: list[Record] = field(default_factory=list)
    spaces: str | None = None  # what they separate, if the format says
    choices: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what else a user may want to know
    problems: list[str] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        """Whether it has no columns or tiers, so that its translations are in another file."""
        return self.format in ("plain text", "timed labels")

    def chose(self, what: str, name: str) -> None:
        """Such as "text from column" and "tx"."""
        self.choices.append((what, name))

    def report(self, line: int | None, problem: str) -> None:
        self.problems.append(f"{self.path}{f', line {line}' if line else ''}: {problem}")


def one_line(text: str) -> str:
    return " ".join(text.split())


def seconds(text: str | None, per_second: int = 1) -> float | None:
    """A time that a file may or may not give."""
    try:
        time = float((text or "").replace(",", ".")) / per_second
    except ValueError:
        return None
    return time if 0 <= time < float("inf") else None
