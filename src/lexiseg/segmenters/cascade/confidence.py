"""How far each token and each type can be trusted."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.segmenters.cascade.review import sigmoid
from lexiseg.segmenters.cascade.text import Text

# Weights in the log odds that a form is a word.
_BIAS = 0.6
_SUREST = 1.0  # the log odds of its surest token
_AS_WORD = 0.3  # the log share of the string's occurrences that were cut out as this word
_AFTER_WORD = 0.5  # how well its best left neighbour can end an utterance
_OPENS = 0.4  # whether it opens one


def token_confidence(
    end_probability: NDArray[np.float64], ends: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """[T] the probability of a cut at both ends of a word and none within."""
    starts, stops = token_spans(ends)
    as_found = np.where(ends, end_probability, 1 - end_probability)
    return np.multiply.reduceat(as_found, starts) * np.append(1, as_found[stops[:-1] - 1])


def type_confidence(
    text: Text, ends: NDArray[np.bool_], confidence: NDArray[np.float64]
) -> NDArray[np.float64]:
    """[T] the probability that the token's form is a word of the language.

    One sure token is enough to make a word. But a stem that was cut from its prefixes looks sure
    too, so the form should also stand free: after a pause, or after a word that can precede one.
    """
    starts, stops = token_spans(ends)
    tokens = text.types(starts, stops)
    too_long = tokens == text.word_count
    # Forms that the index cannot tell apart are judged token by token.
    types, form = np.unique(
        np.where(too_long, text.word_count + np.arange(len(tokens)), tokens), return_inverse=True
    )
    counts = np.bincount(form)

    def best(values: NDArray[np.float64] | NDArray[np.bool_]) -> NDArray[np.float64]:
        highest = np.full(len(types), -np.inf)
        np.maximum.at(highest, form, values.astype(np.float64))
        return highest

    closes = text.pauses[stops - 1]
    opens = np.roll(closes, 1)
    can_close = np.log((np.bincount(form, closes) + 1) / (counts * closes.mean() + 1)).clip(-3, 0)
    surest = best(confidence)
    occurrences = text.count(text.words)[np.minimum(types, text.word_count)]
    log_odds = (
        _BIAS
        + _SUREST * np.log((surest + 0.003) / (1.003 - surest))
        + _AS_WORD * np.log(counts / np.where(types < text.word_count, occurrences, counts))
        + _AFTER_WORD * best(np.where(opens, 0, np.roll(can_close[form], 1)))
        + _OPENS * best(opens)
    )
    in_known = best(text.corpus.known[text.corpus.utterance_of(starts)]) > 0
    return np.where(in_known | np.isin(types, text.listed), 1.0, sigmoid(log_odds))[form]
