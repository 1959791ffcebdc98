"""results.csv: a row for each corpus, condition and model, with every figure on a 0-1 scale."""

from __future__ import annotations

import csv
from pathlib import Path

from lexiseg.evaluation import published
from lexiseg.evaluation.results import Result
from lexiseg.evaluation.table import Row

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(results: list[Result], path: Path) -> None:
    averaged = dict.fromkeys(name for result in results for name in result.metrics)
    single = averaged | {name: None for r in results for run in r.seeds.values() for name in run}
    floors = [name for name in averaged if name.endswith("_fscore")]
    rows = [_row(result, list(averaged), list(single), floors) for result in results]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, rows[0]))
        writer.writerows(map(_as_text, row.values()) for row in rows)


def _row(result: Result, averaged: list[str], single: list[str], floors: list[str]) -> Row:
    row: Row = {
        "corpus": result.corpus_name,
        "condition": result.condition,
        "arch": result.arch,
        "seeds": len(result.seeds),
        "settings": result.differences,
        **{name: result.metrics.get(name) for name in averaged},
    }
    for name in single:
        row[f"{name}_mean"], row[f"{name}_std"] = result.mean(name), result.deviation(name)
    row |= {f"floor_{name}": result.facts.floor.get(name) for name in floors}
    paper, figure = published.counterpart(result), published.boundary_fscore(result)
    row["paper_boundary_zrc_fscore"] = figure and round(figure / 100, 4)
    row["paper_corpus"] = None
    if paper and figure:
        row["paper_corpus"] = f"stand-in for {paper.name}" if paper.is_stand_in else paper.name
    row["seed_list"] = " ".join(map(str, result.seeds))
    row["corpus_digest"] = result.settings["corpus_digest"]
    return row


def _as_text(cell: str | float | None) -> str | float | None:
    """A spreadsheet would run text that starts like a formula; an apostrophe stops it."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
