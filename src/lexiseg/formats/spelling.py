"""Words as the user wrote them."""

from __future__ import annotations

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.dataset import Dataset
from lexiseg.formats.characters import CLITIC_SIGNS, is_punctuation
from lexiseg.formats.phones import SYLLABLE_TAG, Conventions


def spelled_words(dataset: Dataset, ends: NDArray[np.bool_]) -> list[str]:
    """Each word that `ends` [N] cuts out, with its capitals, its normal form and a clitic's sign.

    No word holds a space or other punctuation, so each reads back as the same phones.
    """
    if dataset.spans is None:
        return dataset.corpus.forms(ends)
    conventions = Conventions.from_plain(dataset.reading.conventions)
    tags = map(re.escape, filter(None, (conventions.word_separator, SYLLABLE_TAG)))
    gap = re.compile(rf"(?:{'|'.join(tags)}|[\s\u200b])+")
    kept = CLITIC_SIGNS + conventions.letters + conventions.phone_separator

    @cache
    def tidy(word: str) -> str:
        word = gap.sub(conventions.phone_separator, word)
        return "".join(c for c in word if conventions.symbols or c in kept or not is_punctuation(c))

    texts = [conventions.double_quoted(utterance.text) for utterance in dataset.utterances]
    starts, stops = token_spans(ends)
    places = zip(
        dataset.corpus.utterance_of(starts).tolist(),
        dataset.spans[starts, 0].tolist(),
        dataset.spans[stops - 1, 1].tolist(),
        strict=True,
    )
    words = []
    for utterance, start, stop in places:
        text = texts[utterance]
        if not conventions.symbols:
            # A sign between two words goes with the second, as in ba =ka.
            start -= start > 0 and text[start - 1] in CLITIC_SIGNS
            stop += _is_final_sign(text[stop : stop + 2])
        words.append(tidy(text[start:stop]))
    return words


def _is_final_sign(after: str) -> bool:
    return bool(after) and after[0] in CLITIC_SIGNS and not after[1:].strip()
