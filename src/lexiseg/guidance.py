"""What the user already knows, handed to every model in the same way."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate, chain

import numpy as np

from lexiseg.corpus import BOUNDARY, JOINED, Corpus
from lexiseg.segmentation import Alignments, Segmentation

Word = tuple[str, ...]  # phones


@dataclass(frozen=True)
class Sentence:
    """A sentence that the user has segmented."""

    words: tuple[Word, ...]
    translation: tuple[str, ...] = ()


@dataclass(frozen=True)
class Guidance:
    known: tuple[Sentence, ...] = ()
    word_list: tuple[Word, ...] = ()


def guide(corpus: Corpus, guidance: Guidance) -> Corpus:
    """`corpus` with its known sentences fixed, then those that it lacks, and the word list."""
    if guidance.known:
        corpus, unmatched = _fix_matches(corpus, guidance.known)
        corpus = _append(corpus, unmatched) if unmatched else corpus
    ids = {symbol: index for index, symbol in enumerate(corpus.inventory)}
    # A word with a phone that the text lacks cannot occur in it.
    usable = (word for word in guidance.word_list if word and ids.keys() >= set(word))
    words = chain(corpus.word_list, (tuple(map(ids.__getitem__, word)) for word in usable))
    return replace(corpus, word_list=tuple(dict.fromkeys(words)))


def first_utterances(corpus: Corpus, count: int) -> Corpus:
    """`corpus` without the sentences that `guide` appended. Phone ids stay as they are."""
    phones = corpus.offsets[count]
    return replace(
        corpus,
        phones=corpus.phones[:phones],
        offsets=corpus.offsets[: count + 1],
        hints=corpus.hints[:phones],
        translations=corpus.translations[:count],
        known=corpus.known[:count],
    )


def restrict(segmentation: Segmentation, corpus: Corpus) -> Segmentation:
    """The part of `segmentation` that covers `corpus`, the start of what was segmented."""
    phones, count = len(corpus.phones), len(corpus)
    if len(segmentation.ends) == phones:
        return segmentation
    tokens = int(segmentation.ends[:phones].sum())
    lengths = dict.fromkeys(("ends", "end_probability"), phones)
    lengths |= dict.fromkeys(("confidence", "type_confidence", "underlying", "aligned"), tokens)
    parts = {
        name: values[:length]
        for name, length in lengths.items()
        if (values := getattr(segmentation, name)) is not None
    }
    if (whole := segmentation.alignments) is not None:
        values = whole.values[: whole.offsets[count]]
        parts["alignments"] = Alignments(values, whole.rows[:count], whole.columns[:count])
    return replace(segmentation, **parts)


def _fix_matches(corpus: Corpus, known: tuple[Sentence, ...]) -> tuple[Corpus, list[Sentence]]:
    """Repeats of one text take its known sentences in order, and the last one from then on."""
    utterances = defaultdict(list)
    symbols = np.array(corpus.inventory, dtype=object)[corpus.phones].tolist()
    offsets = corpus.offsets.tolist()
    for index in range(len(corpus)):
        utterances[tuple(symbols[offsets[index] : offsets[index + 1]])].append(index)
    versions = defaultdict(list)
    for sentence in known:
        versions[tuple(chain.from_iterable(sentence.words))].append(sentence)

    hints, is_known, unmatched = corpus.hints.copy(), corpus.known.copy(), []
    for phones, sentences in versions.items():
        if phones not in utterances:
            unmatched += sentences
        for repeat, index in enumerate(utterances.get(phones, ())):
            sentence = sentences[min(repeat, len(sentences) - 1)]
            hints[offsets[index] : offsets[index + 1]] = _hints(sentence)
            is_known[index] = True
    return replace(corpus, hints=hints, known=is_known), unmatched


def _append(corpus: Corpus, sentences: list[Sentence]) -> Corpus:
    phones = [list(chain.from_iterable(sentence.words)) for sentence in sentences]
    extra = Corpus.from_phones(phones).with_inventory(corpus.inventory)
    # Translations that the user left out of the input stay out of training.
    translations = tuple(s.translation if corpus.has_translations else () for s in sentences)
    return replace(
        corpus,
        inventory=extra.inventory,
        phones=np.concatenate((corpus.phones, extra.phones)),
        offsets=np.concatenate((corpus.offsets, extra.offsets[1:] + corpus.offsets[-1])),
        hints=np.concatenate((corpus.hints, *map(_hints, sentences)), dtype=np.int8),
        translations=corpus.translations + translations,
        known=np.concatenate((corpus.known, np.ones(len(sentences), np.bool_))),
    )


def _hints(sentence: Sentence) -> list[int]:
    stops = set(accumulate(map(len, sentence.words)))
    return [BOUNDARY if stop in stops else JOINED for stop in range(1, max(stops) + 1)]
