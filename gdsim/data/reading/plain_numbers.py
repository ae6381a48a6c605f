"""The plain numbers among many cells, straight from the bytes. Other threads can work meanwhile."""

from collections.abc import Sequence

import numpy as np

from gdsim.arrays import Array, Indices
from gdsim.data.reading.digits import Text, is_digit
from gdsim.data.reading.long_numbers import WIDTHS, long_numbers
from gdsim.data.reading.short_numbers import WORD, short_numbers

_ROWS_JUDGED = 50
_WIDTHS = (WORD, *WIDTHS)  # the narrower, the quicker
_LONGEST_CELLS = (WORD + 1, *WIDTHS)  # with a sign


def plain_numbers(
    data: bytes, starts: Indices, ends: Indices, mark: int, numeric: Sequence[bool]
) -> dict[int, Array]:
    """By column, with NaN for other cells. A column of numbers that fit no width is left out."""
    lengths = np.sort(ends[:_ROWS_JUDGED] - starts[:_ROWS_JUDGED], axis=0)
    fitting = np.searchsorted(_LONGEST_CELLS, lengths[len(lengths) * 4 // 5])
    # Setting a few columns apart costs more than it saves.
    if 4 * np.count_nonzero(fitting == len(_WIDTHS) - 1) > 3 * len(fitting):
        fitting = np.maximum(fitting, len(_WIDTHS) - 1)
    text = Text(data)
    found: dict[int, Array] = {}
    for position, width in enumerate(_WIDTHS):
        if len(columns := np.flatnonzero((fitting == position) & numeric)):
            edges = (e if len(columns) == len(numeric) else e.take(columns, axis=1) for e in (starts, ends))
            firsts, lasts = map(np.ravel, edges)
            values = _read(text, firsts, lasts, mark, width).reshape(-1, len(columns))
            found.update(zip(columns.tolist(), values.T.copy(), strict=True))
    return found


def _read(text: Text, starts: Indices, ends: Indices, mark: int, width: int) -> Array:
    if width == WORD:
        values = short_numbers(text, starts, ends, mark)
    else:
        values = long_numbers(text, starts, ends, mark, width)
    if width < _WIDTHS[-1] and len(unread := np.flatnonzero(np.isnan(values))):
        unread = unread[is_digit(text.before(ends[unread], 1))]
        if len(unread):
            values[unread] = long_numbers(text, starts[unread], ends[unread], mark, _WIDTHS[-1])
    return values
