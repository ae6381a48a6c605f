"""The quick way through the middle of a large file: cells are places in its bytes, not strings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gdsim.arrays import Array, Indices, Mask
from gdsim.data.contents import BLANKS, DecimalMark
from gdsim.data.reading.digits import Bytes, is_digit
from gdsim.data.reading.plain_numbers import plain_numbers

_NEWLINE, _TAB, _SPACE, _QUOTE = b'\n\t "'
_MARKS = {"point": b".", "comma": b","}
_BYTES_JUDGED = 1_000
_MOST_PADDING = 24  # blanks beside a number; a cell with more is read singly


@dataclass(frozen=True)
class BulkCells:
    """One column's cells, as places in the bytes of a piece of text."""

    data: bytes
    starts: Indices
    ends: Indices
    mark: DecimalMark
    values: Array | None  # read with `mark`; NaN where a cell is not a plain number

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, row: int) -> str:
        return self.data[self.starts[row] : self.ends[row]].decode()

    def texts(self, rows: Indices | slice = slice(None)) -> list[str]:
        ends = self.ends[rows]
        lengths = ends - self.starts[rows] + 1  # with the separator
        totals = np.cumsum(lengths)
        positions = np.repeat(ends + 1 - totals, lengths) + np.arange(lengths.sum())
        joined = np.frombuffer(self.data, np.uint8).take(positions)
        joined[totals - 1] = _NEWLINE
        return joined[:-1].tobytes().decode().split("\n")

    def starting_with(self, characters: bytes) -> Mask:
        firsts = np.frombuffer(self.data, np.uint8).take(self.starts)
        return (firsts == np.frombuffer(characters, np.uint8)[:, None]).any(axis=0)

    def without_digit_at_end(self) -> Mask:
        return ~is_digit(np.frombuffer(self.data, np.uint8).take(self.ends - 1))

    def may_have_marks(self) -> bool:
        """False if the plain numbers are all whole, and none is written like 25.000."""
        if _MARKS[self.mark] not in self.data:
            return False
        if self.values is None or (np.floor(self.values) < self.values).any():
            return True
        most_digits = min(int((self.ends - self.starts).max()) - len(".000"), 300)
        small = np.flatnonzero(~(abs(self.values) >= 10.0**most_digits))
        fourth_last = np.frombuffer(self.data, np.uint8)[np.maximum(self.ends[small] - 4, self.starts[small])]
        return bool((fourth_last == ord(_MARKS[self.mark])).any())


def split_in_bulk(
    text: str, separator: str, numeric: Sequence[bool], mark: DecimalMark
) -> list[BulkCells] | None:
    """The columns of whole lines of text, or None unless every line is one full row."""
    if separator == BLANKS and "\u00a0" in text:
        return None
    data = text.encode()
    edges = _cell_edges(data, separator, len(numeric))
    if edges is None and '"' in text:  # perhaps the quotes hold separators
        data, separator = _without_quotes(text, separator).encode(), "\0"
        edges = _cell_edges(data, separator, len(numeric))
    if edges is None:
        return None
    starts, ends = _trimmed(data, *edges) if separator != BLANKS and b" " in data else edges
    values = plain_numbers(data, starts, ends, ord(_MARKS[mark]), numeric)
    return [BulkCells(data, starts[:, i], ends[:, i], mark, values.get(i)) for i in range(len(numeric))]


