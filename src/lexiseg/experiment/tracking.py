"""Mirrors runs in Weights & Biases: scores and settings only, unless the user asks for more."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from lexiseg.errors import LexisegError
from lexiseg.segmenters.settings import check_choice

if TYPE_CHECKING:
    from wandb import Run as WandbRun

    from lexiseg.evaluation import Evaluation
    from lexiseg.experiment.plan import Plan
    from lexiseg.runs.run import Run

MODES = ("auto", "online", "offline", "disabled")
LEXICON_ROWS = 1000
# Left to itself, W&B records the console, the command line, the machine, git and the packages.
_DISCREET = {
    "console": "off",
    "host": "lexiseg",
    "program": "lexiseg",
    "disable_git": True,
    "disable_code": True,
    "save_code": False,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_disable_machine_info": True,
    "x_save_requirements": False,
    "silent": True,
}
_PATIENCE = {"init_timeout": 30, "finish_timeout": 300}  # seconds
_log = logging.getLogger("lexiseg")


@dataclass(frozen=True)
class Options:
    """The `wandb` section of conf/config.yaml."""

    mode: str
    project: str | None
    entity: str | None
    group: str | None
    tags: Sequence[str]
    log_text: bool

    def __post_init__(self) -> None:
        check_choice("wandb.mode", self.mode, MODES)
        if not isinstance(self.log_text, bool):  # "no" must not count as yes
            raise LexisegError(f"'wandb.log_text' is true or false, not '{self.log_text}'.")


@dataclass(frozen=True)
class Tracker:
    mirror: WandbRun | None
    log_text: bool

    def log_point(self, point: Mapping[str, float]) -> None:
        if self.mirror:
            with _tolerated("log a step"):
                self.mirror.log(dict(point))

    def log_result(self, run: Run) -> None:
        if not self.mirror:
            return
        with _tolerated("log the result"):
            self.mirror.summary.update(run.metrics)
            if self.log_text:
                entries = [
                    {"form": entry.form, "count": entry.count, "confidence": entry.confidence}
                    for entry in run.lexicon[:LEXICON_ROWS]
                ]
                self.mirror.log({"lexicon": _table(entries)})


@contextmanager
def track_job(plan: Plan, options: Options, id_file: Path) -> Iterator[Tracker]:
    """`id_file` lets a resumed job go on in the W&B run that it began."""
    if not id_file.exists() or not id_file.read_text("utf-8"):
        id_file.write_text(uuid4().hex[:12], "utf-8")
    details = {
        "id": id_file.read_text("utf-8"),
        "name": plan.name,
        "job_type": plan.arch["name"],
        "config": _shareable(plan.record),
    }
    with _mirror(plan.output_dir, options, **details) as mirror:
        if mirror:
            mirror.define_metric("*", step_metric="step")
        yield Tracker(mirror, options.log_text)


def log_summary(evaluation: Evaluation, folder: Path, log_text: bool = False) -> None:
    """One W&B run with the tables and plots of `lexiseg eval`."""
    shown = evaluation if log_text else evaluation.shareable()
    options = Options("auto", None, None, None, (), log_text)
    with _mirror(folder, options, name="summary", job_type="eval") as mirror:
        if not mirror:
            return
        with _tolerated("log the summary"):
            tables = {name: _table(rows) for name, rows in shown.tables.items()}
            plots = {name: _wandb().Image(str(path)) for name, path in shown.plots.items()}
            mirror.log({**tables, **{f"plots/{name}": plot for name, plot in plots.items()}})


@contextmanager
def _mirror(folder: Path, options: Options, **details: Any) -> Iterator[WandbRun | None]:
    """Always finished, or the next job in this process would write into the same run."""
    mirror = _start(folder, options, details)
    exit_code = 1
    try:
        yield mirror
        exit_code = 0
    finally:
        if mirror:
            with _tolerated("finish"):
                mirror.finish(exit_code)


@contextmanager
def _tolerated(action: str) -> Iterator[None]:
    """The run folder is the record, so no fault of W&B's may cost a job its result."""
    try:
        yield
    except Exception as error:
        _log.warning("W&B cannot %s: %s", action, str(error).partition("\n")[0])


def _start(folder: Path, options: Options, details: dict[str, Any]) -> WandbRun | None:
    mode = os.environ.get("WANDB_MODE", "auto") if options.mode == "auto" else options.mode
    if mode == "disabled":
        return None
    wandb = _wandb()
    attempts = ("offline",) if mode in ("offline", "dryrun") else ("online", "offline")
    for attempt in attempts:
        with _tolerated(f"start {attempt}"):
            if attempt == "online" and not wandb.login(prompt=False, verify=False):
                if mode == "online":
                    _log.warning("W&B stays offline until you run `wandb login`.")
                continue
            mirror: WandbRun = wandb.init(
                dir=folder,
                mode=attempt,
                project=options.project or os.environ.get("WANDB_PROJECT", "lexiseg"),
                entity=options.entity,
                group=options.group,
                tags=options.tags,
                resume="allow" if attempt == "online" and "id" in details else None,
                settings=wandb.Settings(**_DISCREET, **_PATIENCE),
                **details,
            )
            return mirror
    return None


def _wandb() -> ModuleType:
    os.environ["WANDB_ERROR_REPORTING"] = "false"  # read on import
    os.environ.setdefault("WANDB_SILENT", "true")
    import wandb

    return wandb


def _table(rows: Sequence[Mapping[str, Any]]) -> Any:
    data = [list(row.values()) for row in rows]
    return _wandb().Table(list(rows[0]), data, allow_mixed_types=True)


def _shareable(record: Mapping[str, Any]) -> dict[str, Any]:
    """Without paths, nor what a user's own files are called and hold: tiers, speakers, letters."""
    corpus = record["corpus"]
    if "path" in corpus:
        corpus = {k: v for k, v in corpus.items() if k == "name" or isinstance(v, int | float)}
    return _without_paths({**record, "corpus": corpus})


def _without_paths(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _without_paths(value) if isinstance(value, Mapping) else value
        for key, value in settings.items()
        if not (isinstance(value, str) and os.sep in value)
    }
