"""A long formula in several lines, broken between its terms."""

import re
from collections.abc import Sequence
from itertools import combinations, pairwise

from PySide6.QtGui import QPainter

from gdsim.figures.typeset import Maths

_MOST_PIECES = 12
_LONGEST = 2000  # characters: more are illegible in any case, and the typesetter limits only each piece
_LEGIBLE = 0.8  # of the full size: a formula shrinks this far before it takes another line
_LEADING = 4
_TOKEN = re.compile(r"(?P<gap>(?<==) | (?=[-+] )|(?<=\)) (?=\\left))|(?P<opens>\\left|\{)|\\right|\}")


def pieces_of(latex: str) -> list[str]:
    """Cut after =, before + and −, and between two brackets, but never within any."""
    if len(latex) > _LONGEST:
        return [latex]
    depth, cuts = 0, []
    for token in _TOKEN.finditer(latex):
        if token["gap"] is None:
            depth += 1 if token["opens"] else -1
        elif depth == 0:
            cuts.append(token.start())
    every = len(cuts) // _MOST_PIECES + 1
    pieces = [latex[start:end].strip() for start, end in pairwise([0, *cuts[::every], len(latex)])]
    # With nothing before it, a sign would be set as that of a number.
    return ["{}" * piece.startswith(("+ ", "- ")) + piece for piece in pieces]


def _width(line: Sequence[Maths]) -> float:
    return sum(piece.width for piece in line)


def _above(line: Sequence[Maths]) -> float:
    return max(piece.ascent for piece in line)


def _height(line: Sequence[Maths]) -> float:
    return _above(line) + max(piece.height - piece.ascent for piece in line)


def _narrowest(pieces: Sequence[Maths], count: int) -> list[Sequence[Maths]]:
    ways = (
        [pieces[start:end] for start, end in pairwise([0, *cuts, len(pieces)])]
        for cuts in combinations(range(1, len(pieces)), count - 1)
    )
    return min(ways, key=lambda lines: max(map(_width, lines)))


class MathsLines:
    """The pieces, centred in `width`, on as few lines as leave them legible. `zoom` is the largest wanted."""

    def __init__(self, pieces: Sequence[Maths], width: float, zoom: float, most: int) -> None:
        ways = [_narrowest(pieces, count) for count in range(1, min(most, len(pieces)) + 1)]
        zooms = [min(zoom, width / max(1, *map(_width, lines))) for lines in ways]
        enough = min(_LEGIBLE * zoom, 0.9 * zooms[-1])
        self.zoom, self.lines = next(way for way in zip(zooms, ways, strict=True) if way[0] >= enough)
        self.height = self.zoom * (sum(map(_height, self.lines)) + _LEADING * (len(self.lines) - 1))
        self._width = width

    def paint(self, painter: QPainter, top: float) -> None:
        for line in self.lines:
            left = (self._width - self.zoom * _width(line)) / 2
            for piece in line:
                piece.paint(painter, left, top + self.zoom * (_above(line) - piece.ascent), self.zoom)
                left += self.zoom * piece.width
            top += self.zoom * (_height(line) + _LEADING)
