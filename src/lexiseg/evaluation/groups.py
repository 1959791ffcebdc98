"""Finding the runs under a folder, and grouping those that differ in nothing but the seed."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lexiseg.errors import LexisegError
from lexiseg.runs.folder import (
    CHECKPOINTS,
    CONFIG,
    DATA,
    JOB_NOTE,
    METRICS,
    is_finished,
    read_config,
)

_STOPPED = "It was stopped, or is still running."
Settings = dict[str, Any]  # flat: "arch.name", "corpus.translation", "condition", ...


@dataclass(frozen=True)
class Problem:
    """A run that is in no table."""

    folder: Path
    state: str  # failed, unfinished, damaged, unreadable or repeated
    cause: str


@dataclass(frozen=True)
class Group:
    settings: Settings
    runs: list[tuple[int, Path]]  # seed and folder, newest first


def find_groups(root: Path, problems: list[Problem]) -> list[Group]:
    groups: dict[str, Group] = {}
    for folder in sorted(_finished_runs(root, problems), key=_age):
        try:
            config = read_config(folder)
            settings = _settings(config)
        except LexisegError as error:
            problems.append(Problem(folder, "damaged", str(error)))
            continue
        key = json.dumps(settings, sort_keys=True, default=str)
        groups.setdefault(key, Group(settings, [])).runs.append((config["seed"], folder))
    return list(groups.values())


def _age(folder: Path) -> tuple[float, Path]:
    return -(folder / CONFIG).stat().st_mtime, folder


def _finished_runs(root: Path, problems: list[Problem]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        problems.append(Problem(Path(error.filename), "unreadable", str(error.strerror)))

    seen = set()
    for name, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        folder = Path(name)
        if folder.resolve() in seen:  # reached again through a link
            folders.clear()
            continue
        seen.add(folder.resolve())
        if is_finished(folder):
            yield folder
        elif JOB_NOTE in files:
            problems.append(_job_problem(folder))
        elif CHECKPOINTS in folders or any(other.startswith(".partial-") for other in folders):
            problems.append(Problem(folder, "unfinished", _STOPPED))
        elif (CONFIG in files) + (METRICS in files) + (folder / DATA / "model.npz").exists() > 1:
            problems.append(Problem(folder, "damaged", "Some of its files are missing."))
        folders[:] = sorted(other for other in folders if not other.startswith("."))


def _job_problem(folder: Path) -> Problem:
    try:
        return Problem(
            folder, "failed", str(yaml.safe_load((folder / JOB_NOTE).read_bytes())["error"])
        )
    except (OSError, KeyError, TypeError, yaml.YAMLError):
        return Problem(folder, "unfinished", _STOPPED)


def _settings(config: Mapping[str, Any]) -> Settings:
    """All that a row's runs must share."""
    settings = dict(flatten(config))
    missing = {"arch.name", "corpus.name", "condition", "seed", "corpus_digest"} - settings.keys()
    if missing:
        raise LexisegError(f"Its {CONFIG} lacks {', '.join(sorted(missing))}.")
    settings["version"] = settings.get("versions.lexiseg")
    ignored = ("seed", "format_version", "versions")
    return {key: value for key, value in settings.items() if key.split(".")[0] not in ignored}


def flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
