"""Tables in text: CSV, TSV and columns aligned with blanks."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import TextIO

from gdsim.data.contents import BLANKS, ReadOptions, Table
from gdsim.data.limits import MAX_LINE_LENGTH, check_size, most_rows
from gdsim.data.reading.ahead import Splitter
from gdsim.data.reading.body import Body
from gdsim.data.reading.builder import TableBuilder
from gdsim.data.reading.layout import Layout, find_layout
from gdsim.data.reading.separator import CONTENT_LINE, doubts_on_commas, find_separator
from gdsim.data.reading.shape import Row
from gdsim.data.reading.splitting import (
    OpenQuoteError,
    aligned_width,
    regroup_aligned,
    split_rows,
    without_row_ends,
)
from gdsim.errors import InputError

# Characters read between two calls of `progress`: a few milliseconds of work.
PIECE = 1 << 20
# The first and last pieces are read row by row, to find titles and footers.
EDGE = 1 << 15
_HEAD_LINES = 300
_LONGEST_HEAD = 1 << 20
_MARKUP = re.compile(r'\s*(<(!doctype|html|\?xml|table)|[\[{]\s*[\[{"]|%pdf|\{\\rtf)', re.IGNORECASE)
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w"\n\0])"?\n', re.ASCII)
_WORD = re.compile(r"[^\s,;|]+")


def read_text(
    stream: TextIO,
    name: str,
    options: ReadOptions,
    report: Callable[[], None],
    likely_rows: int = 0,
    count_rows: Callable[[], int] = lambda: 0,
) -> Table:
    """`stream` has universal newlines. `report` is called between short pieces of work."""
    for skipped in range(options.skip_rows):
        if not _line(stream):
            raise InputError(
                f"{name} has only {skipped:,} lines, so {options.skip_rows:,} cannot be skipped."
            )
        if skipped % 10_000 == 0:
            report()
    pieces = _pieces(stream)
    text, is_last = next(pieces)
    if _MARKUP.match(text[:1_000]):
        raise InputError(f"{name} holds HTML, XML, JSON or a document, not a table. Save it as CSV or xlsx.")
    line = options.skip_rows + 1
    declared = _DECLARED_SEPARATOR.match(text)
    if declared:
        text, line = text[declared.end() :], line + 1
    named = options.separator or (declared and declared[1].isascii() and declared[1])
    separator = named or find_separator(text)
    aligned = separator == BLANKS
    text = without_row_ends(text, separator)
    pieces = ((without_row_ends(piece, separator), last) for piece, last in pieces)

    rows, unfinished = split_rows(text, separator, line)
    if unfinished and is_last:
        raise OpenQuoteError(line + text.count("\n") - unfinished.count("\n"))
    layout = _layout(rows, text, line, options.header, aligned)
    if not layout:
        if not is_last:
            raise InputError(f"{name} starts with too many lines that are not data. Skip them (--skip-rows).")
        raise InputError(f"{name} is empty." if not text.strip() else f"{name} has no rows of data.")
    if 2 * likely_rows > most_rows(layout.shape.width):
        check_size(count_rows(), layout.shape.width)
    is_bare = not named and separator == "," and not layout.header and layout.shape.width == 2
    doubts = (
        doubts_on_commas([r for r in rows[:_HEAD_LINES] if r.line >= layout.first_line]) if is_bare else ()
    )
    body = Body(layout, aligned)
    builder = TableBuilder(name, replace(options, separator=separator, sheet=None), body, likely_rows)
    report()
    with closing(Splitter(pieces, separator, builder)) as splitter:
        while True:
            block = None
            if line > layout.first_line and not is_last:
                columns = splitter.columns(text)
                block = body.bulk_block(columns, line) if columns else None
            if block:
                builder.add(block)
                line, unfinished = line + len(block.lines), ""
            else:
                rows, unfinished = split_rows(text, separator, line)
                rows = regroup_aligned(rows, text, line, layout.shape.width) if aligned else rows
                line += text.count("\n") - unfinished.count("\n")
                if unfinished and is_last:
                    raise OpenQuoteError(line)
                builder.add(body.block(rows, is_last))
            report()
            if is_last:
                table = builder.table()
                return replace(table, notes=doubts + table.notes)
            text, is_last = splitter.next_piece()
            text = unfinished + text


def _layout(rows: list[Row], text: str, line: int, header: bool | None, aligned: bool) -> Layout | None:
    if aligned:
        rows = regroup_aligned(rows, text, line, aligned_width(rows, text, line))
    return find_layout(rows, header, aligned)


def _line(stream: TextIO) -> str:
    line = stream.readline(MAX_LINE_LENGTH + 1)
    if len(line) > MAX_LINE_LENGTH:
        raise InputError(f"A line is longer than {MAX_LINE_LENGTH:,} characters, which is the limit.")
    return line


def _lines(stream: TextIO, size: int) -> str:
    """So many characters, and the rest of the last line."""
    text = stream.read(size)
    text += _line(stream)  # in place, where `+` would copy
    return text


def _head(stream: TextIO) -> str:
    """Enough whole lines to show the layout, and no more: they are read slowly."""
    head, lines = "", 0
    while lines < _HEAD_LINES and len(head) < _LONGEST_HEAD and (more := _lines(stream, EDGE)):
        head += more
        lines += len(CONTENT_LINE.findall(more))
    return head


def _pieces(stream: TextIO) -> Iterator[tuple[str, bool]]:
    """Whole lines, and whether they are the last. The last piece is long enough to hold any footer."""
    piece = _head(stream)
    # Work on a piece is quickest at about 100,000 cells, so long numbers come in longer pieces.
    size = 2 * PIECE if len(piece) > 14 * len(_WORD.findall(piece)) else PIECE
    while len(ahead := _lines(stream, size)) >= size:
        yield piece, False
        piece = ahead
    rest = (piece + ahead).rstrip("\n\x1a\0") + "\n"
    if len(ahead) > EDGE:
        cut = rest.rfind("\n", 0, -EDGE) + 1
        if cut > len(piece):
            yield piece, False
            yield rest[len(piece) : cut], False
            rest = rest[cut:]
    yield rest, True
