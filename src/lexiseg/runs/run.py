"""One segmented dataset, with all that is needed to report it, export it and go on from it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Reference, Utterance
from lexiseg.scoring.lexicon import Entry, build_lexicon
from lexiseg.segmentation import Arrays, Segmentation

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Run:
    dataset: Dataset
    segmentation: Segmentation
    config: dict[str, Any]
    metrics: dict[str, float]
    model: Arrays
    # The ELAN and TextGrid files that the text came from, under their `Utterance.source`.
    sources: Mapping[str, bytes] = field(default_factory=dict)

    @cached_property
    def lexicon(self) -> list[Entry]:
        """The word types, most trustworthy first."""
        return build_lexicon(self.dataset.corpus, self.segmentation)

    @cached_property
    def forms(self) -> list[str]:
        """[T] each token as its phones joined."""
        return self.dataset.corpus.forms(self.segmentation.ends)

    @cached_property
    def token_offsets(self) -> NDArray[np.int64]:
        """[U + 1]; utterance u has the tokens from token_offsets[u] up to token_offsets[u + 1]."""
        return np.searchsorted(np.flatnonzero(self.segmentation.ends), self.dataset.corpus.offsets)

    @property
    def inputs(self) -> list[Path]:
        """The files that the text was read from."""
        sources = dict.fromkeys(utterance.source for utterance in self.dataset.utterances)
        return [Path(source) for source in sources if source]

    def source_format(self, utterance: Utterance) -> str:
        """Gives "eaf" or "textgrid" if the run holds a copy of the utterance's file, else ""."""
        if utterance.source not in self.sources:
            return ""
        return "textgrid" if ":" in utterance.anchor else "eaf"  # ELAN's ids have no colon

    def by_utterance(self, tokens: list[Any]) -> list[list[Any]]:
        """One value per token, grouped into one list per utterance."""
        offsets = self.token_offsets.tolist()
        return [tokens[start:stop] for start, stop in pairwise(offsets)]


def corpus_digest(corpus: Corpus) -> str:
    """A fingerprint of all that a model gets to see."""
    text = json.dumps([corpus.inventory, corpus.translations, corpus.word_list])
    digest = hashlib.sha256(text.encode())
    for array in (corpus.phones, corpus.offsets, corpus.hints):
        digest.update(array.astype("<i8").tobytes())
    return digest.hexdigest()[:16]


def reference_digest(reference: Reference) -> str:
    """A fingerprint of the gold standard, which the corpus's own leaves out."""
    ends = None if reference.ends is None else reference.ends.nonzero()[0].tolist()
    timed = reference.timed and [reference.timed.times.tolist(), reference.timed.labels]
    return plain_digest([ends, reference.underlying, timed])


def plain_digest(plain: object) -> str:
    """A fingerprint of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:16]
