"""Watches a model train and scores what it has found so far. Nothing goes back to the model."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from lexiseg.dataset import Dataset
from lexiseg.segmentation import Segmentation

Point = dict[str, float]
Scorer = Callable[[Dataset, Segmentation], Mapping[str, float]]


class Curves:
    """A `Job.observer`. The points are kept in `file`, so those of a killed job are not lost."""

    def __init__(
        self, dataset: Dataset, scorer: Scorer, file: Path, listener: Callable[[Point], None]
    ) -> None:
        self.dataset, self.scorer, self.file, self.listener = dataset, scorer, file, listener
        self.points: list[Point] = []
        with suppress(OSError, ValueError):
            self.points = json.loads(file.read_bytes())

    def __call__(self, step: int, figures: Mapping[str, float], found: Segmentation) -> None:
        scores = self.scorer(self.dataset, found)
        values = {**figures, **{name: scores[name] for name in scores if name.endswith("fscore")}}
        point = {"step": int(step), **{name: float(value) for name, value in values.items()}}
        # A resumed job goes back to its checkpoint, and takes the steps after it again.
        self.points = [*(earlier for earlier in self.points if earlier["step"] < step), point]
        partial = self.file.with_suffix(".part")
        partial.write_text(json.dumps(self.points), "utf-8")
        partial.replace(self.file)
        self.listener(point)

    def table(self) -> list[dict[str, float | str]]:
        columns = dict.fromkeys(name for point in self.points for name in point)
        return [{name: point.get(name, "") for name in columns} for point in self.points]
