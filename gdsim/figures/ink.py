"""The few things that figures draw with. Sizes are in figure units: pixels at scale 1."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from gdsim.arrays import Array, Indices
from gdsim.figures.geometry import lengths
from gdsim.figures.theme import Look, Theme, faded, font

Colour = str | QColor
SMALL, TEXT, TITLE = 12, 13, 15


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = TEXT, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def elided(text: str, width: float, size: int = TEXT, bold: bool = False) -> str:
    if text_width(text, size, bold) <= width:
        return text
    return QFontMetricsF(font(size, bold)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def abridged(text: str, spare: str, width: float, size: int = TEXT) -> str:
    """If it is too wide, it loses the words that match `spare` before it is cut short."""
    return text if text_width(text, size) <= width else elided(re.sub(spare, "", text), width, size)


def axis_name(text: str, width: float) -> str:
    return abridged(text, r"(?<=%) of variance|(?<=log-like) scale", width)


def path_of(points: Array, offsets: Indices | None = None) -> QPainterPath:
    """Curves through `points`, a new one beginning at each of `offsets`."""
    connect = np.ones(len(points), dtype=np.int32)
    if offsets is not None and len(points):
        connect[offsets[1:] - 1] = 0
    return arrayToQPath(points[:, 0], points[:, 1], connect, finiteCheck=False)


@lru_cache(maxsize=256)
def _marker(shape: str, radius: float) -> QPolygonF:
    def ring(corners: int, turn: float, radii: ArrayLike) -> Array:
        angles = np.radians(turn) + np.arange(corners) * 2 * np.pi / corners
        return np.stack([np.sin(angles), -np.cos(angles)], axis=1) * np.resize(radii, corners)[:, None]

    corners = {
        "square": ring(4, 45, 1.25),
        "triangle": ring(3, 0, 1.42),
        "diamond": ring(4, 0, 1.3),
        "down": ring(3, 180, 1.42),
        "plus": ring(8, 45, (1.5, 0.62)),
        "star": ring(10, 0, (1.3, 0.56)),
    }[shape]
    return QPolygonF([QPointF(x, y) for x, y in corners * radius])


class Ink:
    """A painter with gdsim's primitives. With `smooth`, lines are joined paths: slower, and fit for print."""

    def __init__(self, painter: QPainter, theme: Theme, smooth: bool = False) -> None:
        self.painter = painter
        self.theme = theme
        self.smooth = smooth
        self._lines = PrimitiveArray(QLineF, 4)
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing
            | QPainter.RenderHint.TextAntialiasing
            | QPainter.RenderHint.SmoothPixmapTransform
        )

    @contextmanager
    def within(self, area: QRectF) -> Iterator[None]:
        self.painter.save()
        try:
            self.painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
            yield
        finally:
            self.painter.restore()

    @contextmanager
    def in_tenths(self, wanted: bool = True) -> Iterator[Callable[[Array], Array]]:
        """Gives what turns places into whole tenths, which take the least room in a vector file."""
        self.painter.save()
        try:
            if wanted:
                self.painter.scale(0.1, 0.1)
            yield (lambda values: np.rint(10 * values)) if wanted else np.asarray
        finally:
            self.painter.restore()

    def segments(self, segments: ArrayLike, colour: Colour, width: float = 1, dashed: bool = False) -> None:
        """Straight lines `(n, 2, 2)`, all within a few pictures' widths."""
        ends = np.asarray(segments, dtype=float).reshape(-1, 2, 2)
        if not len(ends):
            return
        pen = QPen(QColor(colour), width)
        if dashed:
            pen.setDashPattern([3.5, 3])
        if self.smooth or dashed:
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            self.painter.strokePath(_joined(ends), pen)
            return
        # Separate lines with straight ends take Qt's fast path. Overlapping ends would show through.
        pen.setCapStyle(Qt.PenCapStyle.SquareCap if pen.color().alpha() == 255 else Qt.PenCapStyle.FlatCap)
        self.painter.setPen(pen)
        lines = self._lines
        lines.resize(len(ends))
        lines.ndarray()[:] = ends.reshape(-1, 4)
        self.painter.drawLines(*lines.drawargs())

    def polygon(
        self, corners: ArrayLike, fill: Colour | None, edge: Colour | None = None, width: float = 1
    ) -> None:
        self._style(fill, edge, width)
        self.painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in np.asarray(corners).tolist()]))

    def box(self, area: QRectF, fill: Colour | None, edge: Colour | None = None, radius: float = 0) -> None:
        self._style(fill, edge, 1)
        self.painter.drawRoundedRect(area, radius, radius)

    def markers(
        self,
        points: ArrayLike,
        shape: str,
        radius: float,
        fill: Colour | None,
        edge: Colour | None = None,
        width: float = 1.5,
    ) -> None:
        self._style(fill, edge, width)
        places = np.asarray(points).reshape(-1, 2).tolist()
        if shape == "circle":
            for x, y in places:
                self.painter.drawEllipse(QPointF(x, y), radius, radius)
            return
        outline = _marker(shape, radius)
        for x, y in places:
            self.painter.drawPolygon(outline.translated(x, y))

    def head(self, point: ArrayLike, look: Look, radius: float = 6.5) -> None:
        """A run's walker."""
        self.markers(
            point,
            look.marker,
            radius,
            None,
            self.theme.ink if self.theme.name == "light" else self.theme.casing,
            5,
        )
        self.markers(point, look.marker, radius, look.colour, "#ffffff", 2)

    def arrows(
        self, starts: ArrayLike, ends: ArrayLike, colour: Colour, width: float = 2.5, cased: bool = False
    ) -> None:
        tails, tips = np.asarray(starts).reshape(-1, 2), np.asarray(ends).reshape(-1, 2)
        reach = lengths(tips - tails)
        shown = reach > 1
        tails, tips, reach = tails[shown], tips[shown], reach[shown, None]
        back = (tails - tips) / reach * np.minimum(3.2 * width + 2, 0.65 * reach)
        side = back[:, ::-1] * (0.42, -0.42)
        shafts = np.stack([tails, tips + 0.8 * back], axis=1)
        heads = np.stack([tips, tips + back + side, tips + back - side], axis=1)
        for paint, extra in ((self.theme.casing, 2.5), (colour, 0))[not cased :]:
            self.segments(shafts, paint, width + extra)
            for head in heads:
                self.polygon(head, paint, paint if extra else None, extra)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: tuple[float, float] = (0, 0.5),
        size: int = TEXT,
        colour: Colour | None = None,
        bold: bool = False,
        turn: float = 0,
    ) -> None:
        """Plain text. `align` is the point of its box, from the top left, that lies at (x, y)."""
        self.painter.setFont(font(size, bold))
        self.painter.setPen(QColor(colour or self.theme.ink))
        offset = QPointF(-align[0] * text_width(text, size, bold), size * (0.96 - 1.2 * align[1]))
        if not turn:
            self.painter.drawText(QPointF(x, y) + offset, text)
            return
        self.painter.save()
        self.painter.translate(x, y)
        self.painter.rotate(turn)
        self.painter.drawText(offset, text)
        self.painter.restore()

    def tag(
        self,
        x: float,
        y: float,
        text: str,
        bounds: QRectF,
        align: tuple[float, float] = (0, 0.5),
        colour: Colour | None = None,
    ) -> QRectF:
        """Text on a plate, readable over anything and kept inside `bounds`."""
        text = elided(text, bounds.width() - 16, SMALL)
        width, height = text_width(text, SMALL) + 10, SMALL + 8
        left = max(bounds.left() + 3, min(x - align[0] * width, bounds.right() - 3 - width))
        top = max(bounds.top() + 3, min(y - align[1] * height, bounds.bottom() - 3 - height))
        plate = QRectF(left, top, width, height)
        self.box(plate, faded(self.theme.paper, 0.88), radius=4)
        self.text(left + 5, top + height / 2, text, size=SMALL, colour=colour)
        return plate

    def _style(self, fill: Colour | None, edge: Colour | None, width: float) -> None:
        if edge is None:
            self.painter.setPen(Qt.PenStyle.NoPen)
        else:
            pen = QPen(QColor(edge), width)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else QColor(fill))


def _joined(segments: Array) -> QPainterPath:
    """One path, in which a segment that begins where the last one ended continues it."""
    begins = np.concatenate(
        [[True], np.abs(segments[1:, 0] - segments[:-1, 1]).max(axis=1, initial=0) > 1e-6]
    )
    kept = np.stack([begins, np.ones_like(begins)], axis=1)
    firsts = np.flatnonzero(np.stack([begins, np.zeros_like(begins)], axis=1)[kept])
    points = segments[kept]
    return path_of(points, np.append(firsts, len(points)))
