"""An exported picture: views of one stage, with a title above and a legend below."""

import math
from dataclasses import replace
from functools import cache

from numpy.typing import ArrayLike
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter

from gdsim.engine.stage import Stage
from gdsim.errors import InputError
from gdsim.export.captions import Legend, Paragraph
from gdsim.export.options import Options
from gdsim.figures.canvas import Canvas, inking
from gdsim.figures.figure import Figure, Frame, Style
from gdsim.figures.graphics import without_opengl
from gdsim.figures.ink import SMALL, Colour, Ink
from gdsim.figures.layout import FIGURES, arrange, resolve
from gdsim.figures.legend import run_label
from gdsim.figures.names import problem_title
from gdsim.figures.theme import THEMES
from gdsim.scene.view import Camera
from gdsim.text import quoted

# The side of a square of the picture's area, in figure units, for one view, two, and more.
_SIDES = (620, 860, 940)
_MARGIN = 8
_HEADING_SIZE = 18
_SMALLEST_VIEW = 110


@cache
def start_qt() -> object:
    """Text needs an application. If there is none yet, make one that looks for no display."""
    headless = ["gdsim", "-platform", "offscreen", "-platformtheme", "offscreen"]
    return QGuiApplication.instance() or QGuiApplication(headless)


class _PixelInk(Ink):
    def segments(self, segments: ArrayLike, colour: Colour, width: float = 1, dashed: bool = False) -> None:
        # Joining thousands of hairlines into one path takes Qt a second, and they look no different.
        self.smooth = width > 1
        super().segments(segments, colour, width, dashed)
        self.smooth = True


