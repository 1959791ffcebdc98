"""A logistic regression from the phones around a gap to whether it is cut."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.cascade.text import GRAM_LENGTH, Text
from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.jit import in_threads, kernel

_BLOCK = 24  # gaps that stay together in one fold, since neighbours give each other away
_RATE, _BIAS_RATE = 0.2, 0.002


def context_log_odds(
    text: Text, ends: NDArray[np.bool_], examples: NDArray[np.int64], folds: int
) -> NDArray[np.float64]:
    """For each of `text.gaps`, after learning from `ends` at the gaps `examples`.

    An example is judged by a model that never saw it, so only regularities carry over.
    """
    blocks = np.random.default_rng(0).permutation(len(examples) // _BLOCK + 1)
    order = (blocks[:, None] * _BLOCK + np.arange(_BLOCK)).ravel()
    order = order[order < len(examples)]
    shuffled, fold_of = examples[order], order // _BLOCK % folds
    is_other = ~text.pauses
    is_other[examples] = False
    others = np.flatnonzero(is_other)
    log_odds = np.zeros(len(ends))

    def run(fold: int) -> NDArray[np.float64]:
        weights = np.zeros((text.gram_count + 1, GRAM_LENGTH + 1, 2), np.float32)
        _pass(text.grams, weights, shuffled[fold_of != fold], ends, True)
        held_out = np.sort(shuffled[fold_of == fold])
        log_odds[held_out] = _pass(text.grams, weights, held_out, ends, False)
        return _pass(text.grams, weights, others, ends, False)

    log_odds[others] = np.mean(in_threads(run, range(folds)), axis=0)
    return log_odds[text.gaps]


@kernel
def _pass(
    grams: NDArray[np.int32], weights: NDArray[np.float32], gaps: NDArray[np.int64],
    ends: NDArray[np.bool_], learning: bool,
) -> NDArray[np.float64]:  # fmt: skip
    """The log odds at `gaps`, with a step of AdaGrad after each if `learning`.

    `weights[gram, phones of it after the gap]` holds a weight and its squared gradients.
    The last gram is the bias.
    """
    log_odds = np.empty(len(gaps))
    for place, j in enumerate(gaps):
        total = weights[-1, 0, 0] - 1.0
        for after in range(min(GRAM_LENGTH + 1, len(grams) - j)):
            for k in range(max(after - 1, 0), GRAM_LENGTH):
                if grams[j + after, k] != NONE:
                    total += weights[grams[j + after, k], after, 0]
        log_odds[place] = total
        if not learning:
            continue
        error = 1 / (1 + math.exp(-total)) - ends[j]
        weights[-1, 0, 0] -= _BIAS_RATE * error
        for after in range(min(GRAM_LENGTH + 1, len(grams) - j)):
            for k in range(max(after - 1, 0), GRAM_LENGTH):
                gram = grams[j + after, k]
                if gram != NONE:
                    weights[gram, after, 1] += error * error
                    weights[gram, after, 0] -= (
                        _RATE * error / math.sqrt(1 + weights[gram, after, 1])
                    )
    return log_odds
