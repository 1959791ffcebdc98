"""The cascade as a Segmenter."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, FREE, Corpus
from lexiseg.errors import LexisegError
from lexiseg.scoring.alignment import segment_alignments
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.cascade.confidence import token_confidence, type_confidence
from lexiseg.segmenters.cascade.first_pass import FirstPass
from lexiseg.segmenters.cascade.review import Review
from lexiseg.segmenters.cascade.sampler import Sampler
from lexiseg.segmenters.cascade.text import Text, without_known
from lexiseg.segmenters.cascade.translation import Sources, align
from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.jit import in_threads, together
from lexiseg.segmenters.settings import check_choice, check_count, check_d, check_flag, check_number

_LONGEST_WORD = 4  # times the first pass's mean length
_LENGTH_LIMITS = (12, 32)


class Cascade(Segmenter):
    """The settings are explained in conf/arch/cascade.yaml.

    What it learns is the segmented training text itself: every count follows from that.
    """

    learned: Arrays

    def __init__(
        self, fast: bool, d: float | str, iterations: int, edge_weight: float, rounds: int,
        chains: int, sweeps: int, translation_weight: float, bigram_weight: float,
        review: Mapping[str, float] | None,
    ) -> None:  # fmt: skip
        iterations, rounds = check_count("iterations", iterations), check_count("rounds", rounds, 0)
        if check_flag("fast", fast):
            iterations, rounds = iterations // 2, 0
        self.first_pass = FirstPass(
            check_d(d, 2.5),
            iterations,
            check_number("edge_weight", edge_weight, 0, 5),
        )
        self.rounds = rounds
        self.chains = check_count("chains", chains)
        self.sampler = Sampler(
            check_count("sweeps", sweeps),
            check_number("translation_weight", translation_weight, 0, 1),
            check_number("bigram_weight", bigram_weight, 0, 1),
        )
        self.review = None if review is None else _review(review)

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        ends, d = self.first_pass.run(without_known(corpus), partial(job.progress, "first pass"))
        max_length = int(np.clip(_LONGEST_WORD / ends.mean(), *_LENGTH_LIMITS))
        text, sources = Text.build(corpus, len(corpus), max_length), Sources.of(corpus)
        probability = self._reviewed(text, ends.astype(np.float64))
        for done in range(self.rounds):
            job.progress("refining", done, self.rounds)
            if job.observer:
                job.observer(done, {}, Segmentation(corpus.obey_hints(probability > 0.5)))
            sample = partial(self.sampler.run, text, sources, probability > 0.5)
            samples = in_threads(sample, [(job.seed, done, n) for n in range(self.chains)])
            probability = self._reviewed(text, np.mean(samples, axis=0))
            job.progress("refining", done + 1, self.rounds)
        result = replace(_conclude(text, sources, probability), diagnostics={"d": d})
        if job.observer:
            job.observer(self.rounds, {}, result)
        self.learned = _remember(text, probability > 0.5, result)
        return result

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        """Each utterance is cut under the training text's counts, whatever else comes with it."""
        learned, size = self.learned, len(corpus.phones)
        both = _after_training_text(learned, corpus)
        text = Text.build(both, len(both) - len(corpus), int(learned["max_length"]))
        sources = Sources.of(both)
        ends = np.append(learned["ends"], np.zeros(size, np.bool_))
        columns = np.append(learned["columns"], np.full(size, NONE, np.int32))
        probability = self.sampler.predict(text, sources, ends, columns)
        probability[:-size] = learned["ends"]
        probability[-size:] = self._reviewed(text, probability)[-size:]
        probability[:-size] = learned["end_probability"]
        job.progress("segmenting", 1, 1)
        return _conclude(text, sources, probability).part(both, text.taught, len(both))

    def state(self) -> Arrays:
        return self.learned

    def restore(self, state: Arrays) -> None:
        self.learned = state

    def _reviewed(self, text: Text, probability: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.review.run(text, probability > 0.5) if self.review else probability


def _review(weights: Mapping[str, float]) -> Review:
    """Evidence that is not named has no weight."""
    names = [field.name for field in fields(Review)]
    if not isinstance(weights, Mapping):
        raise LexisegError(f"'review' must be null, or give weights to: {', '.join(names)}.")
    for name in weights:
        check_choice("review", name, names)
    return Review(*(check_number(name, weights.get(name, 0), -10, 10) for name in names))


def _conclude(text: Text, sources: Sources, probability: NDArray[np.float64]) -> Segmentation:
    corpus = text.corpus
    probability = np.where(corpus.hints == FREE, probability.clip(0, 1), corpus.hints == BOUNDARY)
    ends = probability > 0.5
    confidence = token_confidence(probability, ends)
    found, of_types = together(
        partial(_aligned, text, sources, ends), partial(type_confidence, text, ends, confidence)
    )
    return replace(
        found,
        end_probability=probability.astype(np.float32),
        confidence=confidence.astype(np.float32),
        type_confidence=of_types.astype(np.float32),
    )


def _aligned(text: Text, sources: Sources, ends: NDArray[np.bool_]) -> Segmentation:
    if not text.corpus.has_translations:
        return Segmentation(ends)
    return segment_alignments(text.corpus, align(text, sources, ends), ends)


def _remember(text: Text, ends: NDArray[np.bool_], result: Segmentation) -> Arrays:
    """`ends` are the model's own, also in known sentences."""
    corpus = text.corpus
    source_lengths = np.fromiter(map(len, corpus.translations), np.int64)
    columns = np.full(len(ends), NONE, np.int32)
    if result.aligned is not None:
        no_word = source_lengths[corpus.utterance_of(np.flatnonzero(result.ends))]
        columns[result.ends] = np.where(result.aligned == no_word, NONE, result.aligned)
    assert result.end_probability is not None
    return {
        "phones": corpus.phones,
        "offsets": corpus.offsets,
        "hints": corpus.hints,
        "known": corpus.known,
        "translations": np.array("\n".join(map(" ".join, corpus.translations))),
        "max_length": np.array(text.words.shape[1]),
        "ends": ends,
        "end_probability": result.end_probability,
        "columns": columns,
    }


def _after_training_text(learned: Arrays, corpus: Corpus) -> Corpus:
    lines = str(learned["translations"]).split("\n")
    return replace(
        corpus,
        phones=np.append(learned["phones"], corpus.phones),
        offsets=np.append(learned["offsets"], corpus.offsets[1:] + learned["offsets"][-1]),
        hints=np.append(learned["hints"], corpus.hints),
        translations=tuple(chain((tuple(line.split()) for line in lines), corpus.translations)),
        known=np.append(learned["known"], corpus.known),
    )
