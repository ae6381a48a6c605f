"""Still pictures: PNG, SVG and PDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPainterPath, QPdfWriter, QPen
from shiboken6 import delete

from gdsim.arrays import Progress
from gdsim.engine.stage import Stage
from gdsim.engine.studio import SCREEN_GRID, Studio
from gdsim.export.options import Options, format_of
from gdsim.export.png import write_png
from gdsim.export.sheet import Sheet
from gdsim.export.svg import svg_of
from gdsim.files import replacing
from gdsim.scene.picture import packed
from gdsim.scene.schema import Scene

_FINE_GRID = 481
_POINTS_AN_INCH = 72


def studio_for(vector: bool) -> Studio:
    """Finer sampling would double a vector file and show no more."""
    return Studio(SCREEN_GRID if vector else _FINE_GRID)


def shown_step(stage: Stage, options: Options) -> int:
    step = stage.scene.view.step if options.step is None else options.step
    return stage.last_step if step is None else min(step, stage.last_step)


def picture(scene: Scene, options: Options, progress: Progress) -> QImage:
    stage = studio_for(vector=False).stage(scene, progress)
    return Sheet(stage, options).image(shown_step(stage, options))


def write_picture(scene: Scene, path: Path, options: Options, progress: Progress) -> None:
    kind = format_of(path)
    with replacing(path) as scratch:
        stage = studio_for(kind != "png").stage(scene, lambda done: progress(done / 2))
        sheet = Sheet(stage, options, vector=kind != "png")
        progress(0.5)
        write_sheet(sheet, scene, shown_step(stage, options), scratch)
        progress(1)


def write_sheet(sheet: Sheet, scene: Scene, step: int, path: Path) -> None:
    kind, options = format_of(path), sheet.options
    if kind == "svg":
        path.write_bytes(svg_of(sheet, step))
    elif kind == "pdf":
        inches = QSizeF(options.width, options.height) / options.dpi
        with pdf_file(path, inches, options.dpi, sheet.title) as (writer, painter):
            # Qt rounds a page to whole points.
            painter.scale(writer.width() / options.width, writer.height() / options.height)
            sheet.paint(painter, step)
    else:
        with path.open("wb") as file:
            write_png(
                file, sheet.image(step), options, packed(scene.with_view(step=step), options.embed_data)
            )


class _PdfPainter(QPainter):
    def strokePath(self, path: QPainterPath, pen: QPen) -> None:  # type: ignore[override]
        # Qt writes a translucent line as its outline, and round corners would make that megabytes.
        if pen.color().alpha() < 255:
            pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        super().strokePath(path, pen)


@contextmanager
def pdf_file(path: Path, inches: QSizeF, dpi: int, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    # By way of memory, because Qt would not report a full disk.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("gdsim")
    writer.setResolution(dpi)
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(inches * _POINTS_AN_INCH, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    painter = _PdfPainter(writer)
    try:
        yield writer, painter
    finally:
        # Ending compresses the page, which is slow. Unlike `end`, deleting lets other threads run meanwhile.
        delete(painter)
    path.write_bytes(buffer.data().data())
