"""A run as its exports show it: utterances of words in the user's own spelling."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import starmap
from math import inf

from lexiseg.corpus import token_spans
from lexiseg.dataset import Utterance
from lexiseg.errors import LexisegError
from lexiseg.formats.spelling import spelled_words
from lexiseg.runs.run import Run
from lexiseg.scoring.alignment import aligned_words
from lexiseg.scoring.lexicon import Entry, token_confidence

WORDS, CONFIDENCE, TRANSLATION = "lexiseg-words", "lexiseg-confidence", "lexiseg-translation"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    confidence: str  # "" where the model has no measure of it
    translation: str
    phones: int
    times: tuple[float, float] | None  # seconds, where the input times its phones


@dataclass(frozen=True, slots=True)
class Line:
    utterance: Utterance
    words: list[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def word_times(self) -> list[tuple[float, float]]:
        """With no overlaps. Empty unless every word lasts a millisecond at least."""
        times, clock = [], -inf
        for word in self.words:
            start, end = word.times or (0, 0)
            start = max(start, clock)
            if milliseconds(start) >= milliseconds(end):
                return []
            times.append((start, end))
            clock = end
        return times


@dataclass(frozen=True, slots=True)
class Headword:
    text: str
    entry: Entry
    example: Line


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def lines(run: Run) -> list[Line]:
    dataset, segmentation = run.dataset, run.segmentation
    starts, stops = token_spans(segmentation.ends)
    confidence = token_confidence(dataset.corpus, segmentation)
    times: list[tuple[float, float] | None] = [None] * len(starts)
    if dataset.times is not None:
        edges = dataset.times[starts, 0].tolist(), dataset.times[stops - 1, 1].tolist()
        times = list(zip(*edges, strict=True))
    columns = zip(
        spelled_words(dataset, segmentation.ends),
        [""] * len(starts) if confidence is None else [f"{c:.2f}" for c in confidence.tolist()],
        aligned_words(dataset.corpus, segmentation),
        (stops - starts).tolist(),
        times,
        strict=True,
    )
    return list(map(Line, dataset.utterances, run.by_utterance(list(starmap(Word, columns)))))


def headwords(run: Run, min_confidence: float) -> list[Headword]:
    """The lexicon, each entry in its commonest spelling and with its most telling example."""
    if min_confidence and run.lexicon[0].confidence is None:
        model = run.config["arch"]["name"]
        raise LexisegError(f"The model '{model}' gives no confidence: leave out --min-confidence.")
    tokens = [(word, line) for line in lines(run) for word in line.words]

    def headword(entry: Entry) -> Headword:
        uses = [tokens[token] for token in entry.tokens]
        # The capital that opens a sentence is no part of the word, unless it is a phone.
        spellings = Counter(
            word.text.lower() if word is line.words[0] and entry.form.islower() else word.text
            for word, line in uses
        )
        _, example = max(
            uses, key=lambda use: (bool(use[1].utterance.translation), use[0].confidence)
        )
        return Headword(spellings.most_common(1)[0][0], entry, example)

    return [headword(entry) for entry in run.lexicon if (entry.confidence or 0) >= min_confidence]
