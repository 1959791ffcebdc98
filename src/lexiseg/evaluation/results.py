"""One row of results for each group of runs. Only one group's matrices are ever in memory."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from lexiseg.errors import LexisegError
from lexiseg.evaluation.analysis import AlignmentAnalysis, CorpusFacts, analyse, corpus_facts
from lexiseg.evaluation.groups import Group, Problem, Settings, find_groups
from lexiseg.evaluation.labels import brief_differences, defaults_for, differences, file_names
from lexiseg.runs.folder import read_run
from lexiseg.runs.run import Run
from lexiseg.scoring.alignment import average_segmentations
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Segmentation

OWN_FILES = "file"  # the corpus that `corpus.path` names
_SAME_FACTS = ("corpus_digest", "reference_digest", "condition", "guidance.digest")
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
    differences: str = ""  # both of these in full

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
    results = [result for group in groups if (result := _summarise(group, facts, problems))]
    return labelled(results), sorted(problems, key=lambda problem: problem.folder)


def _summarise(
    group: Group, facts: dict[Hashable, CorpusFacts], problems: list[Problem]
) -> Result | None:
    """`facts` keeps what is the same for all groups on one corpus."""
    dataset = None
    segmentations: dict[int, Segmentation] = {}
    metrics: dict[int, dict[str, float]] = {}
    for seed, folder in group.runs:
        if seed in metrics:
            cause = "A newer run has the same settings and seed, and is counted instead."
            problems.append(Problem(folder, "repeated", cause))
            continue
        try:
            run = read_run(folder)
            _check(run)
        except LexisegError as error:
            problems.append(Problem(folder, "damaged", str(error)))
        else:
            dataset, segmentations[seed], metrics[seed] = run.dataset, run.segmentation, run.metrics
    if dataset is None:
        return None
    seeds = sorted(metrics)
    mean = average_segmentations(dataset.corpus, [segmentations[seed] for seed in seeds])
    key = tuple(map(group.settings.get, _SAME_FACTS))
    if key not in facts:
        facts[key] = corpus_facts(dataset)
    single = {seed: metrics[seed] for seed in seeds}
    return Result(group.settings, single, score(dataset, mean), facts[key], analyse(dataset, mean))


def _check(run: Run) -> None:
    """Catch files that open but do not belong together, before they spoil their group."""
    phones, alignments = len(run.dataset.corpus.phones), run.segmentation.alignments
    if len(run.segmentation.ends) != phones or (alignments and alignments.rows.sum() != phones):
        raise LexisegError("Its segmentation does not fit its corpus.")
    if not all(isinstance(value, int | float) for value in run.metrics.values()):
        raise LexisegError("Its metrics are not all numbers.")


def labelled(results: list[Result]) -> list[Result]:
    """In order, each saying how it differs from others that go by the same names."""
    by_corpus = []
    for name, family in grouped(results, lambda result: result.corpus_name).items():
        parts = [_corpus_settings(result.settings) for result in family]
        variants = brief_differences(parts, defaults_for(family[0].settings))
        for result, variant, full in zip(family, variants, differences(parts), strict=True):
            if name == OWN_FILES and "path=" not in full:
                path = f"path={file_names(result.settings)}"
                variant, full = f"{path} {variant}".strip(), f"{path} {full}"
            by_corpus.append(replace(result, corpus_variant=variant, differences=full))
    by_model = []
    for family in grouped(by_corpus, lambda r: (r.corpus, r.condition, r.arch)).values():
        parts = [result.settings for result in family]
        variants = brief_differences(parts, defaults_for(parts[0]))
        for result, variant, full in zip(family, variants, differences(parts), strict=True):
            both = f"{result.differences.strip()} {full}".strip()
            by_model.append(replace(result, model_variant=variant, differences=both))
    return sorted(by_model, key=lambda r: (r.corpus, r.condition, r.arch, r.model_variant))


def _corpus_settings(settings: Settings) -> Settings:
    prefixes = ("corpus.", "corpus_digest", "reference_digest")
    return {key: value for key, value in settings.items() if key.startswith(prefixes)}
