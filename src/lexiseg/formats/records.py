"""What each format's reader hands over: text as it was written, not yet cut into phones."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Span(NamedTuple):
    """A labelled stretch of a recording, in seconds."""

    start: float
    end: float
    label: str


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


@dataclass
class Document:
    """One file."""

    path: Path | None
    format: str
    records: list[Record] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)  # such as "text from column 'tx'"
    notes: list[str] = field(default_factory=list)  # what else a user may want to know
    problems: list[str] = field(default_factory=list)

    def report(self, line: int | None, problem: str) -> None:
        self.problems.append(f"{self.path}{f', line {line}' if line else ''}: {problem}")
