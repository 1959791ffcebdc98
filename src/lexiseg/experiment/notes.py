"""The note in a job's folder that tells `lexiseg eval` of a job that has not finished."""

from __future__ import annotations

import traceback
from contextlib import suppress

import yaml

from lexiseg.errors import LexisegError
from lexiseg.experiment.plan import Plan
from lexiseg.runs.folder import JOB_NOTE

TRACEBACK = "error.log"


def note_start(plan: Plan) -> None:
    _write(plan)
    (plan.folder / TRACEBACK).unlink(missing_ok=True)


def note_failure(plan: Plan, error: Exception) -> str:
    """Returns the cause, in one line."""
    log = plan.folder / TRACEBACK
    cause = str(error)
    if not isinstance(error, LexisegError | OSError):
        first_line = cause.strip().partition("\n")[0]
        cause = f"{type(error).__name__}: {first_line} (the traceback is in {log})"
    with suppress(OSError):  # the disk may be the cause
        _write(plan, error=cause)
        log.write_text("".join(traceback.format_exception(error)), "utf-8")
    return cause


def clear_note(plan: Plan) -> None:
    for name in (JOB_NOTE, TRACEBACK):
        (plan.folder / name).unlink(missing_ok=True)
    with suppress(OSError):  # they go only if the note was all that they held
        plan.folder.rmdir()
        plan.folder.parent.rmdir()


def _write(plan: Plan, **more: str) -> None:
    job = {"corpus": plan.corpus["name"], "condition": plan.condition, "arch": plan.arch["name"]}
    plan.folder.mkdir(parents=True, exist_ok=True)
    note = yaml.safe_dump({**job, "seed": plan.seed, **more}, sort_keys=False, allow_unicode=True)
    (plan.folder / JOB_NOTE).write_text(note, "utf-8")
