"""LaTeX maths as vector outlines."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

_SIZE = 24
_STAND_IN = "#010203"
_typesetter = ThreadPoolExecutor(1, "gdsim typesetter")


@lru_cache(maxsize=512)
def typeset(latex: str, colour: str, inline: bool = False) -> Future[bytes]:
    """SVG, made on a thread of its own because it takes 10 to 50 ms. Bad LaTeX gives an `InputError`."""
    return _typesetter.submit(_svg, latex, colour, inline)


def _svg(latex: str, colour: str, inline: bool) -> bytes:
    return _in_stand_in_colour(latex, inline).replace(_STAND_IN, colour).encode()


@lru_cache(maxsize=256)
def _in_stand_in_colour(latex: str, inline: bool) -> str:
    """So that a change of theme sets nothing again."""
    from gdsim.figures.maths_svg import maths_svg

    return maths_svg(latex, _SIZE, _STAND_IN, inline)


class Maths:
    """A typeset formula with letters `size` units tall."""

    def __init__(self, svg: bytes, size: float) -> None:
        self._renderer = QSvgRenderer(QByteArray(svg))
        box, scale = self._renderer.viewBoxF(), size / _SIZE
        self.width, self.height = box.width() * scale, box.height() * scale
        self.ascent = -box.top() * scale

    def paint(self, painter: QPainter, left: float, top: float, shrink: float = 1) -> None:
        self._renderer.render(painter, QRectF(left, top, self.width * shrink, self.height * shrink))
