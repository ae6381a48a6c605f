"""The rows below the header: which of them are data, and their cells by column."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from gdsim.data.reading.bulk import BulkCells
from gdsim.data.reading.cells import is_number, is_text
from gdsim.data.reading.layout import Layout
from gdsim.data.reading.shape import Row
from gdsim.errors import InputError
from gdsim.text import count

_TOTAL = re.compile(
    r"((grand|sub) ?)?totals?( \(.*\)| of .*)?|sum|mean|average|avg"
    r"|(gesamt)?summe|(ins)?gesamt|gesamtergebnis|mittelwert|durchschnitt|somme|total général|moyenne"
    r"|totale|totaal|gemiddelde|suma|total general|promedio"
)
# These can also be names, as Max and SD are.
_STATISTIC = re.compile(
    r"m[eé]dia(ne?)?|std|sd|std?\.? ?dev\.?|standard ?(deviation|abweichung)|[eé]cart.type|variance"
    r"|(min|max)(imum)?|count|n|sem?|(standard|std?\.?) ?err(or)?|range|mode|var|slope|intercept"
)
_FOOTER_ROWS = 100


class Block(NamedTuple):
    lines: Sequence[int]
    columns: Sequence[list[str] | BulkCells]


class Body:
    def __init__(self, layout: Layout, aligned: bool) -> None:
        self.layout = layout
        self.left_out = list(layout.left_out)
        self.short_lines: list[int] = []
        self._shape = layout.shape
        self._aligned = aligned
        self._previous_line = layout.first_line - 1

    def block(self, rows: Sequence[Row], is_last: bool) -> Block:
        kept = []
        header = self.layout.header
        for row in rows:
            if row.line < self.layout.first_line or row.is_empty:
                continue
            if self._shape.is_comment(row) or (
                header and row.cells == header.cells and self._shape.texts(row)
            ):
                self.left_out.append(row.line)
            else:
                kept.append(row)
        if is_last:
            end = self._footer_start(kept)
            self.left_out += [row.line for row in kept[end:]]
            del kept[end:]
        fitted = [fit for row in kept if (fit := self._fitted(row))]
        columns = [list(cells) for cells in zip(*(row.cells for row in fitted), strict=True)]
        return Block([row.line for row in fitted], columns)

    def bulk_block(self, columns: list[BulkCells], first_line: int) -> Block | None:
        """None if one of the rows is empty, a comment or a header, and so needs `block`."""
        shape = self._shape
        probe = columns[shape.numeric[0] if shape.numeric else 0]
        suspect = probe.without_digit_at_end() if probe.values is None else np.isnan(probe.values)
        # A row that is mostly numbers is data, whatever its gaps, unless it is a comment.
        if suspect.any():
            numbers = sum(~np.isnan(c.values) for c in columns if c.values is not None)
            suspect &= columns[0].starting_with(b" \t@") | (2 * numbers <= len(columns))
        if columns[0].values is None or np.isnan(columns[0].values).any():
            suspect |= columns[0].starting_with(b"#%/")
        for index in np.flatnonzero(suspect).tolist():
            row = Row(first_line + index, [cells[index] for cells in columns])
            if row.is_empty or shape.is_comment(row) or shape.is_heading(row):
                return None
        lines = range(first_line, first_line + len(probe))
        self._previous_line = lines[-1]
        return Block(lines, columns)

    def _fitted(self, row: Row) -> Row | None:
        shape, width = self._shape, self._shape.width
        after_gap = row.line > self._previous_line + 1
        self._previous_line = row.line
        if after_gap and len(shape.numeric) > 1 and shape.is_heading(row) and row.filled >= shape.used:
            raise InputError(
                f"A second table seems to start on line {row.line:,}. Keep one table to a file or sheet, "
                f"or read the second one alone (--skip-rows {row.line - 1})."
            )
        if len(row.cells) == width:
            return row
        if not any(map(is_number, row.cells)) and (self._aligned or row.extent > width):
            self.left_out.append(row.line)
            return None
        if len(row.cells) > width and row.cells[width].lstrip().startswith("#"):
            return Row(row.line, row.cells[:width])
        if self._aligned or row.extent > width:
            fix = (
                "Write NA in empty cells, and put quotes around text with spaces."
                if self._aligned
                else "Put quotes around a cell that holds the separator."
            )
            if row.line == self.layout.first_line:
                fix += f" If the line is not data, skip it (--skip-rows {row.line})."
            cells = count(row.extent, "cell")
            raise InputError(
                f"Line {row.line:,} has {cells}, but the table has {count(width, 'column')}. {fix}"
            )
        if len(row.cells) < min(width, self._shape.extent):
            self.short_lines.append(row.line)
        return Row(row.line, (row.cells + [""] * width)[:width])

    def _footer_start(self, rows: list[Row]) -> int:
        end = len(rows)
        first = max(1, end - _FOOTER_ROWS)
        gaps = [i for i in range(first, end) if rows[i].line > rows[i - 1].line + 1]
        for gap in reversed(gaps):
            if not all(
                self._is_remark(row, apart=True) or self._is_summary(row, rows) for row in rows[gap:end]
            ):
                break
            end = gap
        # Where rows are numbered, any words that follow "Mean" name more statistics.
        if 0 in self._shape.numeric:
            worded = takewhile(lambda i: is_text(rows[i].cells[0]), range(end - 1, first - 1, -1))
            end = min((i for i in worded if self._is_summary(rows[i], rows)), default=end)
        while end > first and (
            self._is_remark(rows[end - 1], apart=False) or self._is_summary(rows[end - 1], rows)
        ):
            end -= 1
        return end

    def _is_remark(self, row: Row, apart: bool) -> bool:
        shape = self._shape
        if not shape.numeric or not any(map(is_text, row.cells)):
            return False
        misfit = not shape.is_full(row) or not shape.extent <= len(row.cells) <= shape.width
        if apart and (shape.texts(row) or not shape.numbers(row)):
            return True
        if apart and not shape.is_full(row):
            return is_text(row.cells[0])
        return misfit and (shape.texts(row) > 0 or not shape.numbers(row))

    def _is_summary(self, row: Row, rows: list[Row]) -> bool:
        """A row such as "Total", unless that word is a label of other rows too."""
        position, label = next((i, cell) for i, cell in enumerate(row.cells) if cell.strip())
        if not _TOTAL.fullmatch(_word(label)) and not _STATISTIC.fullmatch(_word(label)):
            return False
        words = [_word(other.cells[position]) for other in rows if position < len(other.cells)]
        summaries = sum(bool(_TOTAL.fullmatch(word) or _STATISTIC.fullmatch(word)) for word in words[-3:])
        return words.count(_word(label)) == 1 and bool(_TOTAL.fullmatch(_word(label)) or summaries > 1)


def _word(label: str) -> str:
    return label[:60].strip().removesuffix(":").casefold()
