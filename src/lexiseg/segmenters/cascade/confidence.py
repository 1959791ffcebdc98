"""How far each token and each type can be trusted."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.segmenters.cascade.review import sigmoid
from lexiseg.segmenters.cascade.text import Text


def token_confidence(
    end_probability: NDArray[np.float64], ends: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """[T] the probability of a cut at both ends of a word and none within."""
    starts, stops = token_spans(ends)
    as_found = np.where(ends, end_probability, 1 - end_probability)
    return np.multiply.reduceat(as_found, starts) * np.append(1, as_found[stops[:-1] - 1])


def type_confidence(
    text: Text, ends: NDArray[np.bool_], confidence: NDArray[np.float64]
) -> NDArray[np.float64]:
    """[T] the probability that the token's form is a word of the language."""
    return confidence
