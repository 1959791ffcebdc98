"""What the commands show. All of it is printed as plain text, never read as markup."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from lexiseg.api.display import counted, first_utterances, headline, score_line, top_of_lexicon
from lexiseg.dataset import Dataset
from lexiseg.runs.folder import REPORT
from lexiseg.runs.run import Run

_PROBLEMS_SHOWN = 5
_SAMPLE_UTTERANCES, _SAMPLE_WIDTH = 3, 200


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """One bar that follows the model's stages. Logs and pipes get none."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress as bars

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


def show_input(dataset: Dataset) -> None:
    corpus, reading = dataset.corpus, dataset.reading
    print(reading.summary, "", *reading.details, sep="\n")
    if reading.problems:
        print(f"\n{counted(len(reading.problems), 'problem')}:", *reading.problems, sep="\n  ")
    counts = np.bincount(corpus.phones, minlength=len(corpus.inventory))
    ranked = np.argsort(-counts, kind="stable")
    print(f"\nInventory of {counted(len(counts), 'phone')}, with counts:")
    # The no-break space keeps a count on the line of its phone.
    _console().print(", ".join(f"{corpus.inventory[p]}\xa0({counts[p]})" for p in ranked))
    sample = first_utterances(dataset, _SAMPLE_UTTERANCES)
    print("\nThe first utterances:")
    for cells in zip(*sample.values(), strict=True):
        for name, cell in zip(sample, cells, strict=True):
            print(f"  {name:<12} {_shortened(cell)}")
        print()


def show_result(run: Run, folder: Path) -> None:
    lines = [*_guidance_lines(run), f"{headline(run)}, in {run.metrics['seconds']:.1f} s."]
    print(*filter(None, (*lines, score_line(run))), "", sep="\n")
    columns = top_of_lexicon(run)
    table = Table(box=None, padding=(0, 0, 0, 2))
    for name in columns:
        table.add_column(name, justify="right" if name in ("count", "confidence") else "left")
    for cells in zip(*columns.values(), strict=True):
        table.add_row(*cells)
    _console().print(table)
    print(f"\nOpen {folder / REPORT} in a browser. Beside it are segmented.txt and lexicon.tsv.")
    to = "textgrid" if any(name.lower().endswith(".textgrid") for name in run.sources) else "eaf"
    to, suffix = (to, f"-{to}") if run.sources else ("xlsx", ".xlsx")
    place = shlex.quote(str(folder))
    print(f"To export: lexiseg export {place} --to {to} -o {shlex.quote(f'{folder}{suffix}')}")


def _guidance_lines(run: Run) -> Iterator[str]:
    guidance = run.config.get("guidance", {})
    if "known_in_input" in guidance:
        yield (
            f"Known sentences: {guidance['known_in_input']:,} in the input, kept as given; "
            f"{guidance['known_elsewhere']:,} not in the input."
        )
    if run.dataset.corpus.known.all():
        yield (
            "Every utterance was known, so none was left to segment. To learn from your "
            "corrections alone, add --changed-since and the run that you corrected."
        )
    if "listed_words" in guidance:
        unusable = guidance["unusable_words"]
        left_out = f"; {unusable:,} left out, with phones that the text lacks" if unusable else ""
        yield f"Word list: {counted(guidance['listed_words'], 'word')}{left_out}."


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SAMPLE_WIDTH else text[:_SAMPLE_WIDTH] + "…"


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)
