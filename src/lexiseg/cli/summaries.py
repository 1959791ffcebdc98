"""What the commands show at their end. All of it is printed as plain text, never read as markup."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from lexiseg.api.display import first_utterances, headline, score_line, top_of_lexicon
from lexiseg.dataset import Dataset
from lexiseg.runs.folder import REPORT
from lexiseg.runs.run import Run
from lexiseg.wording import counted

_SAMPLE_UTTERANCES, _SAMPLE_WIDTH = 3, 200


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
    to = next(filter(None, map(run.source_format, run.dataset.utterances)), "xlsx")
    suffix = ".xlsx" if to == "xlsx" else f"-{to}"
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
