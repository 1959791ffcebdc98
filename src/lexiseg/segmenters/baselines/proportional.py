"""Cut each utterance in proportion to the lengths of its translation's words."""

from __future__ import annotations

import numpy as np

from lexiseg.corpus import Corpus, token_spans
from lexiseg.errors import LexisegError
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter


class Proportional(Segmenter):
    """An untranslated utterance gets equal words, as long as those of the translated ones."""

    needs_translations = True
    phones_per_word: float

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        words = np.fromiter(map(len, corpus.translations), np.int64)
        if not words.any():
            raise LexisegError("The model 'proportional' needs translations, and there are none.")
        self.phones_per_word = float(corpus.lengths[words > 0].sum() / words.sum())
        return self.apply(corpus, job)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        shares = []
        for length, translation in zip(corpus.lengths.tolist(), corpus.translations, strict=True):
            equal = max(1, round(length / self.phones_per_word))
            edges = np.cumsum([len(word) for word in translation] or [1] * equal)
            centres = (np.arange(length) + 0.5) * edges[-1] / length
            shares.append(np.searchsorted(edges, centres))
        share = np.concatenate(shares)  # [N] the word that each phone's centre falls in
        ends = corpus.obey_hints(np.append(share[1:] != share[:-1], True))

        starts, stops = token_spans(ends)
        translated = np.fromiter(map(bool, corpus.translations), np.bool_)
        # Without a translation, column 0 is "no word".
        aligned = share[(starts + stops - 1) // 2] * translated[corpus.utterance_of(starts)]
        job.progress("cutting", 1, 1)
        return Segmentation(ends, aligned=aligned.astype(np.int32))

    def state(self) -> Arrays:
        return {"phones_per_word": np.array(self.phones_per_word)}

    def restore(self, state: Arrays) -> None:
        self.phones_per_word = float(state["phones_per_word"])
