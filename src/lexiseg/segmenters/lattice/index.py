"""The substring index: one integer type for every span that could be a word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, FREE, JOINED, Corpus, token_spans
from lexiseg.segmenters.lattice.jit import inline_kernel, kernel, wide

NONE = -1


@dataclass(frozen=True, eq=False)
class Lattice:
    """V substring types over N phones, up to L phones long, as a trie.

    Types are numbered as they first occur. Most occur once, so a pass over the corpus reads
    arrays of types nearly in order.
    """

    corpus: Corpus
    ids: NDArray[np.int32]  # [N, L] the k + 1 phones that end at phone j; NONE against the hints
    parent: NDArray[np.int32]  # [V] the type without its last phone; NONE for single phones
    last: NDArray[np.int32]  # [V] its last phone
    length: NDArray[np.uint8]  # [V]
    slots: NDArray[np.int32]  # from (parent, last) to type; see `_slot`

    @classmethod
    def build(cls, corpus: Corpus, max_length: int) -> Lattice:
        # Leave a path through known words that are too long. `obey_hints` joins them again.
        joined = corpus.hints == JOINED
        hints = np.where(
            joined & split_long_words(~joined, max_length), np.int8(FREE), corpus.hints
        )
        starts, stops = token_spans(hints == BOUNDARY)
        longest = np.minimum(stops - starts, max_length)
        spans = int((longest * (stops - starts) - longest * (longest - 1) // 2).sum())
        ids = np.full((len(hints), max_length), NONE, np.int32)
        slots = np.full(spans + 2 * len(hints) + 1, NONE, np.int32)
        parent, last = np.empty(spans, np.int32), np.empty(spans, np.int32)
        length = np.empty(spans, np.uint8)
        size = _index(corpus.phones, hints, ids, slots, parent, last, length)
        slots = slots[: len(slots) - spans + size]
        return cls(corpus, ids, parent[:size], last[:size], length[:size], slots)

    def __len__(self) -> int:
        return len(self.parent)

    def find(self, words: Sequence[Sequence[int]]) -> NDArray[np.int32]:
        """The type of each word, or NONE where the corpus has no such substring."""
        phones = np.fromiter(chain.from_iterable(words), np.int32)
        return self.find_packed(phones, np.fromiter(map(len, words), np.int64))

    def find_packed(
        self, phones: NDArray[np.int32], lengths: NDArray[np.integer]
    ) -> NDArray[np.int32]:
        """`find` for words laid end to end, as `spell` gives them."""
        found = np.empty(len(lengths), np.int32)
        _find(phones, lengths.astype(np.int64), self.slots, self.parent, self.last, found)
        return found

    def spell(self, types: NDArray[np.integer]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The phones of `types`, laid end to end, and their lengths."""
        lengths = self.length[types].astype(np.int64)
        phones = np.empty(lengths.sum(), np.int32)
        places = np.cumsum(lengths) - 1
        while len(types):
            phones[places] = self.last[types]
            types = self.parent[types]
            types, places = types[types != NONE], places[types != NONE] - 1
        return phones, lengths

    def types_of(self, ends: NDArray[np.bool_]) -> NDArray[np.int32]:
        """[T] the type of each word on a path through the lattice."""
        starts, stops = token_spans(ends)
        return self.ids[stops - 1, stops - starts - 1]


def split_long_words(ends: NDArray[np.bool_], max_length: int) -> NDArray[np.bool_]:
    """`ends` [N], and a cut after every `max_length` phones of a longer word."""
    starts, stops = token_spans(ends)
    ends = ends.copy()
    while (long := stops - starts > max_length).any():
        starts, stops = starts[long] + max_length, stops[long]
        ends[starts - 1] = True
    return ends


@inline_kernel
def _slot(
    prefix: int, phone: int, slots: NDArray[np.int32], parent: NDArray[np.int32],
    last: NDArray[np.int32],
) -> int:  # fmt: skip
    """Where this child of `prefix` is, or the empty slot where it belongs.

    The slots start with a hash table, and go on with each type's first child.
    Each phone of the corpus adds at most one later child, so the table is small and stays cached.
    """
    hashed = len(slots) - len(parent)
    if prefix != NONE and (slots[hashed + prefix] == NONE or last[slots[hashed + prefix]] == phone):
        return hashed + prefix
    mixed = ((prefix + 1) * 0x9E3779B1 + phone * 0x85EBCA6B) & 0xFFFFFFFF
    slot = (mixed * hashed) >> 32
    while slots[slot] != NONE and (parent[slots[slot]] != prefix or last[slots[slot]] != phone):
        slot = slot + 1 if slot + 1 < hashed else 0
    return slot


@kernel
def _index(
    phones: NDArray[np.int32], hints: NDArray[np.int8], ids: NDArray[np.int32],
    slots: NDArray[np.int32], parent: NDArray[np.int32], last: NDArray[np.int32],
    length: NDArray[np.uint8],
) -> int:  # fmt: skip
    size, reach = 0, 0
    open_types = np.empty(ids.shape[1], np.int32)  # the spans that end at the current phone
    for j in range(len(phones)):
        reach = min(reach + 1, ids.shape[1])
        for k in range(reach - 1, -1, -1):
            prefix = open_types[k - 1] if k else NONE
            slot = _slot(prefix, phones[j], slots, parent, last)
            if slots[slot] == NONE:
                slots[slot], parent[size], last[size], length[size] = size, prefix, phones[j], k + 1
                size += 1
            open_types[k] = slots[slot]
            if hints[j] != JOINED and (j == k or hints[j - k - 1] != JOINED):
                ids[j, k] = slots[slot]
        if hints[j] == BOUNDARY:
            reach = 0
    return size


@kernel
def _find(
    phones: NDArray[np.int32], lengths: NDArray[np.int64], slots: NDArray[np.int32],
    parent: NDArray[np.int32], last: NDArray[np.int32], found: NDArray[np.int32],
) -> None:  # fmt: skip
    start = 0
    for word in range(len(lengths)):
        node = wide(NONE)
        for j in range(start, start + lengths[word]):
            node = slots[_slot(node, phones[j], slots, parent, last)]
            if node == NONE:
                break
        found[word] = node
        start += lengths[word]
