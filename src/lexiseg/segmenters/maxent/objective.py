"""The likelihood and its gradient, while only some underlying forms have lexical weights.

Those forms are the *entries*. A surface form that one of them explains is a *group* of its own.
All others are pooled into one group per shape, so that an evaluation handles tens of thousands of
weights in place of millions, with the same result. A *cell* is a group in a context, and a *row*
is one analysis of a cell.

A vector of weights holds the constraints' and then the entries'.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.inference import Posterior, forward_backward
from lexiseg.segmenters.maxent.candidates import Candidates, sum_by
from lexiseg.segmenters.maxent.constraints import Constraints
from lexiseg.segmenters.maxent.owlqn import Evaluation, Vector, dot

_LEAST_LOG = -230.0  # no word is impossible, and no product of two underflows
_LEAST_CURVATURE = 1.0


@dataclass(frozen=True, eq=False)
class Problem:
    candidates: Candidates
    constraints: Constraints
    d: float
    penalise_underlying: bool


@dataclass(frozen=True, eq=False)
class Distribution:
    log_normalisers: Vector  # [contexts] log Z
    probabilities: Vector  # [rows] P(s, u | c) for one form of the row's group
    cells: Vector  # [cells] Q(s | c)
    shares: Vector  # [rows] the row's part of its cell


class Objective:
    def __init__(self, problem: Problem, entries: NDArray[np.int64]) -> None:
        self.problem, self.entries = problem, entries
        candidates = problem.candidates
        lattice, triples, shapes = candidates.lattice, candidates.triples, candidates.shape_sizes

        number = np.full(len(lattice), len(entries), np.int32)  # the last stands for no entry
        number[entries] = np.arange(len(entries))
        lexical = [
            (surface[listed], number[underlying[listed]])
            for surface, underlying in candidates.pairs
            for listed in [np.flatnonzero(number[underlying] < len(entries))]
        ]
        alone = np.unique(np.concatenate([surface for surface, _ in lexical]))
        self.group = candidates.shape.copy()  # [V]
        self.group[alone] = len(shapes) + np.arange(len(alone))
        shape = np.concatenate((np.arange(len(shapes)), candidates.shape[alone]))
        self.groups = len(shape)
        entry = np.full((len(lexical), self.groups), len(entries))
        for analysis, (surface, numbers) in enumerate(lexical):
            entry[analysis, self.group[surface]] = numbers

        # Each group takes a copy of its shape's triples.
        bounds = np.searchsorted(triples.shape, np.arange(len(shapes) + 1))
        copies = np.diff(bounds)[shape]
        self.row_group = np.repeat(np.arange(self.groups), copies)
        shift = bounds[shape] - (np.cumsum(copies) - copies)
        self.row_triple = np.arange(copies.sum()) + shift[self.row_group]
        self.row_analysis = triples.analysis[self.row_triple]
        self.row_context = triples.context[self.row_triple]
        self.row_cell = self.row_group * candidates.contexts + self.row_context
        self.row_entry = entry[self.row_analysis, self.row_group]
        self.row_size = np.bincount(self.group, minlength=self.groups)[self.row_group]
        self.cells = self.groups * candidates.contexts

        lost = np.array([0, *(not process.becomes for process in candidates.processes)])
        lengths = triples.length + problem.penalise_underlying * lost[triples.analysis]
        self.row_log_penalty = -(lengths.astype(np.float64) ** problem.d)[self.row_triple]

        cells = (self.group * np.int32(candidates.contexts))[lattice.ids]
        cells += candidates.span_context
        cells[lattice.ids == NONE] = NONE
        self.lattice = replace(lattice, ids=cells)  # its spans are cells, for inference alone

    def distribution(self, weights: Vector, log_normalisers: Vector | None = None) -> Distribution:
        """New text is scored with the normalisers of training."""
        violations = self.problem.constraints.violations
        constraints, lexical = np.split(weights, [violations.shape[1]])
        harmony = (violations @ constraints)[self.row_triple]
        harmony += np.append(lexical, 0.0)[self.row_entry]
        if log_normalisers is None:
            peak = harmony[self.row_size > 0].max()
            mass = self.row_size * np.exp(np.clip(harmony - peak, _LEAST_LOG, 0))
            totals = sum_by(self.row_context, mass, self.problem.candidates.contexts)
            log_normalisers = peak + np.log(np.where(totals > 0, totals, 1))
        logs = np.clip(harmony - log_normalisers[self.row_context], _LEAST_LOG, 0)
        penalised = np.exp(np.maximum(logs + self.row_log_penalty, _LEAST_LOG))
        cells = sum_by(self.row_cell, penalised, self.cells)
        return Distribution(log_normalisers, np.exp(logs), cells, penalised / cells[self.row_cell])

    def posterior(self, weights: Vector) -> Posterior:
        return forward_backward(self.lattice, self.distribution(weights).cells)

    def of_corpus(self, weights: Vector) -> Evaluation:
        """The negative log-likelihood of the unsegmented corpus."""
        distribution = self.distribution(weights)
        posterior = forward_backward(self.lattice, distribution.cells)
        return self._evaluate(-posterior.log_likelihood, distribution, posterior.counts)

    def of_counts(self, weights: Vector, counts: Vector) -> Evaluation:
        """The negative log-likelihood of words already counted by cell, which is far cheaper."""
        distribution = self.distribution(weights)
        seen = counts > 0
        value = -dot(counts[seen], np.log(distribution.cells[seen]))
        return self._evaluate(value, distribution, counts)

    def count(self, spans: NDArray[np.float32]) -> Vector:
        """[cells] expected words, from the probability of each span."""
        used = spans > 0
        return sum_by(self.lattice.ids[used], spans[used], self.cells)

    def lexical_gradient(self, weights: Vector) -> Vector:
        """[V] the gradient of `of_corpus` for every underlying form, entry or not."""
        candidates = self.problem.candidates
        distribution, posterior = self.distribution(weights), self.posterior(weights)
        expected = self._expected(distribution, posterior.counts)
        used = np.nonzero(posterior.spans)
        types, cells = candidates.lattice.ids[used], self.lattice.ids[used]
        gradient = np.zeros(len(self.group))
        for analysis, (surface, underlying) in enumerate(candidates.pairs):
            rows = self.row_analysis == analysis
            shares = sum_by(self.row_cell[rows], distribution.shares[rows], self.cells)
            observed = sum_by(types, posterior.spans[used] * shares[cells], len(gradient))
            by_group = sum_by(self.row_group[rows], expected[rows], self.groups)
            gradient[underlying] += by_group[self.group[surface]] - observed[surface]
        return gradient

    def best_analyses(self, distribution: Distribution) -> NDArray[np.int64]:
        """[cells] A tie goes to the faithful analysis."""
        shares = np.zeros((self.cells, len(self.problem.candidates.pairs)))
        shares[self.row_cell, self.row_analysis] = distribution.shares
        return shares.argmax(axis=1)

    def _expected(self, distribution: Distribution, counts: Vector) -> Vector:
        """[rows] how often the model would use one form of the row's group."""
        by_context = counts.reshape(self.groups, -1).sum(axis=0)
        return distribution.probabilities * by_context[self.row_context]

    def _evaluate(self, value: float, distribution: Distribution, counts: Vector) -> Evaluation:
        expected = self._expected(distribution, counts) * self.row_size
        observed = counts[self.row_cell] * distribution.shares
        expected, observed = self._by_feature(expected), self._by_feature(observed)
        curvature = np.maximum(expected, observed) + _LEAST_CURVATURE
        return Evaluation(value, expected - observed, curvature)

    def _by_feature(self, rows: Vector) -> Vector:
        violations = self.problem.constraints.violations
        constraints = sum_by(self.row_triple, rows, violations.shape[0]) @ violations
        lexical = sum_by(self.row_entry, rows, len(self.entries) + 1)[:-1]
        return np.concatenate((constraints, lexical))
