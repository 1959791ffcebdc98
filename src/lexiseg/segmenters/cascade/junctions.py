"""What the rest of a segmentation says about each gap.

A gap is a junction of two parts, left and right, which reach to the nearest other cuts. Joined,
they are the whole. Each kind of evidence is an array over `text.gaps`, higher for a cut.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, token_spans
from lexiseg.segmenters.cascade.pairs import number_pairs
from lexiseg.segmenters.cascade.spelling import Speller
from lexiseg.segmenters.cascade.text import Text

_STRONGEST = 8.0  # nats of lexical evidence


class Junctions:
    def __init__(self, text: Text, ends: NDArray[np.bool_]) -> None:
        self.text, self.ends = text, ends
        gaps = text.gaps
        self.is_cut, self.teaches = ends[gaps], gaps < text.taught_phones
        cuts, passed = np.flatnonzero(np.append(True, ends)), np.cumsum(ends)[gaps]
        self.start, self.middle, self.stop = cuts[passed - self.is_cut], gaps + 1, cuts[passed + 1]
        self.left, self.right = text.types(self.start, gaps + 1), text.types(gaps + 1, self.stop)
        self.token_starts, self.token_stops = token_spans(ends[: text.taught_phones])
        self.tokens = text.types(self.token_starts, self.token_stops)
        self.counts = text.count(np.concatenate((self.tokens, text.listed)))
        self.pair = number_pairs(self.left, self.right)[0]

    def lexical(self) -> NDArray[np.float64]:
        """Two words against one new word, as if this pair of parts had never been seen.

        The sampler cannot ask that: a frequent mistake is borne out by its own repeats.
        """
        types, first = np.unique(self.tokens, return_index=True)
        speller = Speller(self.text, self.token_starts[first], self.token_stops[first])
        log_new = np.log(len(types) / 2 / len(self.tokens))
        here = self._in_pair(self.is_cut & self.teaches)

        def as_word(
            part: NDArray[np.int32], start: NDArray[np.int64], stop: NDArray[np.int64]
        ) -> NDArray[np.float64]:
            elsewhere = np.maximum(self.counts[part] - here, 0) / len(self.tokens)
            return np.log(elsewhere + np.exp(log_new + speller.log_probability(start, stop)))

        apart = as_word(self.left, self.start, self.middle)
        apart += as_word(self.right, self.middle, self.stop)
        joined = log_new + speller.log_probability(self.start, self.stop)
        return np.clip(apart - joined, -_STRONGEST, _STRONGEST)

    def rarity(self) -> NDArray[np.float64]:
        """Parts that often occur together tend to be one word."""
        return -np.log(self._in_pair(self.teaches) + ~self.teaches)

    def suffix(self) -> NDArray[np.float64]:
        """A frequent right part that never opens an utterance is likely a suffix.

        Some function words behave alike. So the evidence counts for more in a language whose
        pieces shun the start of an utterance more than its end: one that is rich in suffixes.
        """
        opens = np.roll(self.text.pauses, 1)[self.token_starts]
        opening = self._edge_log_ratio(self.right, opens)
        closing = self._edge_log_ratio(self.left, self.text.pauses[self.token_stops - 1])
        cut = self.is_cut & self.teaches
        lean = (np.minimum(closing[cut], 0) - np.minimum(opening[cut], 0)).sum() / max(cut.sum(), 1)
        return opening + np.clip(2 + 10 * lean, 0, 5) * np.minimum(opening + 1, 0)

    def vouched(self) -> list[NDArray[np.float64]]:
        """Whether the user's words include the left part, the right part, only those, the whole."""
        listed = self.text.count(np.concatenate((self.text.listed, self._known_words[2])))
        left, right, whole = (
            listed[self.text.types(start, stop)] > self._is_known_word(start, stop)
            for start, stop in (
                (self.start, self.middle), (self.middle, self.stop), (self.start, self.stop)
            )
        )  # fmt: skip
        # The more of the text the user's words cover, the more it says that the whole is missing.
        missing = -np.log(np.mean(listed[self.tokens] == 0) + 0.01)
        sides = left, right, missing * (left & right & ~whole), whole
        return [side.astype(np.float64) for side in sides]

    def precedent(self) -> NDArray[np.float64]:
        """How the user treated the same pair of parts in other known sentences."""
        known = self.text.known[self.text.gaps]
        is_cut = self.text.corpus.hints[self.text.gaps] == BOUNDARY
        cut, joined = (self._in_pair(side) - side for side in (known & is_cut, known & ~is_cut))
        return np.log((cut + 0.2) / (joined + 0.2))

    @cached_property
    def _known_words(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int32]]:
        starts, stops = token_spans(self.text.corpus.hints == BOUNDARY)
        starts, stops = starts[self.text.known[starts]], stops[self.text.known[starts]]
        return starts, stops, self.text.types(starts, stops)

    def _is_known_word(
        self, start: NDArray[np.int64], stop: NDArray[np.int64]
    ) -> NDArray[np.bool_]:
        """A known word is no evidence for itself, or known sentences would look too easy."""
        stop_of = np.zeros(len(self.ends), np.int64)
        stop_of[self._known_words[0]] = self._known_words[1]
        return stop_of[start] == stop

    def _in_pair(self, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        """For each gap, the chosen gaps that have the same two parts."""
        return np.bincount(self.pair, chosen)[self.pair].astype(np.float64)

    def _edge_log_ratio(
        self, part: NDArray[np.int32], at_edge: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        seen, expected = (
            self.text.count(self.tokens[at_edge])[part],
            self.counts[part] * at_edge.mean(),
        )
        return np.log((seen + 1) / (expected + 1))
