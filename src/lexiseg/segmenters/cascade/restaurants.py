"""The sampler's counts: words in all, and words by context.

A context is the word before, or a word of the translation. Contexts and words share one range of
ids: the text's types, then the start of an utterance, then the translations' vocabulary.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.jit import inline_kernel, kernel, wide

TOKENS, CUSTOMERS, DISHES = range(3)  # as a word; as a context, its tokens and their types
DISCOUNT = 0.5
_CONCENTRATION = 5.0  # of each context


class Restaurants(NamedTuple):
    counts: NDArray[np.int32]  # [ids, 3]
    keys: NDArray[np.int64]  # a hash table of (context, word); 0 is a free slot
    served: NDArray[np.int32]  # the count in each slot


def empty_restaurants(ids: int, pairs: int) -> Restaurants:
    """With room for `pairs` pairs at any one time."""
    slots = 1 << (pairs + pairs // 8).bit_length()
    return Restaurants(
        np.zeros((ids, 3), np.int32), np.zeros(slots, np.int64), np.zeros(slots, np.int32)
    )


@inline_kernel
def _home(key: int, size: int) -> int:
    return (key * 0x1E3779B97F4A7C15 >> 34) & (size - 1)


@inline_kernel
def _slot(keys: NDArray[np.int64], context: int, word: int) -> tuple[int, int]:
    key = (wide(context) << 31 | word) + 1
    slot = _home(key, len(keys))
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + 1) & (len(keys) - 1)
    return slot, key


@inline_kernel
def own_share(state: Restaurants, context: int, word: int) -> float:
    """P(word | context) is this, plus `backoff` times the word's probability in all."""
    slot, key = _slot(state.keys, context, word)
    if state.keys[slot] != key:
        return 0.0
    return (state.served[slot] - DISCOUNT) / (state.counts[context, CUSTOMERS] + _CONCENTRATION)


@inline_kernel
def backoff(counts: NDArray[np.int32], context: int) -> float:
    new = _CONCENTRATION + DISCOUNT * counts[context, DISHES]
    return new / (counts[context, CUSTOMERS] + _CONCENTRATION)


@kernel
def seat(state: Restaurants, context: int, word: int, change: int) -> None:
    """Add a token to a context (`change` is 1), or take it away (-1)."""
    counts, keys, served = state
    slot, key = _slot(keys, context, word)
    counts[context, CUSTOMERS] += change
    counts[context, DISHES] += change * (min(served[slot], served[slot] + change) == 0)
    keys[slot] = key
    served[slot] += change
    if served[slot]:
        return
    # Free the slot, and move up the keys that had to probe past it.
    mask = len(keys) - 1
    later = (slot + 1) & mask
    while keys[later] != 0:
        if (later - _home(keys[later], len(keys))) & mask >= (later - slot) & mask:
            keys[slot], served[slot], slot = keys[later], served[later], later
        later = (later + 1) & mask
    keys[slot], served[slot] = 0, 0
