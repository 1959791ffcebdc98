"""What the user already knows, handed to every model in the same way."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, JOINED, Corpus, token_spans

Word = tuple[str, ...]  # phones


@dataclass(frozen=True)
class Sentence:
    """A sentence that the user has segmented."""

    words: tuple[Word, ...]
    translation: tuple[str, ...] = ()

    @property
    def phones(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self.words))


@dataclass(frozen=True)
class Guidance:
    known: Sequence[Sentence] | None = None
    word_list: Sequence[Word] | None = None


def sentences_of(corpus: Corpus, ends: NDArray[np.bool_]) -> list[Sentence]:
    """Each utterance, as the words that `ends` [N] cuts out of it."""
    symbols = np.array(corpus.inventory, dtype=object)[corpus.phones].tolist()
    starts, stops = token_spans(ends)
    words = [tuple(symbols[a:b]) for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]
    rows = pairwise(np.searchsorted(starts, corpus.offsets).tolist())
    return [
        Sentence(tuple(words[first:stop]), translation)
        for (first, stop), translation in zip(rows, corpus.translations, strict=True)
    ]


def corrections(edited: list[Sentence], corpus: Corpus, ends: NDArray[np.bool_]) -> list[Sentence]:
    """Of an edited output, the sentences that were changed; and those that were known before."""
    before = sentences_of(corpus, ends)
    untouched = Counter(sentence.words for sentence in before)
    changed = []
    for sentence in edited:
        untouched[sentence.words] -= 1
        if untouched[sentence.words] < 0:
            changed.append(sentence)
    redone = {sentence.phones for sentence in changed}
    return changed + [s for s in compress(before, corpus.known) if s.phones not in redone]


def guide(corpus: Corpus, guidance: Guidance) -> Corpus:
    """`corpus` with its known sentences fixed, then those that it lacks, and the word list."""
    if guidance.known:
        corpus, unmatched = _fix_matches(corpus, guidance.known)
        corpus = _append(corpus, unmatched) if unmatched else corpus
    ids = {symbol: index for index, symbol in enumerate(corpus.inventory)}
    # A word with a phone that the text lacks cannot occur in it.
    usable = (word for word in guidance.word_list or () if ids.keys() >= set(word))
    words = chain(corpus.word_list, (tuple(map(ids.__getitem__, word)) for word in usable))
    return replace(corpus, word_list=tuple(dict.fromkeys(words)))


def _fix_matches(corpus: Corpus, known: Sequence[Sentence]) -> tuple[Corpus, list[Sentence]]:
    """Repeats of one text take its known sentences in order, and the last one from then on."""
    utterances = defaultdict(list)
    for index, sentence in enumerate(sentences_of(corpus, corpus.hints == BOUNDARY)):
        utterances[sentence.phones].append(index)
    versions = defaultdict(list)
    for sentence in known:
        versions[sentence.phones].append(sentence)

    hints, is_known, unmatched = corpus.hints.copy(), corpus.known.copy(), []
    for phones, sentences in versions.items():
        if phones not in utterances:
            unmatched += sentences
        for repeat, index in enumerate(utterances.get(phones, ())):
            sentence = sentences[min(repeat, len(sentences) - 1)]
            hints[corpus.offsets[index] : corpus.offsets[index + 1]] = _hints(sentence)
            is_known[index] = True
    return replace(corpus, hints=hints, known=is_known), unmatched


def _append(corpus: Corpus, sentences: list[Sentence]) -> Corpus:
    extra = Corpus.from_phones([s.phones for s in sentences]).with_inventory(corpus.inventory)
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
