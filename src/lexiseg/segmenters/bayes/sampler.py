"""A Markov chain over segmentations and, optionally, over the hyperparameters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import exp, log

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, gammaln, logit

from lexiseg.segmenters.bayes.restaurants import CUSTOMERS, Restaurants, empty_restaurants
from lexiseg.segmenters.bayes.sweep import Chain, new_scratch, seat_all, sweep
from lexiseg.segmenters.lattice.index import NONE, Lattice

_STEPS = (1.5, 0.3, 0.05)  # of the hyperparameters' random walks
PRIOR_MEAN = 1e4  # a concentration's prior is exponential, and so nearly flat


@dataclass(frozen=True)
class Hyperparameters:
    alpha: float
    beta: float | None  # None in the unigram model
    word_end: float  # the probability that a new word ends after each phone
    phones: int  # a new word's phones are uniform over this many

    def base(self, longest: int) -> NDArray[np.float64]:
        """[longest + 1] by length. In the bigram model, half of all new words are EDGE."""
        lengths = np.arange(longest + 1)
        base = (
            self.word_end * (1 - self.word_end) ** (lengths - 1.0) / float(self.phones) ** lengths
        )
        if self.beta is not None:
            base /= 2
        base[0] = 0.5
        return base


class Sampler:
    state: Restaurants

    def __init__(
        self, lattice: Lattice, hyperparameters: Hyperparameters, seed: Sequence[int], window: int
    ) -> None:
        corpus = lattice.corpus
        self.hyperparameters, self.window = hyperparameters, window
        self.random = np.random.default_rng(seed)
        self.lengths = np.append(np.uint8(0), lattice.length)  # by word id
        ids = lattice.ids
        # It starts with every cut that is allowed, and every event at a table of its own.
        tables = np.arange(len(ids) + len(corpus), dtype=np.int32)
        self.chain = Chain(ids, corpus.offsets, (ids != NONE).any(axis=1), tables)
        self.events = np.empty((corpus.lengths.max() + 1, 4), np.int64)
        self.scratch = new_scratch(window, ids.shape[1])

    def sweep(self, temperature: float = 1.0) -> None:
        chain, given, blocks = self.chain, self.hyperparameters, self._blocks()
        base = given.base(chain.ids.shape[1])
        # The events so far, and then at most a word for each phone of a block and two more.
        seatings = int(chain.ends.sum()) + len(chain.tables) + 2 * len(blocks)
        bigram, beta = given.beta is not None, given.beta or 0.0
        self.state = empty_restaurants(bigram, given.alpha, beta, base, len(self.lengths), seatings)
        seat_all(self.state, chain, self.events, np.zeros(chain.tables.max() + 1, np.int32))
        self.scratch.unseen[: len(base)] = base ** (1 / temperature)
        sweep(self.state, chain, blocks, 1 / temperature, self.scratch, self.random)

    def _blocks(self) -> NDArray[np.int64]:
        """Rows of (utterance, first phone, stop). Long utterances are cut at a random phase."""
        starts, stops = self.chain.offsets[:-1], self.chain.offsets[1:]
        phase = self.random.integers(self.window) * (stops - starts > self.window)
        counts = -((starts - phase - stops) // self.window)
        owner = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
        first = (starts - phase)[owner] + place * self.window
        edges = np.clip([first, first + self.window], starts[owner], stops[owner])
        return np.column_stack((owner, *edges))

    def resample_shared(self) -> None:
        """Alpha and word_end, given the last sweep's seating. The shared tables are summed out."""
        state, now = self.state, self.hyperparameters
        words = np.flatnonzero(state.served)
        served, lengths = state.served[words], self.lengths[words]

        def likelihood(alpha: float, word_end: float) -> float:
            prior = alpha * replace(now, word_end=word_end).base(len(state.base) - 1)[lengths]
            seated = (gammaln(served + prior) - gammaln(prior)).sum()
            return float(seated + gammaln(alpha) - gammaln(state.totals[CUSTOMERS] + alpha))

        alpha = self._concentration(now.alpha, lambda alpha: likelihood(alpha, now.word_end))

        def of_log_odds(log_odds: float) -> float:
            word_end = float(expit(log_odds))
            return likelihood(alpha, word_end) + log(word_end * (1 - word_end))

        word_end = float(expit(self._walk(logit(now.word_end), of_log_odds)))
        self.hyperparameters = replace(now, alpha=alpha, word_end=word_end)

    def resample_beta(self) -> None:
        state, now = self.state, self.hyperparameters
        if now.beta is None:
            return
        sizes, tables = state.followers[state.followers > 0], state.totals[CUSTOMERS]

        def likelihood(beta: float) -> float:
            return float(tables * log(beta) + (gammaln(beta) - gammaln(sizes + beta)).sum())

        self.hyperparameters = replace(now, beta=self._concentration(now.beta, likelihood))

    def _concentration(self, value: float, likelihood: Callable[[float], float]) -> float:
        def of_log(x: float) -> float:
            return likelihood(exp(x)) + x - exp(x) / PRIOR_MEAN

        return exp(self._walk(log(value), of_log))

    def _walk(self, point: float, log_density: Callable[[float], float]) -> float:
        here = log_density(point)
        for step in _STEPS:
            trial = point + step * self.random.normal()
            if (there := log_density(trial)) > here - self.random.exponential():
                point, here = trial, there
        return point
