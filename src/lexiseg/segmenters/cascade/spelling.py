"""How likely a string is as a new word: a phone trigram over the lexicon, each type counted once.

A word's first phones are predicted from how words begin, backing off to the trigram.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.cascade.text import Text
from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.jit import inline_kernel, kernel, wide

ORDER = 3
_INSIDE, _FINAL, _INITIAL = range(3)
_SMOOTHING = 2.0  # times the root of a history's count, as the kinds of follower grow with it


class Spelling(NamedTuple):
    grams: NDArray[np.int32]  # [N, >= ORDER]
    counts: NDArray[np.int32]  # [grams, 3] types with each n-gram inside, final and initial
    totals: NDArray[np.int64]  # types, and their phones


def empty_spelling(text: Text) -> Spelling:
    return Spelling(text.grams, np.zeros((text.gram_count, 3), np.int32), np.zeros(2, np.int64))


class Speller:
    """The probability of any span of the text, under a fixed lexicon."""

    def __init__(self, text: Text, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> None:
        """`starts` and `stops` give one token of each type."""
        model = empty_spelling(text)
        _learn_all(model, starts, stops)
        steps, self._finish = np.ones((len(text.grams), ORDER + 1)), np.ones(text.grams.shape)
        predict(model, 0, steps, self._finish)
        self._steps = np.log(steps)
        self._deep = np.cumsum(self._steps[:, ORDER])
        for depth in range(1, ORDER):  # column k now holds a word's first k + 1 phones
            self._steps[depth:, depth] += self._steps[depth - 1 : -1, depth - 1]

    def log_probability(
        self, starts: NDArray[np.int64], stops: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        head = np.minimum(stops - starts, ORDER) - 1
        rest = self._deep[stops - 1] - self._deep[starts + head]
        return self._steps[starts + head, head] + rest + np.log(self._finish[stops - 1, head])


@kernel
def learn(model: Spelling, start: int, stop: int, change: int) -> None:
    """Add the word at this span to the lexicon (`change` is 1), or take it out (-1)."""
    grams, counts, totals = model
    totals[0] += change
    totals[1] += change * (stop - start)
    for j in range(start, stop):
        for k in range(min(j - start + 1, ORDER)):
            counts[grams[j, k], _INSIDE] += change
            counts[grams[j, k], _FINAL] += change * (j == stop - 1)
            counts[grams[j, k], _INITIAL] += change * (j - k == start)


@kernel
def _learn_all(model: Spelling, starts: NDArray[np.int64], stops: NDArray[np.int64]) -> None:
    for word in range(len(starts)):
        learn(model, starts[word], stops[word], wide(1))


@inline_kernel
def _smooth(count: float, history: float, prior: float) -> float:
    strength = _SMOOTHING * math.sqrt(history + 1)
    return (count + strength * prior) / (history + strength)


@kernel
def predict(
    model: Spelling, first: int, steps: NDArray[np.float64], finish: NDArray[np.float64]
) -> None:
    """For the phones from `first` on, as many as `steps` has rows:

    `steps[j, k]` is the probability of the phone after k others of its word (or more, at ORDER),
    and `finish[j, k]` that of the word's end, once it has k + 1 phones (or more, at ORDER - 1).
    """
    grams, counts, totals = model
    types, events = totals[0], totals[0] + totals[1]
    for j in range(len(steps)):
        g = first + j
        phone = (counts[grams[g, 0], _INSIDE] + 0.5) / (events + 20)
        end = (types + 1) / (events + 5)
        steps[j, 0] = (counts[grams[g, 0], _INITIAL] + 10 * phone) / (types + 10)
        for k in range(ORDER):
            gram = grams[g, k]
            if gram == NONE:
                break
            if k:
                history = grams[g - 1, k - 1]
                phone = _smooth(counts[gram, _INSIDE], counts[history, _INSIDE], phone)
                steps[j, k] = _smooth(counts[gram, _INITIAL], counts[history, _INITIAL], phone)
            if k < ORDER - 1:
                end = _smooth(counts[gram, _FINAL], counts[gram, _INSIDE], end)
                # Words that begin so and go on speak against it. If one stopped, it is not new.
                finish[j, k] = _smooth(0, counts[gram, _INITIAL], end)
        steps[j, ORDER], finish[j, ORDER - 1] = phone, end
