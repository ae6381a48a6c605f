"""Numbers of many digits, with or without an exponent, read without making a Python object of any.

The first eight digits times the first 26 bits of a power of ten is an exact product. All the rest is small
beside it, so their sum nearly always rounds correctly. Python reads the few for which that is not certain.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices, Mask
from gdsim.data.reading.digits import Bytes, Text, eights, is_digit

WIDTHS = (16, 32)
_DIGITS = 24  # at most so many are added up
_FIRST_BYTES = {n: (np.tri(n + 1, n, -1, np.uint8) * np.uint8(255)).view("<u8") for n in WIDTHS}
_REACH = 250  # powers of ten beyond it come near overflow, or near the numbers that have fewer bits
_SLACK = 2.0**-49  # more than the relative error of the small part
_MINUS, _PLUS, _ZERO = b"-+0"


def _split_power(exponent: int) -> tuple[float, float]:
    """Ten to that power is head × (1 + excess), with 26 bits in the head."""
    above, below = 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
    fraction, bits = math.frexp(above / below)
    head = math.ldexp(int(fraction * 2**26), bits - 26)
    head_above, head_below = head.as_integer_ratio()
    return head, (above * head_below - below * head_above) / (below * head_above)


@cache
def _powers() -> tuple[Array, Array]:
    """The heads and the excesses, by twice the exponent counted from the lowest, plus 1 for a minus sign."""
    heads, excesses = np.array([_split_power(exponent) for exponent in range(-_REACH, _REACH + 1)]).T
    return np.outer(heads, [1, -1]).ravel(), excesses.repeat(2)


def long_numbers(text: Text, starts: Indices, ends: Indices, mark: int, width: int) -> Array:
    """The value of each cell, or NaN unless it is a plain number whose digits end within `width` bytes."""
    characters = text.characters
    signs = characters.take(starts)
    negative = signs == _MINUS
    firsts = starts + (negative | (signs == _PLUS))
    room = (ends - firsts).astype(np.int32)
    digits = text.windows(firsts, width)
    digits -= _ZERO
    others = np.packbits(digits > 9, bitorder="little").view(f"<u{width // 8}")  # a bit a character
    before_mark = _lowest_bit(others)
    has_mark = (characters.take(firsts + before_mark) == mark) & (before_mark < room)
    length = _lowest_bit(others & (others - has_mark))
    plain = (length > (before_mark + 1) * has_mark) & (length < width)
    powers = before_mark + np.int16(_REACH - 8)
    count = length - has_mark
    certain = count <= _DIGITS
    if (goes_on := length != room).any():
        some = slice(None) if goes_on.all() else np.flatnonzero(goes_on)
        exponents, found = _exponents(text, ends[some], room[some] - length[some])
        powers[some] += exponents
        plain[some] &= found
        certain &= powers.view(np.uint16) <= 2 * _REACH
    groups = eights(_without_mark(digits, before_mark, count, width)).reshape(len(starts), -1)
    values, other_bound = _bounds(groups, (2 * powers + negative).astype(np.intp))
    certain &= values == other_bound
    for cell in np.flatnonzero(plain & ~certain).tolist():
        values[cell] = float(characters[starts[cell] : ends[cell]].tobytes().replace(b",", b"."))
    if not plain.all():
        values[~plain] = np.nan
    return values


def _lowest_bit(bits: NDArray[np.unsignedinteger]) -> Bytes:
    return np.bitwise_count((bits - 1) & ~bits)


def _exponents(text: Text, ends: Indices, sizes: NDArray[np.int32]) -> tuple[NDArray[np.int16], Mask]:
    """The values of endings such as e5 and E-123, and which of the endings are such."""
    starts = ends - sizes
    signs = text.before(starts, -1)
    negative = signs == _MINUS
    length = sizes.clip(0, 9).astype(np.int8) - 1 - (negative | (signs == _PLUS))
    found = (text.characters.take(starts) | 32 == ord("e")) & (length > 0) & (length <= 3)
    values = np.zeros(len(starts), np.int16)
    for place in range(min(3, length.max())):
        characters, used = text.before(ends, 1 + place), length > place
        found &= is_digit(characters) | ~used
        values += (characters - _ZERO) * used * np.int16(10**place)
    return values * found * (1 - 2 * negative.view(np.int8)), found


def _without_mark(digits: Bytes, before_mark: Bytes, count: Bytes, width: int) -> NDArray[np.uint64]:
    """Each cell's `count` digits in a row, and zeros after them."""
    words = _FIRST_BYTES[width].take(before_mark, axis=0).ravel()
    chosen = words.view(np.uint8)[:-1]
    chosen &= digits[:-1] ^ digits[1:]
    chosen ^= digits[1:]
    words &= _FIRST_BYTES[width].take(count, axis=0).ravel()
    return words


def _bounds(groups: NDArray[np.int32], rows: Indices) -> tuple[Array, Array]:
    """Each number rounded with its small part a little too large, and a little too small."""
    first, fraction = groups[:, 0].astype(np.float64), groups[:, 1].astype(np.float64)
    if groups.shape[1] > 2:
        fraction += groups[:, 2] * 1e-8
    fraction *= 1e-8
    small = first + fraction
    heads, excesses = (table.take(rows, mode="clip") for table in _powers())
    small *= excesses
    small += fraction
    first *= heads
    small *= heads
    return first + small * (1 + _SLACK), first + small * (1 - _SLACK)
