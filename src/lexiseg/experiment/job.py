"""One job: read the corpus, skip what is finished, train or resume, save, and tell W&B."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, Literal

from filelock import FileLock

from lexiseg import corpora, pipeline
from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError
from lexiseg.experiment import notes, tracking
from lexiseg.experiment.curves import Curves, Scorer
from lexiseg.experiment.plan import Plan
from lexiseg.runs.folder import CHECKPOINTS, is_finished
from lexiseg.runs.run import Run
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Job
from lexiseg.terminal import progress_bar, show_reading

_SECONDS_BETWEEN_LINES = 30
_HEADLINE = {"token_fscore": "token F", "boundary_zrc_fscore": "boundary_zrc F", "ane": "ANE"}


@dataclass(frozen=True)
class Outcome:
    state: Literal["finished", "skipped", "failed"]
    error: str = ""  # one line


def run_job(settings: Mapping[str, Any], in_sweep: bool, was_killed: bool = False) -> Outcome:
    """A failure is noted in the job's folder and returned, so that other jobs go on."""
    plan = Plan.from_settings(settings)
    options = tracking.Options(**settings["wandb"])
    try:
        dataset = corpora.create(plan.corpus)
        notes.clear_note(plan)  # of an earlier attempt that could not read the corpus
        plan = plan.with_data(dataset)
        plan.folder.parent.mkdir(parents=True, exist_ok=True)
        # Two sweeps may hold the same job, and so may one whose settings a model does not use.
        with FileLock(plan.folder.with_name(f".{plan.folder.name}.lock")):
            if is_finished(plan.folder):
                notes.clear_note(plan)
                print(f"{plan.name}: skipped, already finished in {plan.folder}", flush=True)
                return Outcome("skipped")
            if was_killed:
                raise LexisegError(f"The job '{plan.name}' was killed, perhaps for lack of memory.")
            _train(plan, dataset, options, in_sweep)
    except Exception as error:
        if in_sweep:
            print(f"{plan.name}: failed", flush=True)
        return Outcome("failed", notes.note_failure(plan, error))
    return Outcome("finished")


def _train(plan: Plan, dataset: Dataset, options: tracking.Options, in_sweep: bool) -> None:
    checkpoints = plan.folder / CHECKPOINTS
    resumes = any(checkpoints.glob("*.ckpt"))
    checkpoints.mkdir(parents=True, exist_ok=True)
    notes.note_start(plan)
    print(f"{plan.name}: {'resuming' if resumes else 'starting'}", flush=True)
    if not in_sweep or "path" in plan.corpus:
        show_reading(dataset)
    with tracking.track_job(plan, options, checkpoints / "wandb-id") as tracker:
        curves = Curves(dataset, _scorer(plan), checkpoints / "curves.json", tracker.log_point)
        with nullcontext() if in_sweep else progress_bar() as bar:
            job = Job(plan.seed, bar or _progress_lines(plan), curves, checkpoints)
            config = {**plan.record, "corpus": {**plan.record["corpus"], "name": dataset.name}}
            run = pipeline.train(dataset, plan.arch, job, condition=plan.condition, config=config)
        if curves.points:
            tables = {**run.segmentation.tables, "curves": curves.table()}
            run = replace(run, segmentation=replace(run.segmentation, tables=tables))
        pipeline.save(run, plan.folder)
        notes.clear_note(plan)
        tracker.log_result(run)
    print(f"{plan.name}: finished{_headline(run)}, in {plan.folder}", flush=True)


def _progress_lines(plan: Plan) -> Callable[[str, int, int], None]:
    """For logs, and for jobs that share a terminal."""
    last = monotonic()

    def advance(stage: str, done: int, total: int) -> None:
        nonlocal last
        if monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = monotonic()
            print(f"{plan.name}: {stage}, {done:,} of {total:,}", flush=True)

    return advance


def _scorer(plan: Plan) -> Scorer:
    if "trainer" not in plan.arch:
        return score
    from lexiseg.segmenters.neural.metrics import SegmentationScores

    scorer: Scorer = SegmentationScores()
    return scorer


def _headline(run: Run) -> str:
    shown = (name for name in _HEADLINE if name in run.metrics)
    return "".join(f", {_HEADLINE[name]} {run.metrics[name]:.3f}" for name in shown)
