"""One sweep of the blocked sampler, for the unigram and the bigram model alike.

A block of cuts is proposed by forward filtering and backward sampling with the counts held fixed.
A Metropolis-Hastings step then corrects for the way its words change each other's counts.

A word's id is its lattice type plus one. Events are numbered in corpus order: in utterance u, the
word that ends at phone j is event j + u, and the utterance's end comes next.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.bayes.restaurants import (
    CUSTOMERS,
    EDGE,
    Restaurants,
    choose_table,
    open_table,
    predict,
    seat,
    shared_probability,
    slot_of,
)
from lexiseg.segmenters.lattice.jit import kernel, wide

PREVIOUS, WORD, LENGTH, NUMBER = range(4)  # the columns of a list of events


class Chain(NamedTuple):
    ids: NDArray[np.int32]  # [N, L] the lattice's
    offsets: NDArray[np.int64]  # [U + 1]
    ends: NDArray[np.bool_]  # [N]
    tables: NDArray[np.int32]  # [N + U] where each event sits


class Scratch(NamedTuple):
    """Indexed by the distance from the start of a block, and then by a word's length less one."""

    forward: NDArray[np.float64]  # the share of each last word; rows sum to 1, or to 0
    growth: NDArray[np.float64]  # by how much each row was scaled up
    backed_off: NDArray[np.float64]  # the part of each row that goes on to the shared restaurant
    backoff: NDArray[np.float64]  # the weight with which each word does so
    unseen: NDArray[np.float64]  # by length alone: the tempered weight of a new word
    old_ends: NDArray[np.bool_]
    old: NDArray[np.int64]  # the block's events, one in each row
    new: NDArray[np.int64]
    new_tables: NDArray[np.int64]
    in_turn: NDArray[np.float64]  # each event's probability, with those before it seated


def new_scratch(window: int, longest: int) -> Scratch:
    rows = window + 2 * longest + 2
    forward, backoff = np.zeros((2, rows, longest))
    growth, backed_off, unseen, in_turn = np.zeros((4, rows))
    old, new = np.zeros((2, rows, 4), np.int64)
    ends, tables = np.zeros(rows, np.bool_), np.zeros(rows, np.int64)
    return Scratch(forward, growth, backed_off, backoff, unseen, ends, old, new, tables, in_turn)


@kernel
def seat_all(
    state: Restaurants, chain: Chain, events: NDArray[np.int64], renumbered: NDArray[np.int32]
) -> None:
    """Seat the chain in empty restaurants. `renumbered` is zeros, one per old table."""
    for u in range(len(chain.offsets) - 1):
        for i in range(_list_events(chain, u, chain.offsets[u], chain.offsets[u + 1], events)):
            previous, word, number = events[i, PREVIOUS], events[i, WORD], events[i, NUMBER]
            if state.bigram:
                if not renumbered[chain.tables[number]]:
                    renumbered[chain.tables[number]] = open_table(state, previous, word)
                chain.tables[number] = renumbered[chain.tables[number]]
            seat(state, previous, word, wide(chain.tables[number]), 1)


@kernel
def sweep(
    state: Restaurants, chain: Chain, blocks: NDArray[np.int64], power: float, scratch: Scratch,
    random: np.random.Generator,
) -> None:  # fmt: skip
    """Resample the cuts after phones first to stop - 1, for each (utterance, first, stop)."""
    old, new, new_tables, in_turn = scratch.old, scratch.new, scratch.new_tables, scratch.in_turn
    for block in range(len(blocks)):
        u, first, stop = blocks[block, 0], blocks[block, 1], blocks[block, 2]
        # Out to the nearest cuts that this block leaves alone.
        start, end = first, min(stop + 1, chain.offsets[u + 1])
        while start > chain.offsets[u] and not chain.ends[start - 1]:
            start -= 1
        while not chain.ends[end - 1]:
            end += 1

        olds, odds = _list_events(chain, u, start, end, old), 1.0
        for i in range(olds - 1, -1, -1):
            table = wide(chain.tables[old[i, NUMBER]])
            seat(state, old[i, PREVIOUS], old[i, WORD], table, -1)
            in_turn[i] = predict(state, old[i, PREVIOUS], old[i, WORD], old[i, LENGTH])
        for i in range(olds):
            odds *= predict(state, old[i, PREVIOUS], old[i, WORD], old[i, LENGTH]) / in_turn[i]

        for j in range(start, end):
            scratch.old_ends[j - start] = chain.ends[j]
        _filter(state, chain, start, first, stop, end, old[0, PREVIOUS], power, scratch)
        following, length = old[olds - 1, WORD], old[olds - 1, LENGTH]
        _draw(state, chain, start, end, following, length, power, scratch, random)

        news = _list_events(chain, u, start, end, new)
        for i in range(news):
            in_turn[i] = predict(state, new[i, PREVIOUS], new[i, WORD], new[i, LENGTH])
        for i in range(news):
            previous, word, length = new[i, PREVIOUS], new[i, WORD], new[i, LENGTH]
            odds *= predict(state, previous, word, length) / in_turn[i]
            new_tables[i] = choose_table(state, previous, word, length, random.random())
            seat(state, previous, word, new_tables[i], 1)

        if random.random() < odds**power:
            for i in range(news):
                chain.tables[new[i, NUMBER]] = new_tables[i]
            continue
        for i in range(news):
            seat(state, new[i, PREVIOUS], new[i, WORD], new_tables[i], -1)
        for i in range(olds):
            seat(state, old[i, PREVIOUS], old[i, WORD], wide(chain.tables[old[i, NUMBER]]), 1)
        for j in range(start, end):
            chain.ends[j] = scratch.old_ends[j - start]


