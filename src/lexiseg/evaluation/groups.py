"""Finding the runs under a folder, and grouping those that differ in nothing but the seed."""

from __future__ import annotations

import json
import os
from collections import defaultdict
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
    settings = dict(_flatten(config))
    missing = {"arch.name", "corpus.name", "condition", "seed", "corpus_digest"} - settings.keys()
    if missing:
        raise LexisegError(f"Its {CONFIG} lacks {', '.join(sorted(missing))}.")
    settings["version"] = settings.get("versions.lexiseg")
    ignored = ("seed", "format_version", "versions")
    return {key: value for key, value in settings.items() if key.split(".")[0] not in ignored}


def _flatten(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def differences(family: list[Settings]) -> list[str]:
    """For each member, the settings that tell it from the others, as "key=value key=value"."""
    values: dict[str, list[str]] = defaultdict(lambda: [""] * len(family))
    for member, settings in enumerate(family):
        for key, value in settings.items():
            values[key][member] = _shown(value)
    varying = {key: column for key, column in values.items() if len(set(column)) > 1}
    if "corpus.path" in varying:
        names = [file_names(settings.get("corpus.path")) for settings in family]
        if len(set(names)) == len(set(varying["corpus.path"])):
            varying["corpus.path"] = names
    # A digest means nothing to a reader, so it is shown only where nothing else differs.
    for key in [key for key in varying if key.endswith("digest")]:
        others = [column for other, column in varying.items() if other != key]
        if others and _distinct(others) == _distinct([*others, varying[key]]):
            del varying[key]
    return [
        " ".join(
            f"{_short(key)}={column[member]}" for key, column in varying.items() if column[member]
        )
        for member in range(len(family))
    ]


def file_names(paths: str | list[str] | None) -> str:
    return ",".join(
        Path(path).name for path in ([paths] if isinstance(paths, str) else paths or [])
    )


def _distinct(columns: list[list[str]]) -> int:
    return len(set(zip(*columns, strict=True)))


def _short(key: str) -> str:
    return key.removeprefix("arch.").removeprefix("corpus.")


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_shown, value)) or "[]"
    return value if isinstance(value, str) else json.dumps(value, default=str)
