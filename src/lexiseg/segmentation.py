"""What a segmenter returns, and the one interface that every model has."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus

Arrays = dict[str, NDArray[Any]]
Table = Sequence[Mapping[str, str | float]]


@dataclass(frozen=True, eq=False)
class Alignments:
    """One soft alignment matrix per utterance, flattened row by row.

    A row is a phone and sums to 1. The columns are the translation's words and then one more,
    the end of the sentence, which stands for "no word".
    """

    values: NDArray[np.float32]
    rows: NDArray[np.int64]  # [U]
    columns: NDArray[np.int64]  # [U]

    @classmethod
    def from_matrices(cls, matrices: Sequence[NDArray[Any]]) -> Alignments:
        rows, columns = np.array([matrix.shape for matrix in matrices], np.int64).T
        values = np.concatenate([matrix.ravel() for matrix in matrices], dtype=np.float32)
        return cls(values, rows, columns)

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """[U + 1] where each matrix starts in `values`."""
        return np.concatenate(([0], np.cumsum(self.rows * self.columns)))

    def matrix(self, utterance: int) -> NDArray[np.float32]:
        start, stop = self.offsets[utterance : utterance + 2]
        return self.values[start:stop].reshape(self.rows[utterance], self.columns[utterance])


@dataclass(frozen=True, eq=False)
class Segmentation:
    """T words over a corpus of N phones. A model fills in what it knows."""

    ends: NDArray[np.bool_]  # [N]; a word ends after this phone; obeys the corpus's hints
    end_probability: NDArray[np.float32] | None = None  # [N]; if given, seeds average this
    confidence: NDArray[np.float32] | None = None  # [T]; that both ends of the token are right
    type_confidence: NDArray[np.float32] | None = None  # [T]; that the token's form is a word
    underlying: tuple[tuple[str, ...], ...] | None = None  # [T] phones
    aligned: NDArray[np.int32] | None = None  # [T] column of the alignment; the last is "no word"
    alignments: Alignments | None = None
    diagnostics: Mapping[str, float] = field(default_factory=dict)  # join the run's metrics
    tables: Mapping[str, Table] = field(default_factory=dict)  # each is saved as NAME.tsv

    def part(self, corpus: Corpus, first: int, stop: int) -> Segmentation:
        """What covers `corpus.part(first, stop)`, where this covers all of `corpus`."""
        phones = slice(corpus.offsets[first], corpus.offsets[stop])
        tokens = slice(self.ends[: phones.start].sum(), self.ends[: phones.stop].sum())
        spans = dict.fromkeys(("ends", "end_probability"), phones)
        spans |= dict.fromkeys(("confidence", "type_confidence", "underlying", "aligned"), tokens)
        parts = {
            name: values[span]
            for name, span in spans.items()
            if (values := getattr(self, name)) is not None
        }
        if (whole := self.alignments) is not None:
            values = whole.values[whole.offsets[first] : whole.offsets[stop]]
            parts["alignments"] = Alignments(
                values, whole.rows[first:stop], whole.columns[first:stop]
            )
        return replace(self, **parts)


def _ignore(*_: object) -> None:
    """The default for hooks that nobody listens to."""


@dataclass(frozen=True)
class Job:
    """The surroundings of one training run."""

    seed: int = 0
    progress: Callable[[str, int, int], None] = _ignore  # stage, steps done, steps in all
    # Gets the step, the model's own figures and its segmentation so far. It returns nothing,
    # so whoever holds the reference can draw curves of F but cannot steer the model.
    observer: Callable[[int, Mapping[str, float], Segmentation], None] | None = None
    checkpoints: Path | None = None  # outlives a killed job, for models that can resume


class Segmenter(ABC):
    """A model. Its constructor takes the plain settings of its file in `conf/arch`."""

    needs_translations: ClassVar[bool] = False

    @abstractmethod
    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        """Learn from `corpus`, and segment it."""

    @abstractmethod
    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        """Segment new text. Ids are those of training; higher ids are unseen phones."""

    @abstractmethod
    def state(self) -> Arrays:
        """All that `apply` needs beyond the settings, as numeric or string arrays."""

    @abstractmethod
    def restore(self, state: Arrays) -> None:
        """Take back what `state` gave."""
