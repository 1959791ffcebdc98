"""Goldwater's unigram and bigram segmenters: annealed chains, whose samples vote on each cut."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.scoring.scores import correct_tokens
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.bayes.sampler import Hyperparameters, Sampler
from lexiseg.segmenters.known import with_known, with_words
from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.lattice.jit import in_threads
from lexiseg.segmenters.settings import check_count, check_flag, check_number

_WINDOW = 40  # phones in a block; a longer one would be rejected more often
_ANNEALED, _SETTLED = 0.5, 0.8  # the part of the sweeps after which each is true
_SAMPLES = 50  # a chain is looked at this often, over all its sweeps
_SWEEPS_TO_APPLY = 30


class Dpseg(Segmenter):
    """The settings are explained in conf/arch/dpseg.yaml and dpseg-bigram.yaml."""

    learned: Arrays

    def __init__(
        self, alpha: float, beta: float | None, word_end: float, sample_hyperparameters: bool,
        temperature: float, sweeps: int, chains: int, max_length: int,
    ) -> None:  # fmt: skip
        self.initial = partial(
            Hyperparameters,
            float(check_number("alpha", alpha, 1e-3, 1e9)),
            None if beta is None else float(check_number("beta", beta, 1e-3, 1e9)),
            check_number("word_end", word_end, 0.001, 0.999),
        )
        self.sample_hyperparameters = check_flag("sample_hyperparameters", sample_hyperparameters)
        self.temperature = check_number("temperature", temperature, 1, 100)
        self.sweeps = check_count("sweeps", sweeps)
        self.chains = check_count("chains", chains)
        self.max_length = check_count("max_length", max_length, most=40)

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        heard = with_words(corpus, corpus.word_list)
        initial = self.initial(len(corpus.inventory))
        result = self._sample(corpus, heard, initial, self.sweeps, self.sample_hyperparameters, job)
        self.learned = {
            "phones": heard.phones,
            "lengths": heard.lengths,
            "ends": heard.obey_hints(np.resize(result.ends, len(heard.phones))),
            "inventory_size": np.array(len(corpus.inventory)),
            **{name: np.array(value) for name, value in result.diagnostics.items()},
        }
        return result

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        """Sample the new text beside the old, which keeps its words."""
        learned = self.learned
        both = with_known(corpus, learned["phones"], learned["lengths"], learned["ends"])
        given = Hyperparameters(
            float(learned["alpha"]),
            float(learned["beta"]) if "beta" in learned else None,
            float(learned["word_end"]),
            int(learned["inventory_size"]),
        )
        return self._sample(corpus, both, given, _SWEEPS_TO_APPLY, False, job)

    def state(self) -> Arrays:
        return self.learned

    def restore(self, state: Arrays) -> None:
        self.learned = state

    def _sample(
        self, corpus: Corpus, whole: Corpus, given: Hyperparameters, sweeps: int, adapt: bool,
        job: Job,
    ) -> Segmentation:  # fmt: skip
        """Run the chains over `whole`, and segment `corpus`, which is its beginning."""
        lattice = Lattice.build(whole, self.max_length)
        samplers = [Sampler(lattice, given, (job.seed, n), _WINDOW) for n in range(self.chains)]

        def advance(sampler: Sampler, steps: range) -> NDArray[np.bool_]:
            for step in steps:
                cooled = min((step + 1) / (_ANNEALED * sweeps), 1.0)
                sampler.sweep(1 / (cooled + (1 - cooled) / self.temperature))
                if adapt:
                    sampler.resample_shared()
                # Fitted to a hot chain, beta would turn the model into one of phone bigrams.
                if adapt and cooled == 1:
                    sampler.resample_beta()
            return corpus.obey_hints(sampler.chain.ends[: len(corpus.phones)])

        samples, stride = [], max(sweeps // _SAMPLES, 1)
        for first in range(0, sweeps, stride):
            done = min(first + stride, sweeps)
            latest = in_threads(partial(advance, steps=range(first, done)), samplers)
            if done > _SETTLED * sweeps:
                samples += latest
            job.progress("sampling", done, sweeps)
            if job.observer:
                job.observer(done, _mean_hyperparameters(samplers), _vote(latest))
        return replace(_vote(samples), diagnostics=_mean_hyperparameters(samplers))


def _vote(samples: list[NDArray[np.bool_]]) -> Segmentation:
    end_probability = np.array(samples).mean(axis=0).astype(np.float32)
    ends = end_probability > 0.5
    agreed = [correct_tokens(ends, sample) for sample in samples]
    return Segmentation(ends, end_probability, np.array(agreed).mean(axis=0).astype(np.float32))


def _mean_hyperparameters(samplers: list[Sampler]) -> dict[str, float]:
    return {
        name: float(np.mean(values))
        for name in ("alpha", "beta", "word_end")
        if None not in (values := [getattr(each.hyperparameters, name) for each in samplers])
    }
