"""What a segmenter sees: integer phones and translations, never the reference."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

# What is known in advance about the gap after a phone.
BOUNDARY, FREE, JOINED = 1, 0, -1


@dataclass(frozen=True, eq=False)
class Corpus:
    """U non-empty utterances, laid end to end as N phones."""

    inventory: tuple[str, ...]  # the symbol of each phone id
    phones: NDArray[np.int32]  # [N]
    offsets: NDArray[np.int64]  # [U + 1]; utterance u is phones[offsets[u]:offsets[u + 1]]
    hints: NDArray[np.int8]  # [N]; BOUNDARY at pauses and at every utterance end
    translations: tuple[tuple[str, ...], ...]  # [U] words; empty where untranslated
    known: NDArray[np.bool_]  # [U]; segmented by the user, so none of its hints is FREE
    word_list: tuple[tuple[int, ...], ...] = ()  # words that the user vouches for

    @classmethod
    def from_phones(
        cls,
        utterances: Sequence[Sequence[str]],
        translations: Sequence[Sequence[str]] | None = None,
        pauses: NDArray[np.bool_] | None = None,
    ) -> Corpus:
        """Encode phone symbols. `pauses` [N] marks the phones that a pause follows."""
        lengths = np.fromiter(map(len, utterances), np.int64, len(utterances))
        if not len(lengths) or not lengths.all():
            raise ValueError("a corpus needs utterances, each with at least one phone")
        if translations is None:
            translations = [()] * len(utterances)
        if len(translations) != len(utterances):
            raise ValueError(f"{len(utterances)} utterances but {len(translations)} translations")
        offsets = np.concatenate(([0], np.cumsum(lengths)))
        # Sorted, so that ids do not depend on the order of the input.
        inventory = tuple(sorted(set(chain.from_iterable(utterances))))
        ids = {symbol: index for index, symbol in enumerate(inventory)}
        phones = np.fromiter(map(ids.__getitem__, chain.from_iterable(utterances)), np.int32)
        hints = np.full(len(phones), FREE, np.int8)
        if pauses is not None:
            hints[pauses] = BOUNDARY
        hints[offsets[1:] - 1] = BOUNDARY
        words = tuple(map(tuple, translations))
        return cls(inventory, phones, offsets, hints, words, np.zeros(len(lengths), np.bool_))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def has_translations(self) -> bool:
        return any(self.translations)

    def utterance_of(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """The utterance that each phone position lies in."""
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def obey_hints(self, ends: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`ends` [N], overruled wherever the answer is known in advance."""
        return np.where(self.hints == FREE, ends, self.hints == BOUNDARY)

    def forms(self, ends: NDArray[np.bool_], separator: str = "") -> list[str]:
        """The words that `ends` [N] cuts out, each as its phones joined."""
        symbols = np.array(self.inventory, dtype=object)[self.phones].tolist()
        starts, stops = token_spans(ends)
        spans = zip(starts.tolist(), stops.tolist(), strict=True)
        return [separator.join(symbols[start:stop]) for start, stop in spans]

    def part(self, first: int, stop: int) -> Corpus:
        """The utterances from `first` to before `stop`. Phone ids stay as they are."""
        phones = slice(self.offsets[first], self.offsets[stop])
        return replace(
            self,
            phones=self.phones[phones],
            offsets=self.offsets[first : stop + 1] - self.offsets[first],
            hints=self.hints[phones],
            translations=self.translations[first:stop],
            known=self.known[first:stop],
        )

    def with_inventory(self, first: Sequence[str]) -> Corpus:
        """The same text under ids that begin with `first`; other phones get the ids after them."""
        inventory = tuple(dict.fromkeys((*first, *self.inventory)))
        ids = {symbol: index for index, symbol in enumerate(inventory)}
        recode = np.array([ids[symbol] for symbol in self.inventory], np.int32)
        word_list = tuple(tuple(recode[list(word)].tolist()) for word in self.word_list)
        return replace(self, inventory=inventory, phones=recode[self.phones], word_list=word_list)


def token_spans(ends: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Start and stop (exclusive) of each word, given the phones that end one."""
    stops = np.flatnonzero(ends) + 1
    return np.concatenate(([0], stops))[:-1], stops
