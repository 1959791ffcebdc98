"""The commonest ways in which a segmentation differs from the reference."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus, token_spans


@dataclass(frozen=True)
class Mistake:
    """A stretch between two boundaries that both sides have, cut differently within."""

    reference: str
    found: str
    kind: str
    count: int
    utterance: int  # the first that has it


def commonest_mistakes(
    corpus: Corpus, ends: NDArray[np.bool_], reference: NDArray[np.bool_], limit: int
) -> list[Mistake]:
    starts, stops = token_spans(ends & reference)
    wrong = np.logical_or.reduceat(ends != reference, starts)
    wrong &= ~corpus.known[corpus.utterance_of(starts)]
    spans = list(zip(starts[wrong].tolist(), stops[wrong].tolist(), strict=True))
    # Each phone with its two cuts as one number, so that a slice of bytes names a mistake.
    codes = (corpus.phones * 4 + ends * 2 + reference).astype(np.int32).tobytes()
    keys = [codes[4 * start : 4 * stop] for start, stop in spans]
    first = dict(zip(reversed(keys), reversed(spans), strict=True))

    def words(cuts: NDArray[np.bool_], start: int, stop: int) -> str:
        phones = (
            corpus.inventory[corpus.phones[i]] + " " * cuts[i].item() for i in range(start, stop)
        )
        return "".join(phones).rstrip()

    mistakes = []
    for key, count in Counter(keys).most_common(limit):
        start, stop = first[key]
        kind = _kind(ends[start : stop - 1].any(), reference[start : stop - 1].any())
        utterance = int(corpus.utterance_of(np.array(start)))
        texts = words(reference, start, stop), words(ends, start, stop)
        mistakes.append(Mistake(*texts, kind, count, utterance))
    return mistakes


def _kind(extra_cut: np.bool_, missed_cut: np.bool_) -> str:
    if extra_cut and missed_cut:
        return "cut in the wrong place"
    return "split" if extra_cut else "run together"
