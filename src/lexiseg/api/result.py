"""What `segment`, `load` and `apply` return."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lexiseg import exports, pipeline
from lexiseg.api.display import headline, result_html
from lexiseg.api.inputs import Input, Place, Source, as_path, check_options, read, read_guidance
from lexiseg.errors import LexisegError
from lexiseg.runs.folder import check_output, read_run
from lexiseg.runs.run import Run
from lexiseg.scoring.lexicon import Entry
from lexiseg.segmentation import Job

MAX_SEED = 2**32 - 1


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A segmented text and the model that segmented it. Iterating gives `segmented`."""

    run: Run

    @cached_property
    def words(self) -> list[list[str]]:
        """The words of each utterance. A blank string in a list keeps its place, with no words."""
        dataset, rows = self.run.dataset, self.run.by_utterance(self.run.forms)
        if not isinstance(dataset, Input) or dataset.strings is None:
            return rows
        by_id = {utterance.id: row for utterance, row in zip(dataset.utterances, rows, strict=True)}
        return [by_id.get(str(number), []) for number in range(1, dataset.strings + 1)]

    @cached_property
    def segmented(self) -> list[str]:
        """Each utterance, with one space between its words."""
        return [" ".join(row) for row in self.words]

    @property
    def lexicon(self) -> list[Entry]:
        """The word types, most trustworthy first."""
        return self.run.lexicon

    @property
    def metrics(self) -> dict[str, float]:
        """Scores against the input's own word boundaries, where it had any."""
        return self.run.metrics

    def save(self, folder: Place, overwrite: bool = False) -> Path:
        """Write a run folder, with its report."""
        path = as_path(folder)
        check_output(path, overwrite, self.run.inputs)
        pipeline.save(self.run, path, overwrite)
        return path

    def apply(
        self,
        source: Source,
        translations: Iterable[str | None] | None = None,
        *,
        seed: int = 0,
        known: Source | None = None,
        progress: Callable[[str, int, int], None] | None = None,
        **options: Any,
    ) -> Result:
        """Segment new text without training again. It is read as the training text was."""
        conventions = self.run.dataset.reading.conventions
        dataset = read(source, translations, conventions=conventions, **options)
        guidance = read_guidance(dataset, known, None)
        return Result(pipeline.apply(self.run, dataset, job_for(seed, progress), guidance))

    def export(self, to: str, path: Place, overwrite: bool = False, **options: Any) -> list[Path]:
        """Write `eaf`, `textgrid`, `flextext`, `lift`, `zrc` or `xlsx`, and list the files."""
        check_options(options, exports.ExportOptions, "exports")
        chosen = exports.ExportOptions(**options)
        return exports.export(self.run, to, as_path(path), chosen, overwrite)

    def __len__(self) -> int:
        return len(self.segmented)

    def __iter__(self) -> Iterator[str]:
        return iter(self.segmented)

    def __getitem__(self, index: int) -> str:
        return self.segmented[index]

    def __repr__(self) -> str:
        return f"<lexiseg result: {headline(self.run)}>"

    def _repr_html_(self) -> str:
        return result_html(self.run)


def as_run(result: Result | Place) -> Run:
    return result.run if isinstance(result, Result) else read_run(as_path(result))


def job_for(seed: int, progress: Callable[[str, int, int], None] | None) -> Job:
    if not isinstance(seed, int | np.integer) or not 0 <= seed <= MAX_SEED:
        raise LexisegError(f"The seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return Job(int(seed)) if progress is None else Job(int(seed), progress)
