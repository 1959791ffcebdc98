"""Large arrays as short text. `unpack` in page/run.js reads them back."""

from __future__ import annotations

import zlib
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexiseg.segmentation import Alignments

BLOCK_SIZE = 256  # utterances whose alignments are unpacked together
ALIGNMENT_STEP = 5  # per cent; finer shades cannot be told apart, and compress badly


def pack(values: ArrayLike | None) -> dict[str, Any] | None:
    """Non-negative integers, in the narrowest type that holds them."""
    if values is None:
        return None
    array = np.asarray(values)
    width = np.min_scalar_type(int(array.max())).itemsize
    # Looking for runs alone is the fastest that zlib gets, and suits mostly empty matrices.
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    data = deflate.compress(array.astype(f"<u{width}").tobytes()) + deflate.flush()
    return {"width": width, "data": b64encode(data).decode()}


def per_cent(shares: ArrayLike, step: int = 1) -> NDArray[np.uint8]:
    return np.rint(np.clip(shares, 0, 1) * (100 // step)).astype(np.uint8) * np.uint8(step)


def pack_alignments(alignments: Alignments) -> dict[str, Any]:
    cuts = alignments.offsets[BLOCK_SIZE:-1:BLOCK_SIZE]
    blocks = [pack(per_cent(block, ALIGNMENT_STEP)) for block in np.split(alignments.values, cuts)]
    return {"blockSize": BLOCK_SIZE, "blocks": blocks}
