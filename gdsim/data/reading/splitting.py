"""Cutting text into cells."""

import csv
import re
from collections import Counter

from gdsim.data.contents import BLANKS
from gdsim.data.reading.shape import Row
from gdsim.errors import InputError

_WIDE_GAP = re.compile(r"\s{2,}|\t")
_COMMENT = re.compile(r"\s*(#\s|%\s|//)")
_ENDING_SEMICOLONS = re.compile(r";(?<!;;);*+ *+$", re.MULTILINE)


class OpenQuoteError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"A quotation mark on line {line:,} is never closed.")


def without_row_ends(text: str, separator: str) -> str:
    """Semicolons end the rows of a matrix, and of a CSV file that a spreadsheet took for one column."""
    return _ENDING_SEMICOLONS.sub("", text) if separator != ";" and ";" in text else text


def split_rows(text: str, separator: str, first_line: int) -> tuple[list[Row], str]:
    """The rows of whole lines of text, and the text of a last row whose quotes are still open."""
    lines = text.split("\n")[:-1]
    if '"' not in text:
        cut = None if separator == BLANKS else separator
        return [Row(n, line.split(cut) or [""]) for n, line in enumerate(lines, first_line)], ""
    # A quotation mark in a comment opens nothing.
    prepared = [
        line.replace('"', "'") if _COMMENT.match(line) and line.count('"') % 2 else line for line in lines
    ]
    if separator == BLANKS:
        prepared = [line.replace("\t", " ").replace("\u00a0", " ").strip() for line in prepared]
    # The extra line is read only by a row that has not ended.
    reader = csv.reader([f"{line}\n" for line in (*prepared, "")], delimiter=separator, skipinitialspace=True)
    rows = []
    done = 0
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                break
            if reader.line_num > done + 1:
                _refuse_swallowed_rows(cells, separator, first_line + done)
            rows.append(Row(first_line + done, cells or [""], prepared[done].startswith('"')))
            done = reader.line_num
    except csv.Error as error:  # a cell longer than the module allows
        raise OpenQuoteError(first_line + done) from error
    return rows, "".join(f"{line}\n" for line in lines[done:])


def _refuse_swallowed_rows(cells: list[str], separator: str, line: int) -> None:
    """Text with line breaks is fine, but not text whose lines are rows of the table."""
    for cell in cells:
        breaks = cell.count("\n")
        if (
            breaks
            and cell.count(separator) == breaks * (len(cells) - 1)
            and re.search(r"\n.*\d", cell[:2_000])
        ):
            raise OpenQuoteError(line)


def aligned_width(rows: list[Row], text: str, first_line: int) -> int:
    """The number of columns: by wide gaps alone, if those agree better than single spaces do."""
    lines = text.split("\n")
    rows = [row for row in rows[:500] if not row.is_empty]
    wide = Counter(len(_WIDE_GAP.split(lines[row.line - first_line].strip())) for row in rows)
    del wide[1]
    narrow = Counter(len(row.cells) for row in rows)
    return max([*narrow.items(), *wide.items()], key=lambda entry: entry[1], default=(0, 0))[0]


def regroup_aligned(rows: list[Row], text: str, first_line: int, width: int) -> list[Row]:
    """Where single spaces cut a row into too many cells, only wider gaps part them."""
    lines = text.split("\n")
    regrouped = []
    for row in rows:
        too_many = len(row.cells) - row.cells[0].endswith(":") > width
        wide = _WIDE_GAP.split(lines[row.line - first_line].strip()) if too_many else []
        regrouped.append(Row(row.line, wide) if len(wide) == width else row)
    return regrouped