def _trimmed(data: bytes, starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Without the spaces at either end of each cell."""
    view = np.frombuffer(data, np.uint8)
    for _ in range(_MOST_PADDING):
        if not (padded := view.take(starts) == _SPACE).any():
            break
        starts += padded
    for _ in range(_MOST_PADDING):
        if not (padded := (view.take(ends - 1) == _SPACE) & (ends > starts)).any():
            break
        ends -= padded
    return starts, ends


def _without_quotes(text: str, separator: str) -> str:
    """With NUL for the separator; empty unless every pair of quotes is around one whole cell of one line."""
    parts = text.split('"')
    pairs = len(parts) // 2
    if "\0" in text or len(parts) % 2 == 0 or "\n" in "".join(parts[1::2]):
        return ""
    outside = '"'.join(parts[::2]).replace(separator, "\0")
    edges = "\0" + outside.replace("\n", "\0")
    if edges.count('\0"') != pairs or edges.count('"\0') != pairs:
        return ""
    if separator == BLANKS and ("\0\0" in edges or "\t" in outside):
        return ""
    parts[::2] = outside.split('"')
    return "".join(parts)


def _cell_edges(data: bytes, separator: str, width: int) -> tuple[Indices, Indices] | None:
    """Where each cell starts and ends, inside any quotes, as (rows, width)."""
    edges = _edges(data, separator, width)
    if edges is None or b'"' not in data:
        return edges
    view, (starts, ends) = np.frombuffer(data, np.uint8), edges
    quoted = (view[starts] == _QUOTE) & (view[ends - 1] == _QUOTE) & (ends > starts + 1)
    if np.count_nonzero(view == _QUOTE) != 2 * np.count_nonzero(quoted):
        return None
    return starts + quoted, ends - quoted


def _edges(data: bytes, separator: str, width: int) -> tuple[Indices, Indices] | None:
    view = np.frombuffer(data, np.uint8)
    if separator != BLANKS:
        return _between_separators(view, ord(separator), width)
    if b"  " not in data[:_BYTES_JUDGED]:
        edges = _between_separators(view, _SPACE, width)
        if edges and (edges[0] < edges[1]).all():
            return edges
    return _between_blanks(view, width)


def _between_separators(data: Bytes, separator: int, width: int) -> tuple[Indices, Indices] | None:
    in_words = np.empty(len(data) + -len(data) % 8, bool)
    in_words[len(data) :] = False
    parting = in_words[: len(data)]
    if separator <= _SPACE:  # one pass finds both, and any other control character is caught below
        np.less_equal(data, max(separator, _NEWLINE), parting)
    else:
        np.equal(data, _NEWLINE, parting)
        parting |= data == separator
    rows, extra = divmod(int(np.count_nonzero(parting)), width)
    if not rows or extra:
        return None
    places = _places(in_words, rows * width)
    found = data.take(places)
    if (found[width - 1 :: width] != _NEWLINE).any() or np.count_nonzero(found != separator) != rows:
        return None
    starts = np.empty_like(places)
    starts[0] = 0
    np.add(places[:-1], 1, out=starts[1:])
    return starts.reshape(rows, width), places.reshape(rows, width)


def _places(flags: Mask, count: int) -> Indices:
    """`np.flatnonzero`, but over twice as fast if no two of the `count` flags share a word."""
    for size in (8, 4):
        words = flags.view(f"<u{size}")
        if 3 * count < 2 * len(words) and np.count_nonzero(occupied := words != 0) == count:
            places = np.flatnonzero(occupied)
            offsets = words.take(places)
            offsets *= int.from_bytes(bytes(range(size)))  # which brings the flag's place to the highest byte
            places *= size
            places += offsets.view(np.uint8)[size - 1 :: size]
            return places
    return np.flatnonzero(flags)


def _between_blanks(data: Bytes, width: int) -> tuple[Indices, Indices] | None:
    parting = data == _NEWLINE
    line_ends = np.flatnonzero(parting)
    parting |= data == _SPACE
    parting |= data == _TAB
    changes = np.flatnonzero(np.diff(parting, prepend=True))
    if not len(line_ends) or len(changes) != 2 * len(line_ends) * width:
        return None
    starts, ends = (changes[side::2].reshape(-1, width).copy() for side in (0, 1))
    on_own_lines = (ends[:, -1] <= line_ends).all() and (starts[1:, 0] > line_ends[:-1]).all()
    return (starts, ends) if on_own_lines else None
