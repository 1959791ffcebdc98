"""Reading a run folder, and writing one so that it is either finished or plainly not.

`config.yaml` marks a finished run. Everything is written to a hidden subfolder first, and that
file is the last to move into place.
"""

from __future__ import annotations

import json
import math
import os
import shutil
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml

from lexiseg.errors import LexisegError
from lexiseg.runs import store
from lexiseg.runs.run import FORMAT_VERSION, Run
from lexiseg.runs.tables import write_tables

CONFIG, METRICS, REPORT = "config.yaml", "metrics.json", "report.html"
DATA, CHECKPOINTS = "data", "checkpoints"
JOB_NOTE = "job.yaml"  # lies in the folder of a sweep's job until it is finished
_TEXTS = ("segmented.txt", "underlying.txt", "words.tsv", "lexicon.tsv")
_STAGE = ".partial-"
_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, yaml.YAMLError)


def is_finished(folder: Path) -> bool:
    complete = (folder / CONFIG).is_file() and (folder / METRICS).is_file()
    return complete and (folder / DATA / "model.npz").is_file() and not _is_stage(folder)


def read_config(folder: Path) -> dict[str, Any]:
    if not is_finished(folder):
        raise LexisegError(f"{folder} is not a finished run folder.")
    try:
        config: dict[str, Any] = yaml.safe_load((folder / CONFIG).read_bytes())
        is_newer = config["format_version"] > FORMAT_VERSION
    except _DAMAGE as error:
        raise _damaged(folder, error) from error
    if is_newer:
        raise LexisegError(f"{folder} was written by a newer lexiseg. Upgrade to open it.")
    return config


def read_metrics(folder: Path) -> dict[str, float]:
    try:
        return dict(json.loads((folder / METRICS).read_bytes()))
    except _DAMAGE as error:
        raise _damaged(folder, error) from error


def read_run(folder: Path) -> Run:
    config, metrics = read_config(folder), read_metrics(folder)
    try:
        return store.read_data(folder / DATA, config, metrics)
    except _DAMAGE as error:
        raise _damaged(folder, error) from error


def check_output(folder: Path, overwrite: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, a folder that is occupied or cannot be written."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise LexisegError(f"Cannot write the run to {folder}: {nearest} is a file.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise LexisegError(f"Cannot write the run to {folder}: {nearest} is not writable.")
    if is_finished(folder):
        _check_replaceable(folder, overwrite)
        replaced = [(folder / name).resolve() for name in _own_names(folder)]
        for path in inputs:
            if any(map(path.resolve().is_relative_to, replaced)):
                raise LexisegError(
                    f"{path} is an input, and the new run would replace it. Choose another folder."
                )
    elif folder.exists() and not _stages(folder):
        names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
        if names - {CHECKPOINTS}:
            raise LexisegError(
                f"{folder} already holds files that are not a run. Choose a new or empty folder."
            )


def write_run(run: Run, folder: Path, report: str, overwrite: bool = False) -> None:
    """Files that are no part of a run, such as logs and notes, stay where they are."""
    is_new, replaces = not folder.exists(), is_finished(folder)
    if replaces:
        _check_replaceable(folder, overwrite)
    stage = folder / f"{_STAGE}{uuid4().hex[:8]}"
    try:
        abandoned = _stages(folder)
        stage.mkdir(parents=True)
        _write_files(run, stage, report)
        if replaces:
            _swap(stage, folder)
        else:
            _move_up(stage, may_clear=bool(abandoned))
    except OSError as error:
        raise LexisegError(f"Cannot write the run to {folder}: {error.strerror}.") from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if the write failed and left it empty
    for leftover in (*abandoned, folder / CHECKPOINTS):
        shutil.rmtree(leftover, ignore_errors=True)


def _write_files(run: Run, stage: Path, report: str) -> None:
    write_tables(run, stage)
    store.write_data(run, stage / DATA)
    (stage / REPORT).write_text(report, "utf-8")
    # JSON has no NaN: a figure that is undefined is left out.
    metrics = {name: value for name, value in run.metrics.items() if math.isfinite(value)}
    (stage / METRICS).write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
    config = yaml.safe_dump(run.config, sort_keys=False, allow_unicode=True)
    (stage / CONFIG).write_text(config, "utf-8")


def _move_up(stage: Path, may_clear: bool) -> None:
    """Move the staged files into the folder around them. `may_clear`: after a killed attempt."""
    folder = stage.parent
    names = sorted((path.name for path in stage.iterdir()), key=lambda name: name == CONFIG)
    for name in names:
        if (folder / name).exists():
            if not may_clear:
                raise LexisegError(f"{folder / name} is in the way. Choose another folder.")
            _remove(folder / name)
    try:
        for name in names:
            (stage / name).rename(folder / name)
    except BaseException:
        for name in reversed(names):
            _remove(folder / name)
        raise


def _swap(stage: Path, folder: Path) -> None:
    """Exchange whole folders, so that the earlier run is at no moment in pieces."""
    folder = folder.resolve()
    own = _own_names(folder)
    earlier = folder.with_name(f"{folder.name}{stage.name.replace(_STAGE, '.replaced-')}")
    try:
        folder.rename(earlier)
        (earlier / stage.name).rename(folder)
    finally:
        if not folder.exists():
            earlier.rename(folder)
        elif earlier.exists():
            for path in list(earlier.iterdir()):
                if path.name not in own:
                    path.rename(folder / path.name)
            (earlier / CONFIG).unlink()
            shutil.rmtree(earlier)


def _check_replaceable(folder: Path, overwrite: bool) -> None:
    if not overwrite:
        raise LexisegError(
            f"{folder} already holds a run. Choose another folder, or replace it with --overwrite."
        )
    if Path.cwd().is_relative_to(folder.resolve()):
        raise LexisegError(f"Cannot replace the run in {folder} from inside that folder.")


def _own_names(folder: Path) -> set[str]:
    names = {CONFIG, METRICS, REPORT, DATA, *_TEXTS}
    with suppress(*_DAMAGE):  # a damaged run can still be replaced
        names |= {f"{name}.tsv" for name in store.table_names(folder / DATA)}
    return names


def _is_stage(path: Path) -> bool:
    return path.name.startswith(_STAGE)


def _stages(folder: Path) -> list[Path]:
    return list(folder.glob(f"{_STAGE}*"))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _damaged(folder: Path, error: Exception) -> LexisegError:
    cause = " ".join(str(error).split())
    return LexisegError(f"The run in {folder} is damaged ({type(error).__name__}: {cause}).")
