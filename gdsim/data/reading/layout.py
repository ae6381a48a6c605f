"""Finding the header and the first data row among a file's first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from gdsim.data.limits import check_size
from gdsim.data.reading.cells import is_missing, is_number, is_text
from gdsim.data.reading.labels import tidy
from gdsim.data.reading.shape import Row, Shape
from gdsim.errors import InputError
from gdsim.text import count

ROW_NAMES = "row name"
_SAMPLED_CELLS = 3_000
_UNIT = re.compile(
    r"[\[(].*[\])]|units?|[-%°$€£]|°[CF]|\S+/\S+|[kcmµunMG]?([mgslLVAWJNK]|Pa|Hz|mol)[23²³]?"
    r"|sec|min|h|hr|days?|years?|yr|lbs?|in|ft|deg|rad|ppm|mph|USD|EUR|GBP"
)
_YEAR = re.compile(r"(19|20)\d\d")
_WHOLE = re.compile(r"\s*[+-]?\d+\s*")


@dataclass(frozen=True)
class Layout:
    shape: Shape
    titles: tuple[str, ...]  # one for each column; empty where the file gives none
    header: Row | None
    first_line: int  # of the data
    left_out: tuple[int, ...]  # the lines above it that are neither empty nor the header


def find_layout(rows: Sequence[Row], header: bool | None, aligned: bool) -> Layout | None:
    """`aligned` is for cells parted by blanks, which cannot be empty. None if there are no rows."""
    rows = [row for row in rows if not row.is_empty]
    if not rows:
        return None
    sample = [row for row in rows if not row.is_marked or row.is_tagged] or rows
    typical_width = len(sample[len(sample) // 2].cells)
    check_size(0, typical_width)
    shape = Shape.of(sample[: max(150, _SAMPLED_CELLS // typical_width)])
    body = [row for row in rows if not shape.is_comment(row)]
    if not body:
        return None
    names, start = _header_and_start(body, shape, aligned)
    if header is False and names:
        start, names = body.index(names), None
    elif header and not names:
        names, start = body[start], start + 1
    first_line = body[start].line if start < len(body) else body[-1].line + 1
    above = [row for row in rows if row.line < first_line]
    if header is None and not names and above and shape.is_comment(above[-1]):
        names = _commented_header(above[-1], shape)
    titles = _titles(names, body[start : start + 200], shape, aligned) if names else [""] * shape.width
    check_size(0, len(titles))
    left_out = tuple(row.line for row in above if not names or row.line != names.line)
    return Layout(replace(shape, width=len(titles)), tuple(titles), names, first_line, left_out)


def _header_and_start(rows: list[Row], shape: Shape, aligned: bool) -> tuple[Row | None, int]:
    if not shape.numeric:
        first = next((i for i, row in enumerate(rows) if len(row.cells) == shape.width), 0)
        return rows[first], first + 1
    first = _first_data_row(rows, shape)
    if _has_numbers_for_names(rows[first], rows[first + 1 : first + 200], shape):
        return rows[first], first + 1

    # Rows with gaps or typing errors can stand between the header and the first perfect row.
    for position in range(first - 1, -1, -1):
        row = rows[position]
        if shape.is_heading(row) and _can_be_header(row, shape, aligned):
            top = _best_header(rows, position, shape, aligned)
            below = position + 1
            if below < first and _is_subheading(rows[below], shape):
                return _completed(rows[top], rows[below], shape), below + 1
            return rows[top], below
        if aligned and len(row.cells) != shape.width and shape.texts(row):
            break

    start = first
    while start and rows[start - 1].line == rows[start].line - 1:
        row = rows[start - 1]
        if _can_be_header(row, shape, aligned) and _has_some_numbers_for_names(row, shape):
            return row, start
        if not _is_flawed_data(row, shape):
            _refuse_short_header(row, rows[start], shape, aligned)
            break
        start -= 1
    return None, start


def _first_data_row(rows: list[Row], shape: Shape) -> int:
    for position, row in enumerate(rows):
        if not shape.is_data(row):
            continue
        # "Year, 2024" above the header is a detail of the export, although it looks like data.
        headed = any(shape.is_heading(r) and shape.is_full(r) for r in rows[max(0, position - 1) : position])
        ahead = rows[position + 1 : position + 12]
        later = next((r for r in ahead if shape.is_heading(r) and r.filled >= shape.used), None)
        if later and later is not rows[-1] and is_text(row.cells[0]):
            apart = later.line - row.line > ahead.index(later) + 1
            if apart or (not headed and len(shape.numeric) > 1):
                continue
        return position
    return next((i for i, row in enumerate(rows) if not shape.is_heading(row) and shape.numbers(row)), 0)


def _has_numbers_for_names(row: Row, below: list[Row], shape: Shape) -> bool:
    """Years above other figures, or the 0, 1, 2 that pandas writes for columns without names."""
    columns = [i for i in shape.numeric if i < len(row.cells) and row.cells[i].strip()]
    names = [row.cells[i].strip() for i in columns]
    cells = [other.cells[i].strip() for other in below for i in columns if i < len(other.cells)]
    if not cells or len(set(names)) < len(names):
        return False
    if all(map(_YEAR.fullmatch, names)) and (len(names) > 1 or is_text(row.cells[0])):
        return 4 * sum(_YEAR.fullmatch(cell) is not None for cell in cells) < len(cells) and (
            len(names) > 1 or not all(map(_WHOLE.fullmatch, cells))
        )
    counts = names == [str(n) for n in range(len(names))]
    unnamed_index = 0 in shape.numeric and not row.cells[0].strip()
    fractions = 2 * sum(not _WHOLE.fullmatch(cell) for cell in cells) > len(cells)
    return counts and (unnamed_index or (len(names) > 2 and fractions))


def _can_be_header(row: Row, shape: Shape, aligned: bool) -> bool:
    if _is_statement(row.cells):
        return False
    if aligned:
        return len(_aligned_names(row, shape)) in (shape.width, max(2, shape.width - 1))
    names_the_last = row.extent == shape.extent and 2 * row.filled >= shape.used
    return len(row.cells) >= shape.extent - 1 and (shape.is_full(row) or names_the_last)


def _is_statement(cells: list[str]) -> bool:
    """The likes of "Source: NASA" and "data = [", whose words may be as many as the columns."""
    colons = [cell.strip().endswith(":") for cell in cells]
    return colons == [True, False] or (cells[1:2] == ["="] and len(cells) == 3)


def _aligned_names(row: Row, shape: Shape) -> list[str]:
    """Without a leading word such as "Data:", and with each "(unit)" joined to its name."""
    names = row.cells[1:] if len(row.cells) > shape.width and row.cells[0].endswith(":") else row.cells
    joined: list[str] = []
    for name in names:
        if joined and name.startswith(("(", "[")) and len(names) > shape.width:
            joined[-1] += f" {name}"
        else:
            joined.append(name)
    return joined


def _best_header(rows: list[Row], lowest: int, shape: Shape, aligned: bool) -> int:
    """Of a header in several rows, the one with the names, not those with groups, symbols or units."""
    stack = [lowest]
    while len(stack) < 3 and (top := stack[-1]) and rows[top - 1].line == rows[top].line - 1:
        if not (shape.is_heading(rows[top - 1]) and _can_be_header(rows[top - 1], shape, aligned)):
            break
        stack.append(top - 1)

    def merit(position: int) -> tuple[bool, int, bool]:
        names = set(rows[position].cells) - {""}
        return not _is_units(rows[position]), len(names), max(map(len, names)) > 2

    return max(stack, key=merit)


def _completed(header: Row, below: Row, shape: Shape) -> Row:
    """Merged cells leave gaps in a header, and the names for them stand in the next row."""
    pairs = list(zip_longest(header.cells, below.cells, fillvalue=""))
    gaps = [lower for i, (upper, lower) in enumerate(pairs) if i in shape.numeric and not upper.strip()]
    if not gaps or not all(map(is_text, gaps)) or _is_units(below):
        return header
    return header._replace(cells=[lower if lower.strip() else upper for upper, lower in pairs])


def _is_units(row: Row) -> bool:
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    units = sum(_UNIT.fullmatch(cell[:40]) is not None for cell in cells)
    return 3 * units >= 2 * len(cells) and not any(map(is_number, cells)) and any(map(is_text, cells))


def _is_subheading(row: Row, shape: Shape) -> bool:
    """A row of units, where a dash stands for none."""
    return not shape.numbers(row) and (shape.texts(row) > 0 or {c.strip() for c in row.cells} <= {"-", ""})


def _has_some_numbers_for_names(row: Row, shape: Shape) -> bool:
    """Whole numbers among the names: a few, or in even steps as in "dose, 10, 20, 30"."""
    numbers = [cell for cell in row.cells if is_number(cell)]
    if not shape.texts(row) or not all(map(_WHOLE.fullmatch, numbers)):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(numbers)}
    even = len(steps) == 1 and min(steps) > 0 and (len(numbers) > 2 or steps == {1})
    return even or len(numbers) <= shape.texts(row)


def _is_flawed_data(row: Row, shape: Shape) -> bool:
    if all(map(is_missing, row.cells)):
        return True
    if shape.texts(row):
        return len(row.cells) >= shape.width and shape.is_full(row) and shape.numbers(row) > 0
    return shape.numbers(row) > 0 and (shape.is_full(row) or not is_text(row.cells[0]))


def _refuse_short_header(row: Row, first: Row, shape: Shape, aligned: bool) -> None:
    is_prose = any(cell.startswith(" ") or cell.strip().endswith(":") for cell in row.cells)
    if not aligned and not is_prose and 1 < row.filled == len(row.cells) and all(map(is_text, row.cells)):
        raise _mismatch(row, first)


def _mismatch(header: Row, first: Row) -> InputError:
    return InputError(
        f"Line {header.line:,} has {count(len(header.cells), 'name')}, but line {first.line:,} has "
        f"{count(len(first.cells), 'cell')}. Check the separator (--separator); numbers with a comma need "
        f"quotes. If line {header.line:,} is a title, skip it (--skip-rows {header.line})."
    )


def _commented_header(row: Row, shape: Shape) -> Row | None:
    """As NumPy and gnuplot write it: "# x y"."""
    first = row.cells[0].lstrip("#%/ ")
    cells = [first, *row.cells[1:]] if first else row.cells[1:]
    if not first and len(row.cells) == shape.width and row.cells[0].strip() == "#":
        cells = row.cells  # here # names the row number
    # The names are typed by hand, and not always with the table's separator.
    text = " ".join(cells)
    for parts in ([cell.rstrip(",;") for cell in cells], re.split("[,;]", text), text.split()):
        names = Row(row.line, parts)
        if len(parts) == shape.width and shape.texts(names) and not shape.numbers(names):
            return None if _is_statement(parts) else names
    return None


def _are_keys(cells: list[str]) -> bool:
    return 0 < len(cells) == len(set(cells)) and all(
        _WHOLE.fullmatch(cell) or is_text(cell) for cell in cells
    )


def _are_indices(cells: list[str], quoted: bool) -> bool:
    """pandas repeats its row numbers after joining tables, and R turns a repeated 12 into 12.1."""
    whole = [cell.partition(".")[0] if quoted else cell for cell in cells]
    return any(cell.isdecimal() for cell in cells) and all(cell.isdecimal() for cell in whole)


def _are_row_names(cells: list[str]) -> bool:
    """Text, or the numbers of some rows of a table. Anything else is data below a title."""
    numbers = [float(cell) for cell in cells if _WHOLE.fullmatch(cell)]
    plausible = numbers == sorted(numbers) or max(numbers) <= 20 * len(cells) or len(cells) > 100
    return _are_keys(cells) and plausible


def _titles(header: Row, below: list[Row], shape: Shape, aligned: bool) -> list[str]:
    titles = [tidy(cell) for cell in (_aligned_names(header, shape) if aligned else header.cells)]
    whole_rows = [row for row in below if len(row.cells) == shape.width]
    firsts = [row.cells[0].strip() for row in whole_rows]
    # R puts quotes around row names, even those like 12.1, and not around numbers.
    as_in_r = all(row.opens_quoted for row in whole_rows) and 0 < len(firsts) == len(set(firsts))
    if firsts and len(titles) == shape.extent - 1:
        fitting = any(len(row.cells) == len(titles) for row in below[:-1])
        if fitting or not (as_in_r or _are_row_names(firsts)):
            raise _mismatch(header, whole_rows[0])
        titles.insert(0, ROW_NAMES)  # R names every column but this one
    elif len(titles) > 1 and not titles[0] and (_are_keys(firsts) or _are_indices(firsts, as_in_r)):
        titles[0] = ROW_NAMES
    while len(titles) > shape.width and not titles[-1]:
        titles.pop()
    return titles + [""] * (shape.width - len(titles))
