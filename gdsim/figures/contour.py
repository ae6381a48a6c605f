"""The landscape from above."""

from functools import cached_property

import numpy as np
from pyqtgraph.functions import ndarray_to_qimage
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from gdsim.arrays import Array
from gdsim.engine.fog import clearing
from gdsim.engine.landscape import BANDS
from gdsim.figures.axes import Axes, Axis, label_width
from gdsim.figures.explore.key import key_area
from gdsim.figures.geometry import inside_unit, lengths
from gdsim.figures.ink import SMALL, Ink, axis_name, path_of
from gdsim.figures.terrain import TerrainFigure
from gdsim.figures.theme import rgb
from gdsim.figures.ticks import Ticks, scale_ticks

_BAR_WIDTH = 13


def paint_image(ink: Ink, area: QRectF, colours: Array) -> None:
    """Stretch RGBA values in 0..1, bottom row first, over `area`."""
    pixels = np.ascontiguousarray((colours[::-1] * 255 + 0.5).astype(np.uint8))
    ink.painter.drawImage(area, ndarray_to_qimage(pixels, QImage.Format.Format_RGBA8888).copy())


class ContourFigure(TerrainFigure):
    name = "contour"
    title = "Contours"

    @cached_property
    def axes(self) -> Axes:
        x, y = (
            Axis(label, *span)
            for label, span in zip(self.landscape.plane.labels, self.landscape.range, strict=True)
        )
        ratio = (x.high - x.low) / (y.high - y.low)
        # Equal aspect keeps gradients at right angles to contours. Only data in unlike units go without.
        true_shape = 1 / 3 <= ratio <= 3 or (not self.stage.problem.rows and 1 / 12 <= ratio <= 12)
        room = self.room.adjusted(0, 0, -self.key_room, 0)
        return Axes.fitted(room, x, y, self.style.axes, ratio if true_shape else None)

    @property
    def key_room(self) -> float:
        if self.basins or not self.style.colour_bar:
            return super().key_room
        return 34 + max(36, 12 * np.ceil(label_width(self._bar_ticks) / 12))

    @cached_property
    def _bar_ticks(self) -> Ticks:
        return scale_ticks(self.landscape.tone, min(self.room.height() / 60, 7))

    @property
    def area(self) -> QRectF:
        return self.axes.area

    @property
    def placement(self) -> object:
        return self.axes, self.landscape.plane.key

    def to_unit(self, points: Array, costs: Array | None = None) -> Array:
        return self.across(points)

    def from_unit(self, unit: Array) -> Array:
        return self.axes.from_unit(unit)

    def pick(self, x: float, y: float) -> Array | None:
        unit = self.axes.to_unit(x, y)
        return self.landscape.from_unit(unit) if inside_unit(unit) else None

    def ground_key(self, step: int) -> object:
        layers = self.view.layers
        return (
            self.landscape,
            self.basins,
            layers.field,
            layers.minima,
            layers.fog and (self.stage.tracks, step),
        )

    def paint_ground(self, ink: Ink, step: int) -> None:
        with ink.within(self.area):
            if np.isnan(self.landscape.costs).any():
                self._paint_hatching(ink)
            if self.basins:
                self.basins.paint(ink.painter, self.area, self.landscape)
            else:
                self._paint_bands(ink)
            self.paint_levels(ink, self.landscape.level_segments, 0.16 if self.basins else 0.3)
            if self.view.layers.field:
                self._paint_field(ink)
            self.paint_minima(ink)
            if self.view.layers.fog:
                seen = clearing(self.stage, step)[..., None]
                paint_image(
                    ink,
                    self.area,
                    np.append(np.broadcast_to(rgb(self.theme.rule), (*seen.shape[:2], 3)), 1 - seen, axis=-1),
                )
        self.axes.paint(ink)
        if self.style.colour_bar and self.basins:
            self.basins.paint_key(ink, key_area(self.area, self.room))
        elif self.style.colour_bar:
            self._paint_bar(ink)

    @cached_property
    def _band_colours(self) -> list[QColor]:
        return [
            QColor.fromRgbF(*colour) for colour in self.theme.ground_rgb(np.linspace(0, 1, BANDS)).tolist()
        ]

    def _paint_hatching(self, ink: Ink) -> None:
        """What shows through holes in the domain."""
        lines = [[(offset - 1, 0), (offset, 1)] for offset in np.linspace(0, 2, 81)]
        ink.segments(self.from_unit(np.array(lines)), self.theme.rule)

    def _paint_bands(self, ink: Ink) -> None:
        # Hard edges: smoothed ones leave seams, and the contour lines cover them anyway.
        with ink.in_tenths(self.style.vector) as tenths:
            ink.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            for band, colour in zip(self.landscape.bands, self._band_colours, strict=True):
                path = path_of(tenths(self.from_unit(band.points)), band.offsets)
                path.setFillRule(Qt.FillRule.OddEvenFill)
                ink.painter.fillPath(path, QBrush(colour))

    def _paint_field(self, ink: Ink) -> None:
        where, downhill = self.landscape.field
        if not downhill.any():
            return
        middles = self.from_unit(self.landscape.unit(where))
        downhill = downhill / np.abs(downhill).max()
        spans = np.diff(self.landscape.range).ravel()
        along = downhill / (spans / spans.max()) * (self.axes.width, -self.axes.height)
        along /= np.maximum(lengths(along), 1e-300)[:, None]
        # The square root keeps gentle slopes visible beside steep ones.
        reach = (
            np.sqrt(lengths(downhill) / lengths(downhill).max()).clip(0.25)
            * min(self.axes.width, self.axes.height)
            / 36
        )
        ink.arrows(
            middles - along * reach[:, None],
            middles + along * reach[:, None],
            self.theme.muted if self.theme.name == "light" else self.theme.ink,
            1.2,
        )

    def _paint_bar(self, ink: Ink) -> None:
        bar = QRectF(self.area.right() + 14, self.area.top(), _BAR_WIDTH, self.area.height())
        for band, colour in enumerate(self._band_colours):
            ink.box(bar.adjusted(0, 0, 0, -bar.height() * band / BANDS), colour)
        ink.box(bar, None, self.theme.rule)
        ticks = self._bar_ticks
        stride = 1 if bar.height() > 24 * len(ticks.labels) else 2  # a wide range makes a short bar
        heights = bar.bottom() - ticks.places[::stride] * bar.height()
        ink.segments([(bar.right(), y, bar.right() + 3, y) for y in heights], self.theme.muted)
        for y, label in zip(heights, ticks.labels[::stride], strict=True):
            ink.text(bar.right() + 6, y, label, size=SMALL, colour=self.theme.muted)
        label = axis_name(self.landscape.tone.label("cost"), bar.height() + 30)
        ink.text(bar.right() + 10 + label_width(ticks), bar.center().y(), label, (0.5, 0), turn=-90)
