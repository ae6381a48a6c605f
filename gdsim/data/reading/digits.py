"""Digits as bytes, many at a time."""

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Mask

Bytes = NDArray[np.uint8]


def is_digit(characters: Bytes) -> Mask:
    return characters - ord("0") < 10


def eights(words: NDArray[np.uint64]) -> NDArray[np.int32]:
    """The number that each word's eight digits make, its lowest byte being the first. Overwrites them."""
    for size in (1, 2, 4):  # neighbours are joined into pairs, those into fours, and those into one
        joined = words.view(f"<u{2 * size}")
        joined *= 10**size * 256**size + 1
        if size < 4:
            joined >>= 8 * size
    return words.view("<i4")[1::2]
