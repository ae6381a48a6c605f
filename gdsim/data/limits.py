"""The largest tables that gdsim takes. docs/data.md states them."""

from gdsim.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 120_000_000
MAX_LINE_LENGTH = 1_000_000
MAX_WORKBOOK_BYTES = 300_000_000
MAX_WORKBOOK_CELLS = 10_000_000
MAX_CLASSES = 20
MAX_LABELS = 1_000
MAX_NAME_LENGTH = 200


def most_rows(columns: int) -> int:
    return min(MAX_ROWS, MAX_CELLS // columns)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")
