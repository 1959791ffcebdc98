"""Minimising the regularised objective, over a set of entries that is revised between rounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.maxent.objective import Objective, Problem
from lexiseg.segmenters.maxent.owlqn import Evaluation, Vector, descend, dot

# For each setting, the sign allowed to the constraints' weights and to the entries'; 0 is either.
SIGNS = {"none": (0, 0), "ot": (-1, 0), "lexical": (0, 1), "both": (-1, 1)}

_MARGIN = 0.01  # by which a form's gradient must exceed the L1 term for it to become an entry
_STEPS_ON_COUNTS = 60
_TELLING_COUNT = 5  # rarer underlying forms are too noisy to measure a process by


@dataclass(frozen=True, eq=False)
class Fit:
    objective: Objective
    weights: Vector
    value: float = inf  # the regularised negative log-likelihood

    @property
    def constraints(self) -> Vector:
        return self.weights[: len(self.objective.problem.constraints.listed)]

    @property
    def lexical(self) -> Vector:
        return self.weights[len(self.constraints) :]

    def with_entries(self, entries: NDArray[np.int64], lexical: Vector) -> Fit:
        weights = np.concatenate((self.constraints, lexical))
        return Fit(Objective(self.objective.problem, entries), weights)


@dataclass(frozen=True)
class Trainer:
    l1: float
    l2: float
    signs: tuple[int, int]
    rounds: int
    iterations: int  # in each round
    merge: bool

    def train(
        self,
        problem: Problem,
        spans: NDArray[np.float32] | None,
        progress: Callable[[int, int], None],
    ) -> Iterator[Fit]:
        """Start from these span probabilities, or else from zero. Yields after every round."""
        fit, total = self._first_fit(problem, spans), self.rounds * self.iterations
        for number in range(self.rounds):
            if number and self.merge and problem.candidates.processes:
                fit = self._merged(fit)
            fit = self._revised(fit)
            steps = self._descend(fit, fit.objective.of_corpus, self.iterations)
            for done, step in enumerate(steps, number * self.iterations):
                fit = step
                progress(done, total)
            yield fit
        progress(total, total)

    def _first_fit(self, problem: Problem, spans: NDArray[np.float32] | None) -> Fit:
        constraints = np.zeros(len(problem.constraints.listed))
        if spans is None:
            return Fit(Objective(problem, np.empty(0, np.int64)), constraints)
        # At the optimum, L1 takes its strength off each entry's count and leaves that to the rest.
        counts = problem.candidates.counts(spans)
        entries = np.flatnonzero(counts > self.l1 + _MARGIN)
        kept = counts[entries] - self.l1
        floor = (counts.sum() - kept.sum() + 1) / len(counts)
        weights = np.concatenate((constraints, np.log1p(kept / floor)))
        return self._fitted_to(spans, Fit(Objective(problem, entries), weights))

    def _revised(self, fit: Fit) -> Fit:
        """Drop the entries that rest at zero, and add the forms that would leave it."""
        gradient = fit.objective.lexical_gradient(fit.weights)
        pull = -gradient if self.signs[1] else np.abs(gradient)
        lexical = np.zeros(len(gradient))
        lexical[fit.objective.entries] = fit.lexical
        entries = np.flatnonzero((lexical != 0) | (pull > self.l1 + _MARGIN))
        return fit.with_entries(entries, lexical[entries])

    def _merged(self, fit: Fit) -> Fit:
        """Take the entry from each form that is mostly the output of a process.

        A frequent reduced form otherwise keeps an entry of its own, and the process looks rarer
        than it is. Gradient steps do not get past this, as all such entries must go at once.
        """
        candidates, entries = fit.objective.problem.candidates, fit.objective.entries
        spans = fit.objective.posterior(fit.weights).spans
        counts = candidates.counts(spans)
        derived = np.zeros(len(counts))
        for surface, underlying in candidates.pairs[1:]:
            if (telling := counts[underlying] >= _TELLING_COUNT).any():
                odds = np.median(counts[surface[telling]] / counts[underlying[telling]])
                derived[surface] += odds * counts[underlying]
        kept = 2 * derived[entries] <= counts[entries]
        return self._fitted_to(spans, fit.with_entries(entries[kept], fit.lexical[kept]))

    def _fitted_to(self, spans: NDArray[np.float32], fit: Fit) -> Fit:
        smooth = partial(fit.objective.of_counts, counts=fit.objective.count(spans))
        *_, last = self._descend(fit, smooth, _STEPS_ON_COUNTS)
        return last

    def _descend(
        self, fit: Fit, smooth: Callable[[Vector], Evaluation], steps: int
    ) -> Iterator[Fit]:
        def with_l2(weights: Vector) -> Evaluation:
            value, gradient, curvature = smooth(weights)
            value += self.l2 * dot(weights, weights)
            return Evaluation(value, gradient + 2 * self.l2 * weights, curvature + 2 * self.l2)

        signs = np.repeat(np.array(self.signs, float), [len(fit.constraints), len(fit.lexical)])
        for weights, value in islice(descend(with_l2, fit.weights, self.l1, signs), steps + 1):
            yield Fit(fit.objective, weights, value)
