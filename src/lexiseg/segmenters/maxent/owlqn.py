"""OWL-QN (Andrew and Gao 2007): L-BFGS with an L1 term, extended to sign constraints."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

MEMORY = 10
SUFFICIENT_DECREASE = 1e-4
BACKTRACKS = 20


class Evaluation(NamedTuple):
    """The smooth part of an objective at one point."""

    value: float
    gradient: Vector
    curvature: Vector  # a positive guess at the Hessian's diagonal, to precondition with


def dot(first: Vector, second: Vector) -> float:
    """Summed in one order: BLAS would round differently with each number of threads."""
    return float((first * second).sum())


def pseudo_gradient(point: Vector, gradient: Vector, l1: float, signs: Vector) -> Vector:
    """The slope of the whole objective along each axis; zero where no allowed move descends."""
    upward = np.where(signs < 0, 0.0, np.minimum(gradient + l1, 0.0))
    downward = np.where(signs > 0, 0.0, np.maximum(gradient - l1, 0.0))
    return np.where(point == 0, upward + downward, gradient + l1 * np.sign(point))


def descend(
    smooth: Callable[[Vector], Evaluation], start: Vector, l1: float, signs: Vector
) -> Iterator[tuple[Vector, float]]:
    """Minimise smooth(x) + l1 |x| with signs * x >= 0, yielding each point and its value.

    The first point is `start`, made feasible. The iterator ends when no step descends.
    """
    point = np.where(signs * start < 0, 0.0, start)
    here = smooth(point)
    value = here.value + l1 * np.abs(point).sum()
    history: deque[tuple[Vector, Vector]] = deque(maxlen=MEMORY)
    yield point, value

    while (slope := pseudo_gradient(point, here.gradient, l1, signs)).any():
        direction = -_newton_step(slope, history, here.curvature)
        orthant = np.where(point == 0, -np.sign(slope), np.sign(point))
        # Where the objective is smooth at zero, there is no reason to stop there.
        walled = (signs != 0) | (l1 > 0)
        for backtrack in range(BACKTRACKS):
            trial = point + direction * 0.5**backtrack
            trial[walled & (trial * orthant <= 0)] = 0.0
            there = smooth(trial)
            trial_value = there.value + l1 * np.abs(trial).sum()
            if trial_value < value + SUFFICIENT_DECREASE * min(dot(slope, trial - point), 0.0):
                break
        else:
            if not history:
                return
            history.clear()
            continue

        step = trial - point
        # Weights held at zero say nothing about the curvature among the others.
        change = np.where(step == 0, 0.0, there.gradient - here.gradient)
        if dot(step, change) > 0:
            history.append((step, change))
        point, here, value = trial, there, trial_value
        yield point, value


def _newton_step(slope: Vector, history: deque[tuple[Vector, Vector]], curvature: Vector) -> Vector:
    """The L-BFGS estimate of the inverse Hessian, times `slope`."""
    result = slope.copy()
    shares = []
    for step, change in reversed(history):
        shares.append(dot(step, result) / dot(step, change))
        result -= shares[-1] * change
    result /= curvature
    if history:
        step, change = history[-1]
        result *= dot(step, change) / dot(change, change / curvature)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        result += (share - dot(change, result) / dot(step, change)) * step
    return result
