"""One small integer for each distinct pair of integers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from lexiseg.segmenters.lattice.index import NONE
from lexiseg.segmenters.lattice.jit import kernel


def number_pairs(
    left: NDArray[np.integer], right: NDArray[np.integer]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The number of each pair, and where each number first occurs. Hashing beats `np.unique`."""
    keys = left.astype(np.int64) << 32 | right
    numbers, firsts = np.empty((2, len(keys)), np.int64)
    slots = np.full(2 << len(keys).bit_length(), NONE, np.int32)
    return numbers, firsts[: _number(keys, slots, numbers, firsts)]


@kernel
def _number(
    keys: NDArray[np.int64], slots: NDArray[np.int32], numbers: NDArray[np.int64],
    firsts: NDArray[np.int64],
) -> int:  # fmt: skip
    count, mask = 0, len(slots) - 1
    for place, key in enumerate(keys):
        slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
        while slots[slot] != NONE and keys[slots[slot]] != key:
            slot = (slot + 1) & mask
        if slots[slot] == NONE:
            slots[slot], firsts[count], numbers[place] = place, place, count
            count += 1
        numbers[place] = numbers[slots[slot]]
    return count
