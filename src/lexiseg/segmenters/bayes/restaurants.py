"""The Chinese restaurants of Goldwater's models: what they predict, and seating in them.

An event is a word, or the end of an utterance, after the word before it. The unigram model seats
words in one restaurant and ends utterances by a coin with a uniform prior. The bigram model has
a restaurant for each previous word, whose tables are the customers of the shared restaurant.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.jit import kernel, wide

EDGE = 0  # the word id of an utterance's start and end
CUSTOMERS, TABLES, DECISIONS, STOPS = range(4)  # the entries of `totals`


class Restaurants(NamedTuple):
    bigram: bool
    alpha: float  # concentration of the shared restaurant
    beta: float  # concentration after each word
    base: NDArray[np.float64]  # [longest + 1] a word's base probability, by length; EDGE's is 0
    totals: NDArray[np.int64]
    served: NDArray[np.int32]  # [words] customers of the shared restaurant
    followers: NDArray[np.int32]  # [words] events after the word
    pairs: NDArray[np.int64]  # [slots] a hash table of (previous, word); 0 is a free slot
    pair_counts: NDArray[np.int32]  # [slots]
    first_table: NDArray[np.int32]  # [slots] each pair's tables are a linked list; 0 ends it
    next_table: NDArray[np.int32]  # [tables]
    table_sizes: NDArray[np.int32]  # [tables]


def empty_restaurants(
    bigram: bool, alpha: float, beta: float, base: NDArray[np.float64], words: int, events: int
) -> Restaurants:
    """Room for `events` seatings in all: neither slots nor tables are ever given back."""
    tables = events + 1 if bigram else 1
    slots = 1 << tables.bit_length()
    sizes = (words, words, slots, slots, tables, tables)
    served, followers, *seating = (np.zeros(size, np.int32) for size in sizes)
    totals, pairs = np.zeros(4, np.int64), np.zeros(slots, np.int64)
    return Restaurants(bigram, alpha, beta, base, totals, served, followers, pairs, *seating)


@kernel
def _key(previous: int, word: int) -> int:
    return (wide(previous) << 32) + word + 1


@kernel
def slot_of(state: Restaurants, previous: int, word: int) -> int:
    """The pair's slot, or the free one that it would take."""
    mask = len(state.pairs) - 1
    slot = ((wide(previous) * 0x9E3779B1 + word) * 0x2C1B3C6D >> 20) & mask
    while state.pairs[slot] != 0 and state.pairs[slot] != _key(previous, word):
        slot = (slot + 1) & mask
    return slot


@kernel
def shared_probability(state: Restaurants, word: int, length: int) -> float:
    prior = state.alpha * state.base[length]
    return (state.served[word] + prior) / (state.totals[CUSTOMERS] + state.alpha)


@kernel
def predict(state: Restaurants, previous: int, word: int, length: int) -> float:
    """The probability of the next event. An EDGE has length 0."""
    shared = shared_probability(state, word, length)
    if state.bigram:
        count = state.pair_counts[slot_of(state, previous, word)]
        return (count + state.beta * shared) / (state.followers[previous] + state.beta)
    if previous == EDGE:
        return shared
    stop = (state.totals[STOPS] + 1) / (state.totals[DECISIONS] + 2)
    return stop if word == EDGE else (1 - stop) * shared


@kernel
def open_table(state: Restaurants, previous: int, word: int) -> int:
    """A new table for the pair, with nobody at it yet."""
    slot = slot_of(state, previous, word)
    state.totals[TABLES] += 1
    table = state.totals[TABLES]
    state.pairs[slot] = _key(previous, word)
    state.next_table[table] = state.first_table[slot]
    state.first_table[slot] = table
    return table


@kernel
def choose_table(state: Restaurants, previous: int, word: int, length: int, draw: float) -> int:
    """Where the next such event sits, given a uniform `draw`."""
    if not state.bigram:
        return 0
    slot = slot_of(state, previous, word)
    draw *= state.pair_counts[slot] + state.beta * shared_probability(state, word, length)
    table = state.first_table[slot]
    while table:
        draw -= state.table_sizes[table]
        if draw < 0:
            return table
        table = state.next_table[table]
    return open_table(state, previous, word)


@kernel
def seat(state: Restaurants, previous: int, word: int, table: int, change: int) -> None:
    """Add an event at `table` (`change` is 1), or take it away (-1)."""
    if state.bigram:
        state.pair_counts[slot_of(state, previous, word)] += change
        state.followers[previous] += change
        reaches_shared = min(state.table_sizes[table], state.table_sizes[table] + change) == 0
        state.table_sizes[table] += change
    else:
        if previous != EDGE:
            state.totals[DECISIONS] += change
            state.totals[STOPS] += change * (word == EDGE)
        reaches_shared = word != EDGE
    if reaches_shared:
        state.served[word] += change
        state.totals[CUSTOMERS] += change
