"""What a job is: the settings that decide its result, and the folder that they name."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lexiseg.dataset import Dataset
from lexiseg.pipeline import CONDITIONS
from lexiseg.runs.run import corpus_digest, plain_digest, reference_digest
from lexiseg.segmenters.settings import check_choice, check_count

MOST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Plan:
    arch: dict[str, Any]
    corpus: dict[str, Any]
    condition: str
    seed: int
    output_dir: Path
    digests: dict[str, str] = field(default_factory=dict)  # of the data, once it has been read

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Plan:
        arch, corpus = dict(settings["arch"]), dict(settings["corpus"])
        if "trainer" in arch:  # the neural models
            arch["trainer"] = settings["trainer"] | arch["trainer"]
        if path := corpus.get("path"):
            corpus["path"] = (
                list(map(_absolute, path)) if isinstance(path, list) else _absolute(path)
            )
        condition = check_choice("condition", settings["condition"], CONDITIONS)
        seed = check_count("seed", settings["seed"], 0, MOST_SEED)
        return cls(arch, corpus, condition, seed, Path(settings["output_dir"]))

    def with_data(self, dataset: Dataset) -> Plan:
        """An edit to the text, or to its gold words alone, makes another run."""
        digests = {"corpus_digest": corpus_digest(dataset.corpus)}
        if dataset.reference is not None:
            digests["reference_digest"] = reference_digest(dataset.reference)
        return replace(self, digests=digests)

    @property
    def name(self) -> str:
        return f"{self.corpus['name']} {self.condition} {self.arch['name']} seed {self.seed}"

    @property
    def folder(self) -> Path:
        """Seeds of the same settings stand side by side; any other difference is in the hash."""
        settings = [_recorded(self.arch), _recorded(self.corpus), self.digests]
        variant = f"{self.arch['name']}-{plain_digest(settings)[:10]}"
        place: Path = self.output_dir / self.corpus["name"] / self.condition
        return place / variant / f"seed-{self.seed}"

    @property
    def record(self) -> dict[str, Any]:
        """The settings, under their names in a run's `config.yaml`."""
        corpus = recorded_corpus(self.corpus)
        settings = {"arch": _recorded(self.arch), "corpus": corpus, "condition": self.condition}
        return {**settings, "seed": self.seed, **self.digests}


def recorded_corpus(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in _recorded(settings).items() if value is not None}


def _recorded(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key != "_target_"}


def _absolute(path: object) -> str:
    return str(Path(str(path)).expanduser().absolute())
