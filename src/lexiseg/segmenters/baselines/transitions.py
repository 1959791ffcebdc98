"""Transitional probabilities: cut where one phone says little about its neighbour."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.settings import check_choice


class TransitionalProbabilities(Segmenter):
    pairs: NDArray[np.int64]  # [phones + 1, phones + 1] counts; the last id is an utterance edge

    def __init__(self, dependency: str, threshold: str) -> None:
        self.dependency = check_choice("dependency", dependency, ("forward", "backward", "mutual"))
        self.threshold = check_choice("threshold", threshold, ("relative", "absolute"))

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        edge = len(corpus.inventory)
        text = np.insert(corpus.phones.astype(np.int64), corpus.offsets, edge)
        counts = np.bincount(text[:-1] * (edge + 1) + text[1:], minlength=(edge + 1) ** 2)
        self.pairs = counts.reshape(edge + 1, edge + 1)
        return self.apply(corpus, job)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        table = self._dependencies()
        edge = len(table) - 1
        phones = np.where(corpus.phones < edge, corpus.phones, edge + 1)
        text = np.insert(phones, corpus.offsets, edge)
        # An unseen phone is bound to nothing.
        links = np.pad(table, (0, 1))[text[:-1], text[1:]]
        if self.threshold == "absolute":
            weak = links < table[self.pairs > 0].mean()
        else:
            around = np.pad(links, 1)
            weak = (links < around[:-2]) & (links < around[2:])
        job.progress("cutting", 1, 1)
        return Segmentation(corpus.obey_hints(weak[text[:-1] != edge]))

    def _dependencies(self) -> NDArray[np.float64]:
        first = np.maximum(self.pairs.sum(axis=1, keepdims=True), 1)
        second = np.maximum(self.pairs.sum(axis=0, keepdims=True), 1)
        totals = {"forward": first, "backward": second, "mutual": first * second}
        return self.pairs / totals[self.dependency]

    def state(self) -> Arrays:
        return {"pairs": self.pairs}

    def restore(self, state: Arrays) -> None:
        self.pairs = state["pairs"]
