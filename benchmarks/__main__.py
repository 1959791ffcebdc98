"""`make bench`: the table of docs/speed.md. Name sections to run only those.

DPSEG names the binary of Goldwater's dpseg 1.2.1, and JOEYNMT_PYTHON an interpreter with JoeyNMT.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import neural, scaling
from benchmarks.compare import true_types
from benchmarks.peers import Dpseg, SentencePiece, stretches
from lexiseg import corpora, pipeline
from lexiseg.dataset import Dataset
from lexiseg.segmenters import settings_for
from lexiseg.segmenters.lattice.jit import thread_count
from tests.formats.writers import table

Row = tuple[str, str, str]  # the work, the aim, what was measured
_DPSEG_SWEEPS = 200  # every sweep does the same work, so longer runs are scaled from this


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def command(*words: str | Path, **environment: str) -> Callable[[], object]:
    return partial(
        subprocess.run, words, check=True, capture_output=True, env=os.environ | environment
    )


def against(ours: float, peer: str, theirs: float | None) -> str:
    if theirs is None:
        return f"{ours:.1f} s; {peer} not run"
    return f"**{theirs / ours:.1f}x**: {ours:.1f} s, {peer} {theirs:.1f} s"


def dpseg_seconds(dataset: Dataset, sweeps: int) -> float | None:
    if not os.environ.get("DPSEG"):
        return None
    sample = partial(Dpseg(_DPSEG_SWEEPS).split, stretches(dataset.corpus), 0)
    return timed(sample) * sweeps / _DPSEG_SWEEPS


def neural_rows() -> Iterator[Row]:
    threads = thread_count()
    for arch in ("rnn", "transformer"):
        ours, theirs = (
            neural.epoch_seconds(arch, threads),
            neural.joeynmt_epoch_seconds(arch, threads),
        )
        yield f"`{arch}`, one epoch", "3x", against(ours, "JoeyNMT", theirs)
    ours, theirs = neural.epoch_seconds("cnn", threads), neural.plain_cnn_epoch_seconds(threads)
    yield "`cnn`, one epoch", "3x", against(ours, "plain eager", theirs)
    seconds, fscore = neural.hmm_run(threads)
    yield "`hmm` to the paper's 74.0", "60 s", f"**{seconds:.0f} s** to {100 * fscore:.1f}"


def segment_rows() -> Iterator[Row]:
    mboshi, lexiseg = corpora.load("mboshi"), (sys.executable, "-m", "lexiseg")
    with TemporaryDirectory() as folder:
        text = Path(folder, "mboshi.tsv")
        text.write_text(table([(u.text, u.translation) for u in mboshi.utterances]), "utf-8")
        words = (*lexiseg, "segment", text, "-o", Path(folder, "run"), "--overwrite")
        segment = command(*words, NUMBA_CACHE_DIR=str(Path(folder, "kernels")))
        first, later = timed(segment), timed(segment, 3)
    theirs = dpseg_seconds(mboshi, 20_000)
    yield "`lexiseg segment` on Mboshi", "5 s, 100x", against(later, "dpseg", theirs)
    yield "compiling, on the first run", "30 s", f"**{first - later:.0f} s**"
    yield "`lexiseg --help`", "0.3 s", f"**{timed(command(*lexiseg, '--help'), 5):.2f} s**"

    fast = partial(pipeline.train, mboshi, settings_for("cascade", fast=True))
    runs = [fast().metrics for _ in range(6)]
    ours = median(run["seconds"] for run in runs[1:])
    measured = f"{ours:.2f} s at token F {100 * runs[0]['token_fscore']:.1f}"
    if find_spec("sentencepiece"):
        peer = SentencePiece(true_types(mboshi))
        theirs = timed(partial(peer.train, stretches(mboshi.corpus)), 5)
        measured = f"**{ours / theirs:.1f}x** the time: {measured}, SentencePiece {theirs:.2f} s"
    yield "`--fast` on Mboshi", "at most 2x the time, F 55", measured

    brent = corpora.load("brent")
    run = [pipeline.train(brent, settings_for("dpseg")) for _ in range(2)][-1].metrics
    measured = against(run["seconds"], "the original", dpseg_seconds(brent, 4000))
    yield "`dpseg` on Brent", "5x", f"{measured}; token F {100 * run['token_fscore']:.1f}"


def scaling_rows() -> Iterator[Row]:
    sizes = {"cascade": 100_000, "maxent": 30_000, "eval": 100_000, "report": 100_000}
    for job, phones in (sizes | dict.fromkeys(scaling.READERS, 100_000)).items():
        small, large = scaling.measure(job, phones), scaling.measure(job, 10 * phones)
        name = f"`{job}`" if job in sizes else f"reading {job}"
        measured = f"**{large[0] / small[0]:.1f}x** the time, {large[1] / small[1]:.1f}x the memory"
        yield f"{name}, ten times {phones:,} phones", "12x, 10x", measured


def large_rows() -> Iterator[Row]:
    seconds, gigabytes = scaling.measure("cascade", 10_000_000)
    yield "`cascade`, 10 million phones", "600 s, 8 GB", f"**{seconds:.0f} s**, {gigabytes:.1f} GB"


SECTIONS = {
    "neural": neural_rows,
    "segment": segment_rows,
    "scaling": scaling_rows,
    "large": large_rows,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"There is no section '{unknown.pop()}'. Choose from: {', '.join(SECTIONS)}.")
    print(f"| work, on {thread_count()} threads | aim | measured |\n|---|---|---|")
    for section in sys.argv[1:] or SECTIONS:
        for row in SECTIONS[section]():
            print("|", " | ".join(row), "|", flush=True)
