"""Words as the user wrote them."""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.dataset import Dataset
from lexiseg.formats.characters import CLITIC_SIGNS
from lexiseg.formats.phones import SYLLABLE_TAG, Conventions


def spelled_words(dataset: Dataset, ends: NDArray[np.bool_]) -> list[str]:
    """Each word that `ends` [N] cuts out, with its capitals, its normal form and a clitic's sign.

    No word holds a space or a quotation mark, and none begins or ends with other punctuation.
    """
    if dataset.spans is None:
        return dataset.corpus.forms(ends)
    conventions = Conventions.from_plain(dataset.reading.conventions)
    tags = filter(None, (conventions.word_separator, SYLLABLE_TAG, '"' * (not conventions.symbols)))
    gap = re.compile(rf"(?:{'|'.join(map(re.escape, tags))}|[\s\u200b])+")
    starts, stops = token_spans(ends)
    places = zip(
        dataset.corpus.utterance_of(starts).tolist(),
        dataset.spans[starts, 0].tolist(),
        dataset.spans[stops - 1, 1].tolist(),
        strict=True,
    )
    texts = [conventions.double_quoted(utterance.text) for utterance in dataset.utterances]
    words = []
    for utterance, start, stop in places:
        text = texts[utterance]
        if not conventions.symbols:
            # A sign between two words goes with the second, as in ba =ka.
            start -= start > 0 and text[start - 1] in CLITIC_SIGNS
            stop += _is_final_sign(text[stop : stop + 2])
        words.append(gap.sub(conventions.phone_separator, text[start:stop]))
    return words


def _is_final_sign(after: str) -> bool:
    return bool(after) and after[0] in CLITIC_SIGNS and not after[1:].strip()
