"""The review: a second opinion on every gap, from evidence that the sampler cannot weigh."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY
from lexiseg.segmenters.cascade.context import context_log_odds
from lexiseg.segmenters.cascade.junctions import Junctions
from lexiseg.segmenters.cascade.text import Text
from lexiseg.segmenters.lattice.jit import together

# The weights of the user's evidence, until known sentences say otherwise.
_VOUCHED = (0.3, 0.5, 1.0, -2.0)  # left part, right part, only those, whole
_PRECEDENT = 0.7
_KNOWN_CONTEXT = 0.0
_PRIOR_PRECISION = 20.0  # how firmly weights keep to their defaults


@dataclass(frozen=True)
class Review:
    """The weight of each kind of evidence, in the log odds of a cut."""

    bias: float
    lexical: float
    rarity: float
    suffix: float
    context: float

    def run(self, text: Text, ends: NDArray[np.bool_]) -> NDArray[np.float64]:
        """[N] the probability of a word end."""
        ends, gaps = text.path(ends), text.gaps
        probability = np.ones(len(ends))
        if not len(gaps):
            return probability
        junctions = Junctions(text, ends)
        lexical, context, suffix = together(
            junctions.lexical,
            lambda: context_log_odds(text, ends, gaps[junctions.teaches], 2),
            junctions.suffix,
        )
        evidence = [
            (self.bias, np.ones(len(gaps))),
            (self.lexical, lexical),
            (self.rarity, junctions.rarity()),
            (self.suffix, suffix),
            (self.context, context),
        ]
        known, given = text.known[gaps], text.corpus.hints == BOUNDARY
        if known.any() or len(text.listed):
            evidence += zip(_VOUCHED, junctions.vouched(), strict=True)
        if known.any():
            evidence.append((_PRECEDENT, junctions.precedent()))
            evidence.append((_KNOWN_CONTEXT, context_log_odds(text, given, gaps[known], 4)))
        weights, values = (np.array(side) for side in zip(*evidence, strict=True))
        if known.any():
            weights = _refit(weights, values[:, known].T, given[gaps[known]])
        # Not `@`, after which the threads of BLAS would spin on cores that ours need.
        probability[gaps] = sigmoid(np.einsum("e,eg->g", weights, values))
        return probability


def sigmoid(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return (1 + np.tanh(log_odds / 2)) / 2


def _refit(
    defaults: NDArray[np.float64], examples: NDArray[np.float64], labels: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Logistic regression with a Gaussian prior at `defaults`.

    Each step uses the greatest curvature that the loss can have, so it never overshoots.
    """
    step = np.linalg.inv(examples.T @ examples / 4 + _PRIOR_PRECISION * np.eye(len(defaults)))
    weights = defaults.copy()
    for _ in range(100):
        errors = sigmoid(examples @ weights) - labels
        weights -= step @ (errors @ examples + _PRIOR_PRECISION * (weights - defaults))
    return weights
