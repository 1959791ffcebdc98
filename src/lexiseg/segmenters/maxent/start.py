"""Where training starts: unigram EM, which also finds a first d without a reference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.description import description_length
from lexiseg.segmenters.lattice.em import train_unigram
from lexiseg.segmenters.lattice.inference import viterbi
from lexiseg.segmenters.maxent.candidates import Candidates

D_GRID = tuple(hundredths / 100 for hundredths in range(130, 181, 2))
_FIRST_D = 1.54
_ITERATIONS = 20
_VOWELLESS_EXTRA = 4  # phones


@dataclass(frozen=True, eq=False)
class Start:
    d: float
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
    return Start(d, posterior.spans, description_length(lattice, viterbi(lattice, weights)))


def shortest_start(start_at: Callable[[float], Start]) -> Start:
    """Walk along the grid for as long as the description gets shorter."""
    first = D_GRID.index(_FIRST_D)
    best = start_at(_FIRST_D)
    for side in (D_GRID[first + 1 :], D_GRID[:first][::-1]):
        for d in side:
            start = start_at(d)
            if start.description_length >= best.description_length:
                break
            best = start
        if best.d != _FIRST_D:
            break
    return best
