"""One row of results for each group of runs. Only one group's matrices are ever in memory."""

from __future__ import annotations

import hashlib
import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError
from lexiseg.evaluation.analysis import AlignmentAnalysis, CorpusFacts, analyse, corpus_facts
from lexiseg.evaluation.groups import Group, Problem, Settings, differences, file_names, find_groups
from lexiseg.runs.folder import read_run
from lexiseg.scoring.alignment import average_segmentations
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Segmentation

OWN_FILES = "file"  # the corpus that `corpus.path` names
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Result:
    settings: Settings
    seeds: dict[int, dict[str, float]]  # each run's own metrics
    metrics: dict[str, float]  # of the segmentation averaged over seeds
    facts: CorpusFacts
    analysis: AlignmentAnalysis | None
    corpus_variant: str = ""  # how it differs from other corpora of its name
    model_variant: str = ""  # how it differs from other rows of its corpus, condition and arch

    @property
    def corpus_name(self) -> str:
        return str(self.settings["corpus.name"])

    @property
    def condition(self) -> str:
        return str(self.settings["condition"])

    @property
    def arch(self) -> str:
        return str(self.settings["arch.name"])

    @property
    def corpus(self) -> str:
        return f"{self.corpus_name} {self.corpus_variant}".rstrip()

    @property
    def model(self) -> str:
        return f"{self.arch} {self.model_variant}".rstrip()

    @property
    def merit(self) -> float:
        """Token F or, for units that have no word boundaries of their own, boundary F."""
        return self.metrics.get("token_fscore", self.metrics.get("boundary_zrc_fscore", 0.0))

    def values(self, metric: str) -> list[float]:
        return [metrics[metric] for metrics in self.seeds.values() if metric in metrics]

    def mean(self, metric: str) -> float | None:
        return statistics.fmean(values) if (values := self.values(metric)) else None

    def deviation(self, metric: str) -> float | None:
        """The sample standard deviation over single seeds."""
        return statistics.stdev(values) if len(values := self.values(metric)) > 1 else None


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def gather(root: Path) -> tuple[list[Result], list[Problem]]:
    problems: list[Problem] = []
    facts: dict[Hashable, CorpusFacts] = {}
    groups = find_groups(root, problems)
    results = [result for group in groups for result in _summarise(group, facts, problems)]
    return labelled(results), sorted(problems, key=lambda problem: problem.folder)


def _summarise(
    group: Group, facts: dict[Hashable, CorpusFacts], problems: list[Problem]
) -> list[Result]:
    # The corpus digest covers what models see. A reference corrected between runs is told here.
    datasets: dict[str, Dataset] = {}
    runs: dict[str, dict[int, tuple[Segmentation, dict[str, float]]]] = defaultdict(dict)
    for folder in group.folders:
        try:
            run = read_run(folder)
            _check(run.dataset, run.segmentation, run.metrics)
        except LexisegError as error:
            problems.append(Problem(folder, "damaged", str(error)))
            continue
        reference, seed = _reference_digest(run.dataset), run.config["seed"]
        datasets.setdefault(reference, run.dataset)
        if seed in runs[reference]:
            cause = "A newer run has the same settings and seed, and is counted instead."
            problems.append(Problem(folder, "repeated", cause))
        else:
            runs[reference][seed] = run.segmentation, run.metrics

    results = []
    for reference, dataset in datasets.items():
        settings = group.settings | {"reference_digest": reference}
        seeds = sorted(runs[reference].items())
        mean = average_segmentations(dataset.corpus, [found for _, (found, _) in seeds])
        key = reference, *map(settings.get, ("corpus_digest", "condition", "guidance.digest"))
        if key not in facts:
            facts[key] = corpus_facts(dataset)
        single = {seed: metrics for seed, (_, metrics) in seeds}
        results.append(
            Result(settings, single, score(dataset, mean), facts[key], analyse(dataset, mean))
        )
    return results


def _check(dataset: Dataset, segmentation: Segmentation, metrics: dict[str, float]) -> None:
    """Catch files that open but do not belong together, before they spoil their group."""
    phones, alignments = len(dataset.corpus.phones), segmentation.alignments
    if len(segmentation.ends) != phones or (alignments and alignments.rows.sum() != phones):
        raise LexisegError("Its segmentation does not fit its corpus.")
    if not all(isinstance(value, int | float) for value in metrics.values()):
        raise LexisegError("Its metrics are not all numbers.")


def _reference_digest(dataset: Dataset) -> str:
    reference, digest = dataset.reference, hashlib.sha256()
    if reference is not None and reference.ends is not None:
        digest.update(reference.ends.tobytes())
    if reference is not None and reference.timed is not None:
        digest.update(reference.timed.times.tobytes())
    return digest.hexdigest()[:8]


def labelled(results: list[Result]) -> list[Result]:
    """In order, each saying how it differs from others that go by the same names."""
    by_corpus = []
    for name, family in grouped(results, lambda result: result.corpus_name).items():
        variants = differences([_corpus_settings(result.settings) for result in family])
        for result, variant in zip(family, variants, strict=True):
            if name == OWN_FILES and "path=" not in variant:
                variant = f"path={file_names(result.settings.get('corpus.path'))} {variant}".strip()
            by_corpus.append(replace(result, corpus_variant=variant))
    by_model = [
        replace(result, model_variant=variant)
        for family in grouped(by_corpus, lambda r: (r.corpus, r.condition, r.arch)).values()
        for result, variant in zip(family, differences([r.settings for r in family]), strict=True)
    ]
    return sorted(by_model, key=lambda r: (r.corpus, r.condition, r.arch, r.model_variant))


def _corpus_settings(settings: Settings) -> Settings:
    prefixes = ("corpus.", "corpus_digest", "reference_digest")
    return {key: value for key, value in settings.items() if key.startswith(prefixes)}
