"""The times of timed records, as a Dataset has them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexiseg.dataset import Intervals, Reference
from lexiseg.formats.records import Span, Timing

_SAME_TIME = 0.011  # seconds


def intervals(spans: Sequence[Sequence[Span]]) -> Intervals:
    """From each utterance's spans."""
    flat = [span for own in spans for span in own]
    return Intervals(
        np.repeat(np.arange(len(spans)), list(map(len, spans))),
        np.array([span[:2] for span in flat], np.float64).reshape(-1, 2),
        tuple(span.label for span in flat),
    )


def before_silence(timings: Sequence[Timing]) -> NDArray[np.bool_]:
    """[N] the phones that a silence follows."""
    marks = []
    for timing in timings:
        ends = timing.phones[:, 1]
        follows = np.searchsorted(ends, [silence.start for silence in timing.silences], "right")
        marks.append(np.bincount(follows, minlength=len(ends) + 1)[1:] > 0)
    return np.concatenate(marks)


def timed_reference(timings: Sequence[Timing]) -> Reference | None:
    """Words are also given as phones if they end where phones do; discovered units do not."""
    if any(timing.words is None for timing in timings):
        return None
    ends, misses = [], []
    for timing in timings:
        stops = np.array([word.end for word in timing.words or () if word.label])
        last = np.searchsorted(timing.phones.mean(axis=1), stops).clip(1) - 1
        misses.append(np.abs(timing.phones[last, 1] - stops) > _SAME_TIME)
        ends.append(np.bincount(last, minlength=len(timing.phones)) > 0)
        ends[-1][-1] = True
    missed = np.concatenate(misses)
    aligned = missed.sum() <= 0.1 * len(missed)
    timed = intervals([timing.words or () for timing in timings])
    return Reference(np.concatenate(ends) if aligned else None, timed=timed)
