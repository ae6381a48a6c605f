"""Blocks of cells in, a table out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdsim.arrays import Array, read_only
from gdsim.data.contents import PREVIEW_ROWS, Column, DecimalMark, ReadOptions, Table
from gdsim.data.limits import check_size, most_rows
from gdsim.data.reading.body import Block, Body
from gdsim.data.reading.bulk import BulkCells
from gdsim.data.reading.cells import NO_NUMBER, NO_TEXT, is_missing
from gdsim.data.reading.doubts import doubts_on_column, doubts_on_header, doubts_without_header
from gdsim.data.reading.identifiers import with_id_flags
from gdsim.data.reading.labels import LabelReader
from gdsim.data.reading.numbers import NumberReader
from gdsim.data.reading.shape import holds_numbers
from gdsim.data.wording import listed
from gdsim.errors import InputError

_CELLS_JUDGED = 200


class TableBuilder:
    def __init__(self, name: str, options: ReadOptions, body: Body, likely_rows: int) -> None:
        self._name = name
        self._options = replace(options, header=body.layout.header is not None)
        self._header_is_guessed = options.header is None
        self._body = body
        self._likely_rows = min(likely_rows, most_rows(body.layout.shape.width))
        self._readers: list[NumberReader | LabelReader | None] = [None] * body.layout.shape.width
        self._preview: list[tuple[str, ...]] = []
        self._rows = 0
        self._last_line = 0
        self._ends_apart = False

    def add(self, block: Block) -> None:
        if not block.lines:
            return
        check_size(self._rows + len(block.lines), len(self._readers))
        if wanted := min(len(block.lines), PREVIEW_ROWS - len(self._preview)):
            self._preview += [tuple(cells[row] for cells in block.columns) for row in range(wanted)]
        for position, cells in enumerate(block.columns):
            reader = self._readers[position] = self._readers[position] or self._reader_for(_texts(cells))
            if isinstance(reader, NumberReader):
                reader.add(cells, block.lines)
            elif reader:
                reader.add(_texts(cells))
        self._rows += len(block.lines)
        before, self._last_line = [self._last_line, *block.lines[-2:]][-2:]
        self._ends_apart = self._last_line > before + 1

    @property
    def numeric(self) -> list[bool]:
        return [isinstance(reader, NumberReader) for reader in self._readers]

    @property
    def proven_marks(self) -> set[DecimalMark]:
        return {mark for reader in self._readers if isinstance(reader, NumberReader) for mark in reader.proof}

    def _reader_for(self, cells: list[str]) -> NumberReader | LabelReader | None:
        """None while the column has shown nothing."""
        spellings = {cell.strip().casefold() for cell in set(cells)}
        if spellings <= NO_TEXT or (spellings <= NO_NUMBER and len(spellings - NO_TEXT) == 1):
            return None
        filled = [cell for cell in cells if not is_missing(cell)]
        if holds_numbers(filled[:: len(filled) // _CELLS_JUDGED + 1]):
            return NumberReader(self._options.decimal, self._rows, self._likely_rows)
        return LabelReader(self._rows)

    def table(self) -> Table:
        if not self._rows:
            raise InputError(f"{self._name} has no rows of data.")
        titles = self._body.layout.titles
        present = [i for i, title in enumerate(titles) if title or self._readers[i]]
        if not present:
            raise InputError(f"{self._name} has no values.")
        # Empty margins around the table are not columns.
        span = slice(present[0], present[-1] + 1)
        titles, readers = titles[span], self._readers[span]
        names = _unique_names(titles)
        presumed = self._presumed_marks()
        columns = [self._column(name, reader, presumed) for name, reader in zip(names, readers, strict=True)]
        preview = [tuple(cell.strip() for cell in row[span]) for row in self._preview]
        if _ends_in_summary(columns, self._ends_apart):
            columns = [_without_last_row(column) for column in columns]
            self._body.left_out.append(self._last_line)
            del preview[self._rows - 1 :]
        flagged = (with_id_flags(c, titles[i], i, len(columns)) for i, c in enumerate(columns))
        percent = [
            n for n, r in zip(names, readers, strict=True) if isinstance(r, NumberReader) and r.has_percent
        ]
        notes = self._notes(percent)
        if self._options.header:
            notes += doubts_on_header(columns)
        else:
            notes += doubts_without_header(columns, preview[0], self._header_is_guessed)
        for column, cells in zip(columns, zip(*preview, strict=True), strict=True):
            notes += doubts_on_column(column, cells)
        notes += [column.problem for column in columns if column.problem]
        return Table(self._name, tuple(flagged), self._options, tuple(preview), notes=tuple(notes))

    def _column(
        self, name: str, reader: NumberReader | LabelReader | None, presumed: dict[DecimalMark, DecimalMark]
    ) -> Column:
        if isinstance(reader, NumberReader):
            return reader.column(name, presumed)
        if reader:
            return reader.column(name)
        return Column(name, "empty", np.broadcast_to(np.nan, self._rows), self._rows)

    def _presumed_marks(self) -> dict[DecimalMark, DecimalMark]:
        """The decimal mark of a column that has only the likes of 1.234, or of 1,234, to go by."""
        proven = self.proven_marks
        if "comma" in proven:
            # Files with decimal commas are often put together from several sources: a point stays in doubt.
            return {} if "point" in proven else {"comma": "comma"}
        if proven:
            # A workbook's own numbers say nothing of how its text cells were typed.
            return {"point": "point"} if self._options.sheet else {"point": "point", "comma": "point"}
        return {} if self._options.separator == ";" else {"point": "point"}

    def _notes(self, percent: list[str]) -> list[str]:
        notes = []
        if self._body.left_out:
            notes.append(f"Left out as titles, comments, totals or footers: {_lines(self._body.left_out)}.")
        if self._body.short_lines:
            notes.append(f"Cells missing at the end of {_lines(self._body.short_lines)} count as empty.")
        if percent:
            notes.append(f"In {listed(percent)}, 5% is read as 0.05.")
        return notes


def _texts(cells: list[str] | BulkCells) -> list[str]:
    return cells if isinstance(cells, list) else cells.texts()


def _unique_names(titles: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    taken = set(titles)
    for position, title in enumerate(titles, start=1):
        name = title or f"column {position}"
        while name in names or (name != title and name in taken):
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _ends_in_summary(columns: list[Column], apart: bool) -> bool:
    """A row without a label that holds the sums of those above or, after an empty row, their means."""
    if len(columns[0].values) < 5 or any(c.kind == "text" and not np.isnan(c.values[-1]) for c in columns):
        return False
    filled = [c.values for c in columns if c.kind == "number" and not np.isnan(c.values[-1])]
    with np.errstate(all="ignore"):
        if apart and len(filled) > 1 and all(map(_ends_in_mean, filled)):
            return True
        sums = all(np.isclose(np.nansum(v[:-1]), v[-1], rtol=1e-9, atol=0) for v in filled)
    # 1, 2, 3, 4, 10 is more likely a lesson on outliers.
    return sums and any(
        np.fmin.reduce(v) >= 0 and np.count_nonzero(v > 0) > (4 if v[-1] % 1 else 10) for v in filled
    )


def _ends_in_mean(values: Array) -> bool:
    above = values[:-1][~np.isnan(values[:-1])]
    return len(above) > 3 and bool(abs(above.mean() - values[-1]) <= 1e-3 * above.std())


def _without_last_row(column: Column) -> Column:
    missing = column.missing - int(np.isnan(column.values[-1]))
    return replace(column, values=read_only(column.values[:-1]), missing=missing)


def _lines(numbers: list[int]) -> str:
    ordered = np.sort(numbers)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1)[:5] + 1)
    shown = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:5]]
    more = f" and {len(runs[5]):,} more" if len(runs) > 5 else ""
    return f"line{'s' if len(numbers) > 1 else ''} {', '.join(shown)}{more}"
