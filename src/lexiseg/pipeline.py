"""The one road from a dataset to a run folder: segment, score where there is a reference, save."""

from __future__ import annotations

import platform
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexiseg import __version__, segmenters
from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError
from lexiseg.formats.files import read_bytes
from lexiseg.formats.registry import identify
from lexiseg.guidance import Guidance, guide
from lexiseg.runs.folder import write_run
from lexiseg.runs.run import FORMAT_VERSION, Run, corpus_digest, reference_digest
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Job, Segmentation, Segmenter

CONDITIONS = ("bilingual", "monolingual")
_ANNOTATED_IN_PLACE = ("elan", "textgrid")
_LIBRARIES = ("numpy", "scipy", "numba", "torch", "pytorch_lightning")
_QUIET = Job()


def train(
    dataset: Dataset,
    settings: Mapping[str, Any],
    job: Job = _QUIET,
    *,
    condition: str = "bilingual",
    config: Mapping[str, Any] | None = None,
    guidance: Guidance | None = None,
) -> Run:
    """Fit the model that `settings` describe. `config` is recorded with the run."""
    segmenter = segmenters.create(settings)
    arch = {key: value for key, value in settings.items() if key != "_target_"}
    config = {**(config or {}), "arch": arch, "condition": condition}
    if (
        segmenter.needs_translations
        and not in_condition(dataset, condition).corpus.has_translations
    ):
        raise LexisegError(
            f"The model '{arch['name']}' needs translations, and {dataset.name} has none."
        )
    run = _segment(segmenter.fit, dataset, job, config, guidance)
    return replace(run, model=segmenter.state())


def apply(run: Run, dataset: Dataset, job: Job = _QUIET, guidance: Guidance | None = None) -> Run:
    """Segment new text with the model of `run`, which learns nothing from it."""
    trained = run.dataset.corpus
    corpus = dataset.corpus.with_inventory(trained.inventory)
    dataset = replace(dataset, corpus=replace(corpus, word_list=trained.word_list))
    origin = {key: run.config[key] for key in ("corpus", "corpus_digest", "seed")}
    config = {key: run.config[key] for key in ("arch", "condition")}
    config["trained_on"] = run.config.get("trained_on", origin)
    return replace(_segment(restore(run).apply, dataset, job, config, guidance), model=run.model)


def save(run: Run, folder: Path, overwrite: bool = False) -> None:
    from lexiseg.report import render

    write_run(run, folder, render(run), overwrite)


def restore(run: Run) -> Segmenter:
    """The run's model. Its name alone decides what is imported."""
    stored = run.config["arch"]
    segmenter = segmenters.create(_over_defaults(stored, segmenters.settings_for(stored["name"])))
    segmenter.restore(run.model)
    return segmenter


def in_condition(dataset: Dataset, condition: str) -> Dataset:
    """The monolingual condition is a topline: the gold words stand in for the translation."""
    if condition not in CONDITIONS:
        raise LexisegError(f"There is no condition '{condition}'. Use {' or '.join(CONDITIONS)}.")
    if condition == "bilingual":
        return dataset
    corpus, reference = dataset.corpus, dataset.reference
    if reference is not None and reference.timed is not None:
        owners, words = reference.timed.utterance, list(reference.timed.labels)
    elif reference is not None and reference.ends is not None:
        owners = corpus.utterance_of(reference.ends.nonzero()[0])
        words = corpus.forms(reference.ends)
    else:
        raise LexisegError(f"The monolingual condition needs gold words; {dataset.name} has none.")
    sources: list[list[str]] = [[] for _ in dataset.utterances]
    for owner, word in zip(owners.tolist(), words, strict=True):
        if word:
            sources[owner].append(word)
    pairs = zip(dataset.utterances, sources, strict=True)
    return replace(
        dataset,
        corpus=replace(corpus, translations=tuple(map(tuple, sources))),
        utterances=tuple(replace(old, translation=" ".join(source)) for old, source in pairs),
        reference=replace(reference, links=None),  # they pointed into the real translation
    )


def _segment(
    segment: Callable[[Corpus, Job], Segmentation],
    dataset: Dataset,
    job: Job,
    config: dict[str, Any],
    guidance: Guidance | None,
) -> Run:
    """A run that still lacks its model."""
    guidance = guidance or Guidance()
    sources = _copy_sources(dataset)  # now: the user may go on editing them during training
    digests = {"corpus_digest": corpus_digest(dataset.corpus)}
    if dataset.reference:
        digests["reference_digest"] = reference_digest(dataset.reference)
    dataset = in_condition(dataset, config["condition"])
    seen = guide(dataset.corpus, guidance)
    corpus = seen.part(0, len(dataset.corpus))  # without the known sentences from elsewhere
    dataset = replace(dataset, corpus=corpus)

    def of_input(found: Segmentation) -> Segmentation:
        return found.part(seen, 0, len(corpus))

    if observe := job.observer:
        job = replace(job, observer=lambda step, own, found: observe(step, own, of_input(found)))

    started = time.perf_counter()
    segmentation = of_input(segment(seen, job))
    seconds = time.perf_counter() - started

    figures = {**segmentation.diagnostics, **score(dataset, segmentation), "seconds": seconds}
    config = {"format_version": FORMAT_VERSION, "corpus": {"name": dataset.name}, **config}
    config |= {"seed": job.seed, **digests, "versions": _versions()}
    if guidance.known is not None or guidance.word_list is not None:
        config["guidance"] = _account_of(guidance, seen, corpus)
    metrics = {name: float(value) for name, value in figures.items()}
    return Run(dataset, segmentation, config, metrics, {}, sources)


def _account_of(guidance: Guidance, seen: Corpus, corpus: Corpus) -> dict[str, Any]:
    """What became of the guidance. The model saw `seen`, and `corpus` is the input within it."""
    account: dict[str, Any] = {"digest": corpus_digest(seen)}
    if guidance.known is not None:
        account["known_in_input"] = int(corpus.known.sum())
        account["known_elsewhere"] = len(seen) - len(corpus)
    if guidance.word_list is not None:
        account["listed_words"] = len(seen.word_list)
        account["unusable_words"] = len(set(guidance.word_list)) - len(seen.word_list)
    return account


def _copy_sources(dataset: Dataset) -> dict[str, bytes]:
    sources = dict.fromkeys(u.source for u in dataset.utterances if u.source and u.anchor)
    wanted = (source for source in sources if identify(Path(source), None) in _ANNOTATED_IN_PLACE)
    return {source: read_bytes(Path(source)) for source in wanted}


def _over_defaults(stored: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """Settings that were added since the run was saved keep their defaults."""
    settings = dict(defaults)
    for key in stored.keys() & defaults.keys() - {"_target_"}:
        is_group = isinstance(stored[key], dict) and isinstance(defaults[key], dict)
        settings[key] = defaults[key] | stored[key] if is_group else stored[key]
    return settings


def _versions() -> dict[str, str]:
    loaded = {
        name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules
    }
    return {"lexiseg": __version__, "python": platform.python_version(), **loaded}
