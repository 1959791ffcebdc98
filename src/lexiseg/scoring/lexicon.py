"""The word types of a segmentation, most trustworthy first."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.scoring.alignment import aligned_words
from lexiseg.scoring.ane import token_ane
from lexiseg.segmentation import Segmentation

MAX_TRANSLATIONS = 5


@dataclass(frozen=True, slots=True)
class Entry:
    form: str
    count: int
    confidence: float | None  # None where the model has no measure of it
    translations: tuple[tuple[str, int], ...]  # word, and tokens aligned to it; best first
    tokens: tuple[int, ...]  # its occurrences, as indices of the segmentation's words


def token_confidence(corpus: Corpus, segmentation: Segmentation) -> NDArray[np.float32] | None:
    """[T] the model's own confidence or, failing that, 1 - token ANE."""
    if segmentation.confidence is not None or segmentation.alignments is None:
        return segmentation.confidence
    utterances = corpus.utterance_of(np.flatnonzero(segmentation.ends))
    confidence = 1 - token_ane(segmentation.alignments, segmentation.ends)
    # With no translation the entropy is 0, yet nothing was found.
    confidence[segmentation.alignments.columns[utterances] == 1] = 0
    confidence[corpus.known[utterances]] = 1
    return confidence.astype(np.float32)


def build_lexicon(corpus: Corpus, segmentation: Segmentation) -> list[Entry]:
    """Rank by the model's type confidence or, failing that, by the surest (type, translation)."""
    occurrences: dict[str, list[int]] = defaultdict(list)
    for token, form in enumerate(corpus.forms(segmentation.ends)):
        occurrences[form].append(token)
    words = aligned_words(corpus, segmentation)
    totals = Counter(words)
    confidence = segmentation.type_confidence
    if confidence is None:
        confidence = token_confidence(corpus, segmentation)
    values = None if confidence is None else confidence.tolist()

    entries = []
    for form, tokens in occurrences.items():
        by_word: dict[str, list[int]] = defaultdict(list)
        for token in tokens:
            by_word[words[token]].append(token)
        best = None
        if values is not None:
            best = max(sum(values[t] for t in pair) / len(pair) for pair in by_word.values())
        counts = {word: len(pair) for word, pair in by_word.items() if word}
        entries.append(Entry(form, len(tokens), best, _candidates(counts, totals), tuple(tokens)))
    entries.sort(key=lambda entry: (-round(entry.confidence or 0, 6), -entry.count, entry.form))
    return entries


def _candidates(counts: dict[str, int], totals: Counter[str]) -> tuple[tuple[str, int], ...]:
    """Rank by Dice's coefficient, so that words which align to everything do not come first."""
    size = sum(counts.values())
    ranked = sorted(counts.items(), key=lambda item: -item[1] / (size + totals[item[0]]))
    return tuple(ranked[:MAX_TRANSLATIONS])
