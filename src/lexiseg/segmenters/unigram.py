"""Liang and Klein's segmenter: unigram EM with the length penalty exp(-length^d)."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.known import with_words
from lexiseg.segmenters.lattice.description import description_length
from lexiseg.segmenters.lattice.em import length_penalty, search_d, train_unigram
from lexiseg.segmenters.lattice.index import NONE, Lattice
from lexiseg.segmenters.lattice.inference import forward_backward, viterbi
from lexiseg.segmenters.settings import check_count, check_d

_SMALLEST_COUNT = 1e-3  # rarer types are not stored
_UNSEEN_PHONE = 1e-3  # the cost of each phone in a word that is not stored


class Unigram(Segmenter):
    """The settings are explained in conf/arch/unigram.yaml."""

    learned: Arrays

    def __init__(self, d: float | str, iterations: int, max_length: int) -> None:
        self.d = check_d(d, 2.5)
        self.iterations = check_count("iterations", iterations)
        self.max_length = check_count("max_length", max_length, most=40)

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        heard = with_words(corpus, corpus.word_list)
        lattice = Lattice.build(heard, self.max_length)

        def attempt(d: float) -> tuple[float, None]:
            weights, _ = train_unigram(lattice, d, self.iterations)
            return description_length(lattice, viterbi(lattice, weights)), None

        job.progress("training", 0, 2)
        d = self.d or search_d(attempt)[0]
        job.progress("training", 1, 2)
        weights, posterior = train_unigram(lattice, d, self.iterations)
        kept = np.flatnonzero(posterior.counts > _SMALLEST_COUNT)
        phones, lengths = lattice.spell(kept)
        self.learned = {
            "phones": phones,
            "lengths": lengths,
            "weights": weights[kept],
            "tokens": np.array(posterior.counts.sum()),
            "d": np.array(d),
        }
        job.progress("training", 2, 2)
        return replace(_decode(lattice, weights).part(heard, 0, len(corpus)), diagnostics={"d": d})

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        learned, lattice = self.learned, Lattice.build(corpus, self.max_length)
        weights = length_penalty(lattice.length, float(learned["d"]))
        weights *= _UNSEEN_PHONE**lattice.length / learned["tokens"]
        stored = lattice.find_packed(learned["phones"], learned["lengths"])
        weights[stored[stored != NONE]] = learned["weights"][stored != NONE]
        job.progress("segmenting", 1, 1)
        return _decode(lattice, weights)

    def state(self) -> Arrays:
        return self.learned

    def restore(self, state: Arrays) -> None:
        self.learned = state


def _decode(lattice: Lattice, weights: NDArray[np.float64]) -> Segmentation:
    ends = lattice.corpus.obey_hints(viterbi(lattice, weights))
    return Segmentation(ends, confidence=forward_backward(lattice, weights).confidence(ends))
