"""Where training starts: unigram EM."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.description import description_length
from lexiseg.segmenters.lattice.em import train_unigram
from lexiseg.segmenters.lattice.inference import viterbi
from lexiseg.segmenters.maxent.candidates import Candidates

_ITERATIONS = 20
_VOWELLESS_EXTRA = 4  # phones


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
