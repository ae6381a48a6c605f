"""Sentences on what may have been meant otherwise than it was read."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdsim.data.contents import Column
from gdsim.data.limits import MAX_CLASSES
from gdsim.data.reading.cells import is_missing, is_number, starts_with_number
from gdsim.text import quoted

_GAP_CODES = (-999, -9999, -99999, -99.99, -999.9, -999.99)
_JUDGED_ROWS = 5_000


def doubts_without_header(columns: list[Column], first_row: tuple[str, ...], guessed: bool) -> Iterator[str]:
    rows, width = len(columns[0].values), len(columns)
    if guessed and width > 1 and first_row == tuple(map(str, range(width))):
        yield "The first row counts 0, 1… and is read as data. If it holds names, say so (--header)."
    if rows > 10 and first_row == (str(rows - 1), str(width)):
        yield "The first row is read as data. If it only gives the table's size, skip it (--skip-rows)."
    if width > 2 * rows + 2:
        yield "Each column is read as one variable. If the variables are in rows, transpose the table."


def doubts_on_header(columns: list[Column]) -> Iterator[str]:
    """scikit-learn's own files begin with the likes of "150,4,setosa"."""
    if [column.name for column in columns[:2]] == [str(len(columns[0].values)), str(len(columns) - 1)]:
        yield "The first row is read as names. If it gives the table's size, skip it (--skip-rows)."


def doubts_on_column(column: Column, first_cells: Sequence[str]) -> Iterator[str]:
    name = quoted(column.name)
    if column.is_mixed:
        yield (
            f"The column {name} is used only when chosen: {column.stray_count:,} of its cells "
            f"are not numbers, such as {column.strays}."
        )
    if column.kind == "number" and (code := _gap_code(column)):
        yield f"In {name}, {code} is read as a number. If it stands for a missing value, write NA instead."
    # The likes of 12 kg would be passed over in silence, unless they repeat as classes do.
    if column.kind == "text" and not 0 < len(column.labels) <= min(MAX_CLASSES, len(column.values) // 2):
        cells = [cell for cell in first_cells if not is_missing(cell)]
        odd = [cell for cell in cells if not is_number(cell)]
        partly_numbers = len(odd) <= 0.75 * len(cells)
        if odd and (partly_numbers or sum(map(starts_with_number, cells)) >= 0.8 * len(cells)):
            yield f"The column {name} is read as text: {quoted(odd[0])} is not a plain number."


def _gap_code(column: Column) -> str:
    """The likes of -999, far below all other values."""
    values = column.values[:_JUDGED_ROWS]
    lowest = np.fmin.reduce(values)
    is_code = lowest in _GAP_CODES and not ((values > lowest) & (values < lowest / 2)).any()
    return f"{lowest:g}" if is_code else ""
