"""Where training starts: unigram EM, which is also the yardstick for choosing d."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.description import description_length
from lexiseg.segmenters.lattice.em import train_unigram
from lexiseg.segmenters.lattice.inference import viterbi
from lexiseg.segmenters.maxent.candidates import Candidates
from lexiseg.segmenters.maxent.training import Fit

_ITERATIONS = 20
_VOWELLESS_EXTRA = 4  # phones
_D_STEP, _MOST_D_STEPS = 0.02, 20
_SHATTERED = 1.25  # times as many words as EM finds


@dataclass(frozen=True, eq=False)
class Start:
    spans: NDArray[np.float32]  # [N, L] the probability of each span
    description_length: float


def em_start(candidates: Candidates, d: float, prefer_vowels: bool) -> Start:
    """With `prefer_vowels`, a form without one is penalised as if it were longer.

    Once a consonant has a lexical entry, no markedness weight can take it away again.
    """
    lattice = candidates.lattice
    extra = np.uint8(_VOWELLESS_EXTRA * prefer_vowels) * ~candidates.has_vowel
    weights, posterior = train_unigram(
        replace(lattice, length=lattice.length + extra), d, _ITERATIONS
    )
    return Start(posterior.spans, description_length(lattice, viterbi(lattice, weights)))


def lower_d(d: float, start: Start, train_at: Callable[[float], Fit]) -> Fit:
    """At one d, MaxEnt cuts more than EM does. Lower d until that has cost nothing."""
    best, least = None, inf
    most_words = _SHATTERED * start.spans.sum(dtype=np.float64)
    for step in range(_MOST_D_STEPS):
        fit = train_at(round(d - step * _D_STEP, 2))
        objective = fit.objective
        ends = viterbi(objective.lattice, objective.distribution(fit.weights).cells)
        # A small corpus can fall into single phones, which may even be its shortest description.
        if ends.sum() > most_words:
            continue
        length = description_length(objective.problem.candidates.lattice, ends)
        if length >= least:
            break
        best, least = fit, length
        if least <= start.description_length:
            break
    return best or fit
