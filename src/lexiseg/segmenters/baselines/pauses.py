"""The floor: cut only where a boundary is known in advance."""

from __future__ import annotations

from lexiseg.corpus import BOUNDARY, Corpus
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter


class Pauses(Segmenter):
    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        return self.apply(corpus, job)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        job.progress("cutting", 1, 1)
        return Segmentation(corpus.hints == BOUNDARY)

    def state(self) -> Arrays:
        return {}

    def restore(self, state: Arrays) -> None:
        """There is nothing to learn."""