class Sheet:
    """The layout depends on the picture's shape and not on its pixels, so everything scales with it."""

    def __init__(self, stage: Stage, options: Options, vector: bool = False, seen: int | None = None) -> None:
        start_qt()
        self.options, self.theme = options, THEMES[options.theme]
        style = Style(self.theme, options.axes, options.colour_bar, legend=False, vector=vector, seen=seen)
        frame = Frame(stage, stage.scene.view, style)
        names = list(_places(frame, options.views, 16, 9))
        side = _SIDES[min(len(names), len(_SIDES)) - 1] / options.text_size
        self.scale = math.sqrt(options.width * options.height) / side
        self._width, self._height = options.width / self.scale, options.height / self.scale
        self._frame = replace(frame, style=replace(style, title=options.title and len(names) > 1))

        room = self._width - 4 * _MARGIN
        self.title = options.heading.strip() or problem_title(stage)
        size = _HEADING_SIZE if len(self.title) < 80 else SMALL
        self._heading = Paragraph.within(room, self.title if options.title else "", size, bold=True)
        self._notes = Paragraph.within(room, self._notes_of(names), SMALL - 1)
        labelled = [(frame.look(index), run_label(run, stage.runs)) for index, run in enumerate(stage.runs)]
        self._legend = Legend(labelled if options.legend else [], room, 0.25 * self._height)
        top = _MARGIN + self._heading.height + (_MARGIN if options.title and len(names) == 1 else 0)
        self._bottom = self._height - _MARGIN - self._notes.height - self._legend.height
        places = _places(frame, options.views, self._width - 2 * _MARGIN, self._bottom - top)
        if any(min(place.width(), place.height()) < _SMALLEST_VIEW for place in places.values()):
            raise InputError("The views do not fit. Choose fewer, smaller text, or a shape nearer a square.")
        self._areas = {name: self._pixels(place.translated(_MARGIN, top)) for name, place in places.items()}
        self._canvases = {name: Canvas() for name in places}
        self._film = QImage()
        self.look_from(frame.view.camera)

    def _notes_of(self, names: list[str]) -> str:
        figures = [FIGURES[name](self._frame, self._width, self._height) for name in names]
        titles: dict[str, list[str]] = {}
        for figure in figures:
            for note in filter(None, figure.subtitle.split(". ")):
                titles.setdefault(note, []).append(figure.title)
        return " ".join(
            f"{note}." if len(figures) == 1 else f"{note} ({', '.join(where).lower()})."
            for note, where in titles.items()
        )

    def _pixels(self, place: QRectF) -> QRect:
        left, top, right, bottom = (
            round(edge * self.scale) for edge in (place.left(), place.top(), place.right(), place.bottom())
        )
        return QRect(left, top, right - left, bottom - top)

    @property
    def can_orbit(self) -> bool:
        return "surface" in self._areas

    def look_from(self, camera: Camera) -> None:
        frame = replace(self._frame, view=self._frame.view.replace(camera=camera))
        self._figures = {
            name: _without_subtitle(name)(
                frame, area.width() / self.scale, area.height() / self.scale, self._canvases[name].memo
            )
            for name, area in self._areas.items()
        }

    def paint(self, painter: QPainter, step: int) -> None:
        """Draw it all at its best, on a painter whose unit is one of the picture's pixels."""
        if not self.options.transparent:
            painter.fillRect(0, 0, self.options.width, self.options.height, QColor(self.theme.paper))
        painter.save()
        painter.scale(self.scale, self.scale)
        ink = (Ink if self._frame.style.vector else _PixelInk)(painter, self.theme, smooth=True)
        self._paint_words(ink)
        for name, figure in self._figures.items():
            painter.save()
            painter.translate(self._areas[name].topLeft().toPointF() / self.scale)
            with ink.within(figure.bounds), without_opengl():
                figure.paint(ink, step)
            painter.restore()
        painter.restore()

    def _paint_words(self, ink: Ink) -> None:
        centre = self._width / 2
        self._heading.paint(ink, centre, _MARGIN, 0.5)
        self._legend.paint(ink, centre, self._bottom)
        self._notes.paint(ink, centre, self._bottom + self._legend.height, 0.5, self.theme.muted)

    def image(self, step: int) -> QImage:
        clear = self.options.transparent
        image = self._blank(
            QImage.Format.Format_ARGB32_Premultiplied if clear else QImage.Format.Format_RGB32
        )
        if clear:
            image.fill(0)
        with QPainter(image) as painter:
            self.paint(painter, step)
        return image

    def film_frame(self, step: int) -> QImage:
        """Opaque, and quick: only what has changed is drawn. The image is reused by the next call."""
        if self._film.isNull():
            self._film = self._blank(QImage.Format.Format_RGB32)
            self._film.fill(QColor(self.theme.paper))
            with inking(self._film, self.theme, self.scale) as ink:
                self._paint_words(ink)
        with QPainter(self._film) as painter, without_opengl():
            for name, figure in self._figures.items():
                pixels = self._canvases[name].render(figure, step, self.scale)
                painter.drawImage(self._areas[name].topLeft(), pixels)
        return self._film

    def _blank(self, form: QImage.Format) -> QImage:
        image = QImage(self.options.width, self.options.height, form)
        if image.isNull():
            raise InputError("There is not enough memory for a picture of this size.")
        return image


@cache
def _without_subtitle(name: str) -> type[Figure]:
    """A view would cut its subtitle short or lay it over the plot. The sheet prints it whole, as a note."""
    return type(FIGURES[name].__name__, (FIGURES[name],), {"subtitle": ""})


def _places(frame: Frame, views: tuple[str, ...], width: float, height: float) -> dict[str, QRectF]:
    if views == ("all",):
        frame = replace(frame, view=frame.view.replace(focus=None))
    if views in ((), ("all",)):
        return arrange(frame, width, height)
    for name in views:
        if name not in FIGURES or (name == "curve" and not frame.stage.landscape.is_curve):
            known = ", ".join(known for known in FIGURES if known != "curve")
            raise InputError(f"There is no view {quoted(name)}. Choose all, or any of {known}.")
    names = list(dict.fromkeys(resolve(name, frame) for name in views))
    columns = min(max(round(math.sqrt(len(names) * width / max(height, 1) / 1.05)), 1), len(names))
    rows = [names[first : first + columns] for first in range(0, len(names), columns)]
    # Views in a row are about square, and their titles should stay near them.
    tall = height / len(rows) if columns == 1 else min(height / len(rows), 0.88 * width / columns)
    top = (height - tall * len(rows)) / 2
    return {
        name: QRectF(column * width / len(row), top + index * tall, width / len(row), tall)
        for index, row in enumerate(rows)
        for column, name in enumerate(row)
    }
