"""Which utterances a linguist should correct first."""

from __future__ import annotations

import heapq

import numpy as np
from numpy.typing import NDArray

from lexiseg.runs.run import Run

OVERHEAD = 20  # taking up an utterance costs as much effort as reading this many phones
SHORTLIST = 10  # utterances looked at for each one chosen


def worth_correcting(
    run: Run, entries: NDArray[np.int64], confidence: NDArray[np.float32] | None, limit: int
) -> list[int]:
    """The utterances that settle the most doubt for the effort, best first.

    `entries` [T] is each token's place in the lexicon. A doubtful word counts for more the more
    often it occurs, and for nothing once an utterance higher on the list has it.
    """
    corpus, offsets = run.dataset.corpus, run.token_offsets
    counts = np.bincount(entries)[entries]
    doubt = 1 / counts if confidence is None else 1 - confidence
    gains = doubt * np.log1p(counts)
    efforts = corpus.lengths + OVERHEAD
    bounds = np.add.reduceat(gains, offsets[:-1]) / efforts
    candidates = np.flatnonzero(~corpus.known & (bounds > 0))
    candidates = candidates[np.argsort(-bounds[candidates], kind="stable")[: SHORTLIST * limit]]
    # Gains only fall as words get settled, so an old one is a bound, checked when it is on top.
    queue = list(zip((-bounds[candidates]).tolist(), candidates.tolist(), strict=True))
    settled: set[int] = set()
    chosen: list[int] = []
    while queue and len(chosen) < limit:
        _, utterance = heapq.heappop(queue)
        tokens = slice(offsets[utterance], offsets[utterance + 1])
        words = dict(zip(entries[tokens].tolist(), gains[tokens].tolist(), strict=True))
        gain = sum(words[entry] for entry in words.keys() - settled) / int(efforts[utterance])
        if gain <= 0:
            continue
        if queue and gain < -queue[0][0]:
            heapq.heappush(queue, (-gain, utterance))
        else:
            chosen.append(utterance)
            settled.update(words)
    return chosen
