"""Digits as bytes, many at a time."""

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Indices, Mask

Bytes = NDArray[np.uint8]
_MARGIN = 40  # more than a window is wide


class Text:
    """Bytes with zeros on both sides, so that a window can be laid over any of them."""

    def __init__(self, data: bytes) -> None:
        margin = np.zeros(_MARGIN, np.uint8)
        self._padded = np.concatenate([margin, np.frombuffer(data, np.uint8), margin])
        self.characters: Bytes = self._padded[_MARGIN:]

    def before(self, places: Indices, back: int) -> Bytes:
        """The character `back` bytes before each place."""
        return self._padded[_MARGIN - back :].take(places)

    def windows(self, places: Indices, width: int, back: int = 0) -> Bytes:
        """The `width` bytes from each place on, or from `back` bytes before it, all in one row."""
        count = len(self.characters) - width
        return np.ndarray(count, f"V{width}", self._padded, _MARGIN - back, (1,))[places].view(np.uint8)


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
