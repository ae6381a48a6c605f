"""Numbers of up to eight characters and a sign, read as 64-bit words without making a Python object of any.

The digits make a whole number, which is divided by a power of ten. Both are exact, so it rounds correctly.
"""

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices
from gdsim.data.reading.digits import Text, eights

WORD = 8
_ZEROS = np.uint64(int.from_bytes(b"0" * WORD))
_LAST_BYTES = np.array([2**64 - 256 ** (WORD - n) for n in range(WORD + 1)], np.uint64)
_LAST_BYTE = np.uint64(256 ** (WORD - 1))
# By the number of bits before the mark, which is 64 without one, plus 1 for a minus sign.
_DIVISORS = np.array([(-1) ** bits * 10 ** max(7 - bits // 8, 0) for bits in range(66)], np.float64)


def short_numbers(text: Text, starts: Indices, ends: Indices, mark: int) -> Array:
    """The value of each cell, or NaN where it is not a short plain number."""
    negative = text.characters.take(starts) == ord("-")
    lengths = ends - starts
    lengths -= negative
    # Each cell's last eight bytes. The first of them is the word's lowest.
    words: NDArray[np.uint64] = text.windows(ends, WORD, back=WORD).view("<u8")
    words ^= _ZEROS
    words &= _LAST_BYTES.take(lengths, mode="clip")
    digits, code = words.view(np.uint8), mark ^ ord("0")
    marks, strange = (digits == code).view("<u8"), (digits > 9).view("<u8")
    ends_in_digit = (strange < _LAST_BYTE) & (lengths > 0)
    plain = ends_in_digit & (strange == marks) & (lengths <= WORD) & (np.bitwise_count(marks) < 2)
    divisors = _DIVISORS.take(np.bitwise_count(marks - 1) + negative)
    if marks.any():
        words ^= marks * code
        words += (words & (marks - (marks > 0))) * 255  # the digits before the mark move up into its place
    values = eights(words) / divisors
    if not plain.all():
        values[~plain] = np.nan
    return values
