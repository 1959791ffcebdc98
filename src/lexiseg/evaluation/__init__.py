"""Tables and plots from every finished run under a folder. It needs nothing but the run folders."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.text import Text

from lexiseg.errors import LexisegError
from lexiseg.evaluation import ane_tables, drawing, plots, score_tables
from lexiseg.evaluation.drawing import Drawing, Plot
from lexiseg.evaluation.groups import Problem
from lexiseg.evaluation.maxent_plots import maxent_plots
from lexiseg.evaluation.privacy import anonymous
from lexiseg.evaluation.results import Result, gather
from lexiseg.evaluation.spreadsheet import write_csv
from lexiseg.evaluation.table import Row, Table, escaped, printable

CSV, MARKDOWN, PLOTS = "results.csv", "results.md", "plots"
_ANONYMOUS_PLOTS = ".shareable-plots"


@dataclass(frozen=True)
class Evaluation:
    folder: Path
    results: list[Result]
    problems: list[Problem]
    tables: dict[str, list[Row]]  # every row of a table has the same keys; None is an empty cell
    plots: dict[str, Path]
    with_corpus_text: frozenset[str]  # the tables and plots that show words of a corpus

    def shareable(self) -> Evaluation:
        """The same without words of any corpus, and without the names of a user's own files."""
        results, hidden = anonymous(self.results), self.with_corpus_text
        tables = _tables(results, ane_tables.aligned(results))
        records = {table.name: table.records() for table in tables if not table.has_corpus_text}
        paths = {name: path for name, path in self.plots.items() if name not in hidden}
        if _labels(results) != _labels(self.results):  # the old ones are drawn into the plots
            saved = drawing.save(_score_plots(results), self.folder / _ANONYMOUS_PLOTS)
            paths = {plot.name: plot.path for plot in saved}
        return Evaluation(self.folder, results, [], records, paths, frozenset())


def evaluate(folder: Path, console: Console | None = None) -> Evaluation:
    """Print the tables, and write results.csv, results.md and the plots into `folder`."""
    console = console or Console()
    if not folder.is_dir():
        raise LexisegError(f"There is no folder {folder}.")
    results, problems = gather(folder)
    if not results:
        _print_problems(problems, console)
        raise LexisegError(f"There is no finished run under {folder}.")

    # Backwards, so that the F-scores are what stays on the screen.
    for table in reversed(_tables(results, ane_tables.featured(results))):
        table.print(console)
    _print_problems(problems, console)

    tables = _tables(results, ane_tables.aligned(results))
    try:
        write_csv(results, folder / CSV)
        saved = drawing.save(chain(_score_plots(results), plots.heatmaps(results)), folder / PLOTS)
        (folder / MARKDOWN).write_text(_markdown(tables, saved, problems, folder), "utf-8")
    except OSError as error:
        raise LexisegError(f"Cannot write {error.filename or folder}: {error.strerror}.") from error
    written = [folder / CSV, folder / MARKDOWN, *([folder / PLOTS] if saved else [])]
    console.print(Text(f"\nWritten: {', '.join(map(str, written))}"), soft_wrap=True)
    shown: list[Table | Plot] = [*tables, *saved]
    return Evaluation(
        folder,
        results,
        problems,
        {table.name: table.records() for table in tables},
        {plot.name: plot.path for plot in saved},
        frozenset(item.name for item in shown if item.has_corpus_text),
    )


def _tables(results: list[Result], aligned: list[Result]) -> list[Table]:
    tables = [
        score_tables.fscores(results),
        score_tables.phonology(results),
        ane_tables.correlation(results),
        ane_tables.type_retrieval(aligned),
        ane_tables.ranked_types(aligned),
        score_tables.corpus_statistics(results),
    ]
    return [table for table in tables if table.rows]


def _score_plots(results: list[Result]) -> Iterator[Drawing]:
    for draw in (plots.accuracy_against_time, plots.ane_against_f, maxent_plots):
        yield from draw(results)


def _labels(results: list[Result]) -> list[tuple[str, str]]:
    return [(result.corpus, result.model) for result in results]


def _print_problems(problems: list[Problem], console: Console) -> None:
    if problems:
        console.print(Text(f"\nRuns left out: {len(problems)}", "bold yellow"))
    for problem in problems:
        line = printable(f"{problem.state}: {problem.folder}. {problem.cause}")
        console.print(Text(line), soft_wrap=True)


def _markdown(tables: list[Table], saved: list[Plot], problems: list[Problem], root: Path) -> str:
    blocks = ["# Results", *(table.markdown() for table in tables)]
    if saved:
        blocks.append("## Plots")
        blocks += [f"![{escaped(plot.title)}]({PLOTS}/{quote(plot.path.name)})" for plot in saved]
    if problems:
        rows: list[Row] = [
            {
                "run": str(problem.folder.relative_to(root)),
                "state": problem.state,
                "cause": problem.cause,
            }
            for problem in problems
        ]
        blocks.append(Table("problems", "Runs left out", rows).markdown())
    return "\n\n".join(blocks) + "\n"
