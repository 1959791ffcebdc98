"""lexiseg from Python or a notebook. The command line is built on these functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any

from lexiseg import pipeline, segmenters
from lexiseg.api.comparison import score
from lexiseg.api.inputs import Place, Source, read, read_guidance
from lexiseg.api.result import Result, as_run, job_for
from lexiseg.errors import LexisegError
from lexiseg.formats import ReadOptions

__all__ = ["Result", "load", "read", "score", "segment"]

DEFAULT_MODEL = "cascade"


def segment(
    source: Source,
    translations: Iterable[str | None] | None = None,
    *,
    model: str | None = None,
    seed: int = 0,
    known: Source | None = None,
    changed_since: Result | Place | None = None,
    word_list: Place | Iterable[Place] | None = None,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[str, int, int], None] | None = None,
    **options: Any,
) -> Result:
    """Find the words in `source`: a list of utterances, files or folders, or what `read` gave.

    `known` holds segmented sentences, which are kept exactly as given. With `changed_since`, only
    those count that differ from that earlier result, or were known there already. `options` are
    the options of `read` and the settings of the model, such as `spaces="phones", fast=True`.
    A setting that shares its name with another argument goes in `settings`.
    `progress` is called with a stage, the steps done and the steps in all.
    """
    reading = {f.name: options.pop(f.name) for f in fields(ReadOptions) if f.name in options}
    settings = _model_settings(model, {**options, **(settings or {})})
    dataset = read(source, translations, **reading)
    earlier = None if changed_since is None else as_run(changed_since)
    guidance = read_guidance(dataset, known, word_list, earlier)
    return Result(pipeline.train(dataset, settings, job_for(seed, progress), guidance=guidance))


def load(folder: Place) -> Result:
    """Open a saved run."""
    return Result(as_run(folder))


def _model_settings(model: str | None, overrides: dict[str, Any]) -> dict[str, Any]:
    # Only maxent has phonology, so asking for deletions asks for that model.
    model = model or ("maxent" if overrides.get("delete") else DEFAULT_MODEL)
    defaults = segmenters.settings_for(model)
    names = [name for name in defaults if name not in ("name", "_target_")]
    if unknown := overrides.keys() - set(names):
        choices = f"It has: {', '.join(names)}." if names else "It has none."
        raise LexisegError(f"The model '{model}' has no setting '{min(unknown)}'. {choices}")
    return defaults | overrides
