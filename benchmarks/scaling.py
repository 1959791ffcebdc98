"""Time and peak memory of one job on generated text, each in a process of its own."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.sources import generated
from tests.formats import writers

Rows = list[tuple[str, str]]


def _chat(rows: Rows) -> str:
    return "@Begin\n" + "".join(f"*ANA:\t{a} .\n%eng:\t{b}\n" for a, b in rows) + "@End\n"


def _ctm(rows: Rows) -> str:
    lines = (enumerate(text.replace(" ", "")) for text, _ in rows)
    return "".join(f"u{u} 1 {n / 10} 0.1 {p}\n" for u, line in enumerate(lines) for n, p in line)


def _cldf_metadata(_: Rows) -> str:
    """Of the table a.tsv beside it."""
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    named = {"transcription": "primaryText", "translation": "translatedText"}
    columns = [{"name": name, "propertyUrl": terms + term} for name, term in named.items()]
    table = {"url": "a.tsv", "dc:conformsTo": f"{terms}ExampleTable"}
    table |= {"dialect": {"delimiter": "\t"}, "tableSchema": {"columns": columns}}
    return json.dumps({"tables": [table]})


TEXT_FILES: dict[str, Callable[[Rows], str]] = {
    **writers.WRITERS,
    "a.txt": lambda rows: "".join(f"{text}\n" for text, _ in rows),
    "a.cha": _chat,
    "a.ctm": _ctm,
    "cldf-metadata.json": _cldf_metadata,
}
READERS = [*TEXT_FILES, "a.xlsx"]


def measure(job: str, phones: int) -> tuple[float, float]:
    """Seconds and gigabytes. `job` is a model's name, "report", "eval" or one of READERS."""
    with TemporaryDirectory() as folder:
        _in_own_process(_prepare, job, phones, Path(folder))
        return _in_own_process(_run, job, Path(folder))


def _in_own_process(function: Callable, *arguments: object) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _prepare(job: str, phones: int, folder: Path) -> None:
    import lexiseg

    for size, place in ((2000, folder / "warm-up"), (phones, folder / "timed")):
        place.mkdir()
        rows = generated(size)
        if job == "a.xlsx":
            import xlsxwriter

            with xlsxwriter.Workbook(place / job) as book:
                sheet = book.add_worksheet()
                for number, row in enumerate([("transcription", "translation"), *rows]):
                    sheet.write_row(number, 0, row)
            continue
        for name in {"a.tsv", job} & TEXT_FILES.keys():
            (place / name).write_text(TEXT_FILES[name](rows), "utf-8")
        if job in ("report", "eval"):
            lexiseg.segment(place / "a.tsv", fast=True).save(place / "run")


def _run(job: str, folder: Path) -> tuple[float, float]:
    _work(job, folder / "warm-up")()
    work, start = _work(job, folder / "timed"), time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    # Linux only. getrusage would count the parent's peak too.
    (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak) * 1024 / 1e9


def _work(job: str, folder: Path) -> Callable[[], object]:
    import lexiseg

    if job in READERS:
        return partial(lexiseg.read, folder / job)
    if job == "report":
        from lexiseg.report import render

        return partial(render, lexiseg.load(folder / "run").run)
    if job == "eval":
        from rich.console import Console

        from lexiseg.evaluation import evaluate

        return partial(evaluate, folder, Console(quiet=True))
    return lambda: lexiseg.segment(folder / "a.tsv", model=job).save(folder / "run")
