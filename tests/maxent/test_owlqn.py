from itertools import islice, pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from lexiseg.segmenters.maxent.owlqn import Evaluation, descend

SIZE = 12


def logistic_regression(seed):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(80, SIZE)) * random.uniform(0.2, 3, SIZE)
    labels = random.random(80) < expit(inputs @ random.normal(size=SIZE) / 3)

    def smooth(weights):
        scores = inputs @ weights
        value = (np.logaddexp(0, scores) - labels * scores).sum()
        return Evaluation(value, inputs.T @ (expit(scores) - labels), (inputs**2).sum(axis=0) / 4)

    return smooth


def reference(smooth, l1, signs):
    """L-BFGS-B on the positive and negative parts, where the L1 term is smooth."""

    def split(parts):
        value, gradient, _ = smooth(parts[:SIZE] - parts[SIZE:])
        return value + l1 * parts.sum(), np.concatenate((gradient, -gradient)) + l1

    bounds = [(0, 0 if sign == -side else None) for side in (1, -1) for sign in signs]
    options = {"ftol": 1e-15, "gtol": 1e-10}
    result = minimize(split, np.zeros(2 * SIZE), jac=True, bounds=bounds, options=options)
    return result.x[:SIZE] - result.x[SIZE:], result.fun


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("l1", [0.0, 0.5, 6.0])
@pytest.mark.parametrize("pattern", [(0,), (1,), (-1, 0, 1)])
def test_reaches_the_reference_optimum_within_the_signs(seed, l1, pattern):
    smooth, signs = logistic_regression(seed), np.resize(np.array(pattern, float), SIZE)

    def watched(weights):
        assert (signs * weights >= 0).all()
        return smooth(weights)

    start = np.random.default_rng(seed).normal(size=SIZE)
    points, values = zip(*islice(descend(watched, start, l1, signs), 200), strict=True)
    best, least = reference(smooth, l1, signs)

    assert all(later < earlier for earlier, later in pairwise(values))
    assert values[-1] == pytest.approx(least, abs=1e-8)
    assert points[-1] == pytest.approx(best, abs=1e-4)
    assert ((points[-1] == 0) == (np.abs(best) < 1e-8)).all()