@kernel
def _list_events(chain: Chain, u: int, start: int, end: int, events: NDArray[np.int64]) -> int:
    """The words from `start` to `end`, and the event after them. Returns how many these are."""
    previous, count = wide(EDGE), 0
    if start > chain.offsets[u]:
        before = start - 1
        while before > chain.offsets[u] and not chain.ends[before - 1]:
            before -= 1
        previous = _word(chain, start - 1, start - 1 - before)
    for j in range(start, chain.offsets[u + 1] + 1):
        if j == chain.offsets[u + 1]:
            word, length = wide(EDGE), 0
        elif chain.ends[j]:
            word, length = _word(chain, j, j - start), j + 1 - start
        else:
            continue
        events[count, PREVIOUS], events[count, WORD] = previous, word
        events[count, LENGTH], events[count, NUMBER] = length, j + u
        previous, start, count = word, j + 1, count + 1
        if j >= end:
            break
    return count


@kernel
def _word(chain: Chain, j: int, k: int) -> int:
    """The id of the k + 1 phones that end at phone j; EDGE if they cannot be a word."""
    return wide(chain.ids[j, k]) + 1


@kernel
def _temper(probability: float, power: float) -> float:
    return probability if power == 1 or probability == 1 else probability**power


@kernel
def _filter(
    state: Restaurants, chain: Chain, start: int, first: int, stop: int, end: int, previous: int,
    power: float, scratch: Scratch,
) -> None:  # fmt: skip
    """The forward pass. Only a pair of words that both have customers needs a look-up."""
    forward, growth, backed_off, backoff, unseen = scratch[:5]
    longest, served, followers = chain.ids.shape[1], state.served, state.followers
    new_word = _temper(state.alpha / (state.totals[CUSTOMERS] + state.alpha), power)
    # The unigram model's price for going on, which no word's identity affects.
    goes_on = 1.0 if state.bigram else _temper(1 - predict(state, 1, EDGE, 0), power)
    for row in range(1, end - start + 1):
        j, total, scale = start + row - 1, 0.0, 1.0
        reach, may_end = min(row, longest), first <= j < stop or j == end - 1
        for k in range(reach):
            word, before = _word(chain, j, k), row - k - 1
            if k:
                scale *= growth[before + 1]
            if word == EDGE or not may_end:
                value = 0.0
            elif before == 0:
                value = _temper(predict(state, previous, word, k + 1), power)
            elif served[word] == 0:
                value = backed_off[before] * new_word * unseen[k + 1]
            else:
                shared = shared_probability(state, word, k + 1)
                tempered = _temper(shared, power)
                value = backed_off[before] * tempered
                for m in range(min(before, longest) if state.bigram else 0):
                    earlier = _word(chain, j - k - 1, m)
                    if forward[before, m] > 0 and followers[earlier] > 0:
                        own = state.pair_counts[slot_of(state, earlier, word)]
                        if own:
                            whole = (own + state.beta * shared) / (followers[earlier] + state.beta)
                            extra = _temper(whole, power) - backoff[before, m] * tempered
                            value += forward[before, m] * extra
            forward[row, k] = value * scale
            total += value * scale
        growth[row] = 1 / total if total > 0 else 1.0
        backed_off[row] = 0.0
        for k in range(reach):
            forward[row, k] *= growth[row]
            backoff[row, k] = goes_on
            if state.bigram and forward[row, k] > 0:
                after = followers[_word(chain, j, k)]
                backoff[row, k] = _temper(state.beta / (after + state.beta), power)
            backed_off[row] += forward[row, k] * backoff[row, k]


@kernel
def _draw(
    state: Restaurants, chain: Chain, start: int, end: int, following: int, length: int,
    power: float, scratch: Scratch, random: np.random.Generator,
) -> None:  # fmt: skip
    """Write a path drawn from `scratch.forward` into the chain's ends."""
    for j in range(start, end):
        chain.ends[j] = False
    row = end - start
    while row > 0:
        j, reach, total = start + row - 1, min(row, chain.ids.shape[1]), 0.0
        for k in range(reach):
            word = _word(chain, j, k)
            if state.bigram and scratch.forward[row, k] > 0:
                scratch.forward[row, k] *= _temper(predict(state, word, following, length), power)
            total += scratch.forward[row, k]
        left, chosen = random.random() * total, 0
        for k in range(reach):
            if scratch.forward[row, k] > 0 and left >= 0:
                left, chosen = left - scratch.forward[row, k], k
        chain.ends[j] = True
        following, length = _word(chain, j, chosen), chosen + 1
        row -= length
