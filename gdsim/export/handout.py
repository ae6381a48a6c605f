"""A lecture as a PDF: a slide to a page, with its title, picture, caption and question."""

from pathlib import Path

from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QPaintEngine, QPainter

from gdsim.arrays import Progress
from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.export.options import Options
from gdsim.export.pictures import pdf_file, studio_for
from gdsim.export.sheet import Sheet, start_qt
from gdsim.figures.caption import Caption
from gdsim.figures.ink import SMALL, Ink, elided
from gdsim.figures.theme import THEMES, Theme
from gdsim.files import replacing
from gdsim.scene.file import Lecture, Slide

# A4 on its side, in hundredths of an inch.
_DPI, WIDTH, HEIGHT, _MARGIN = 100, 1169, 827, 44
_ROOM = WIDTH - 2 * _MARGIN
_MOST_WORDS = 0.38 * HEIGHT
_GAP = 8


def write_handout(lecture: Lecture, path: Path, options: Options, progress: Progress) -> None:
    start_qt()
    studio, pages, index = studio_for(vector=True), len(lecture.slides), 0

    def report(done: float) -> None:
        progress(index / pages)

    inches = QSizeF(WIDTH, HEIGHT) / _DPI
    with replacing(path) as scratch, pdf_file(scratch, inches, _DPI, lecture.title) as (writer, painter):
        for index in range(pages):
            report(0)
            if index:
                writer.newPage()
            try:
                paint_page(painter, studio, lecture, index, options, report)
            except InputError as error:
                raise InputError(f"Slide {index + 1}: {error}") from error
        progress(1)


def paint_page(
    painter: QPainter, studio: Studio, lecture: Lecture, index: int, options: Options, progress: Progress
) -> None:
    """With `options.blank`, a slide that asks a question shows neither its answer nor how its runs end."""
    slide, theme = lecture.slides[index], THEMES[options.theme]
    scene, veiled = slide.scene, options.blank and slide.asks
    if veiled:
        scene = scene.with_view(layers=scene.view.layers.replace(ahead=False))
    stage = studio.stage(scene, progress)
    # Paper cannot be played, so it shows where the slide ends up.
    step = slide.opening if veiled else slide.stops[-1] if slide.stops else scene.view.step or None

    painter.fillRect(0, 0, WIDTH, HEIGHT, QColor(theme.paper))
    footer = "  ·  ".join(filter(None, (f"{index + 1} / {len(lecture.slides)}", lecture.title)))
    Ink(painter, theme).text(
        _MARGIN, HEIGHT - _MARGIN + 12, elided(footer, _ROOM, SMALL), size=SMALL, colour=theme.muted
    )
    title = Caption(slide.title, 26, theme.ink, _ROOM, bold=True)
    title.paint(painter, _MARGIN, _MARGIN)
    top, bottom = round(_MARGIN + title.height), float(HEIGHT - _MARGIN)
    for words in reversed(_words(slide, theme, veiled)):
        bottom -= words.height + _GAP
        words.paint(painter, _MARGIN, bottom)

    size = {"width": _ROOM, "height": int(bottom) - top - _GAP}
    picture = options.replace(views=(), heading="", transparent=True, **size)
    shown = stage.last_step if step is None else min(step, stage.last_step)
    vector = painter.paintEngine().type() != QPaintEngine.Type.Raster
    sheet = Sheet(stage, picture, vector, seen=shown if veiled else None)
    painter.save()
    painter.translate(_MARGIN, top)
    sheet.paint(painter, shown)
    painter.restore()


def _words(slide: Slide, theme: Theme, veiled: bool) -> list[Caption]:
    """In the largest type that leaves the picture its room."""
    texts = [
        (slide.caption, theme.ink),
        (slide.question, theme.accent),
        (slide.answer * (not veiled), theme.ink),
    ]
    for size in range(17, 4, -1):
        words = [Caption(text, size, colour, _ROOM) for text, colour in texts if text.strip()]
        if sum(each.height + _GAP for each in words) <= _MOST_WORDS:
            return words
    raise InputError("Its text is too long for one page.")
