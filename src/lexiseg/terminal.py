"""What every entry point shows while it works: how the input was read, and progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lexiseg.dataset import Dataset

_PROBLEMS_SHOWN = 5


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """One bar that follows the model's stages. Logs and pipes get none."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False))
    meters = (bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeElapsedColumn())
    with bars.Progress(*columns, *meters, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=None)

        def advance(stage: str, done: int, total: int) -> None:
            # rich stops its clock at a full bar, and another stage may follow.
            bar.update(task, description=stage, completed=min(done, total - 1e-6), total=total)

        yield advance


def show_reading(dataset: Dataset) -> None:
    problems = dataset.reading.problems
    print(dataset.reading.summary, flush=True)
    for problem in problems[:_PROBLEMS_SHOWN]:
        print(f"Warning: {problem}", file=sys.stderr)
    if len(problems) > _PROBLEMS_SHOWN:
        more = len(problems) - _PROBLEMS_SHOWN
        print(f"Warning: {more:,} more; `lexiseg inspect` lists them all.", file=sys.stderr)
