"""A swarm's walkers on the landscape, and its band on the cost plot."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from pyqtgraph.functions import ndarray_to_qimage
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from gdsim.arrays import Array
from gdsim.engine.explore.swarm import BAND, Flock
from gdsim.engine.series import progress_at
from gdsim.figures.axes import Axes
from gdsim.figures.figure import Frame
from gdsim.figures.geometry import inside_unit
from gdsim.figures.ink import Ink, path_of
from gdsim.figures.theme import faded, rgb
from gdsim.text import count, number

if TYPE_CHECKING:
    from gdsim.figures.terrain import TerrainFigure

_OPACITY = 0.8
_REDRAWN = 400
_BAND_POINTS = 160


def paint_walkers(ink: Ink, figure: "TerrainFigure", step: int) -> None:
    flock = figure.stage.explored
    if not isinstance(flock, Flock):
        return
    index = flock.index_at(step)
    with np.errstate(all="ignore"):
        unit = figure.to_unit(flock.plane.lift(flock.coordinates(index)).T, flock.costs[index])
    unit = unit[inside_unit(unit)]
    points = figure.from_unit(unit[figure.unobscured(unit)])
    radius = float(np.interp(np.log10(flock.walkers), (2, 4), (3, 1.15)))
    if figure.style.vector:
        apart = np.unique(np.round(points, 1), axis=0)
        ink.markers(apart, "circle", radius, faded(ink.theme.ink, _OPACITY))
    else:
        _splat(ink, points, radius, figure.bounds)
    # The selected run's path comes back on top, unless it is too long to draw afresh for each frame.
    if len(figure.trails[-1].segments) <= _REDRAWN:
        figure.trails[-1].paint(ink, -1, step)


@cache
def _dot(radius: float, colour: str) -> list[tuple[int, int, int]]:
    """Each pixel's row, column and value, faintest first, so that no rim is drawn over a core."""
    reach = int(radius + 0.5)
    rows, columns = np.indices((2 * reach + 1,) * 2).reshape(2, -1)
    cover = (radius + 0.5 - np.hypot(rows - reach, columns - reach)).clip(0, 1) * _OPACITY
    values = (np.outer(cover, (1, *rgb(colour))) * 255).astype(np.int64) @ (1 << 24, 1 << 16, 1 << 8, 1)
    return [(int(rows[i]), int(columns[i]), int(values[i])) for i in np.argsort(cover) if cover[i] > 0.05]


def _splat(ink: Ink, points: Array, radius: float, bounds: QRectF) -> None:
    """Thousands of dots, written into one image: a call to the painter for each takes ten times as long."""
    scale = ink.painter.deviceTransform().m11()
    x, y = points.T
    seen = (x >= 0) & (x <= bounds.width()) & (y >= 0) & (y <= bounds.height())
    if not seen.any():
        return
    x, y = (x[seen] * scale).astype(np.intp), (y[seen] * scale).astype(np.intp)
    radius = round(radius * scale, 1)
    left, top, reach = int(x.min()), int(y.min()), int(radius + 0.5)
    width, height = int(x.max()) - left + 2 * reach + 1, int(y.max()) - top + 2 * reach + 1
    pixels, corners = np.zeros(width * height, np.uint32), (y - top) * width + (x - left)
    for row, column, value in _dot(radius, ink.theme.ink):
        pixels[row * width + column :][corners] = value
    image = ndarray_to_qimage(pixels.reshape(height, width), QImage.Format.Format_ARGB32_Premultiplied)
    ink.painter.drawImage(QRectF(*(np.array([left - reach, top - reach, width, height]) / scale)), image)


class Band:
    """The spread of a swarm's costs, by step."""

    def __init__(self, flock: Flock, frame: Frame) -> None:
        self._flock, self._frame = flock, frame

    @staticmethod
    def of(frame: Frame, quantity: str) -> "Band | None":
        """Walkers differ in their evaluations, so there is no band against those."""
        flock = frame.stage.explored
        plotted = quantity == "cost" and frame.view.against != "evaluations"
        return Band(flock, frame) if isinstance(flock, Flock) and plotted else None

    @property
    def note(self) -> str:
        return f"Median and middle {BAND[1] - BAND[0]:.0%} of {count(self._flock.walkers, 'walker')}"

    @property
    def framed(self) -> Array:
        """The costs that the axis should hold: all but those of walkers that run away."""
        flock, track = self._flock, self._frame.track
        seen = self._frame.style.seen
        known = len(flock.steps) if seen is None else flock.index_at(seen) + 1
        edges = np.concatenate([track.costs[:1], flock.low[:known], flock.high[:known]])
        first = abs(edges[[0, 1, 1 + known]])
        usual = max(first[np.isfinite(first)].max(), 0 if track.diverged else abs(track.costs).max())
        return edges[abs(edges) / 3 <= usual]

    def paint(self, ink: Ink, axes: Axes, floor: float, step: int) -> None:
        flock, frame = self._flock, self._frame
        now = flock.index_at(step)
        kept = np.append(np.arange(0, now, len(flock.steps) // _BAND_POINTS | 1), now)
        x = progress_at(frame.track.run, frame.view.against, flock.steps[kept])
        low, high = (axes.unit(x, edge[kept].clip(max=1e300) - floor) for edge in (flock.low, flock.high))
        outline = axes.from_unit(np.nan_to_num(np.concatenate([low, high[::-1]])).clip(0, (2, 1)))
        with ink.within(axes.area):
            ink.painter.fillPath(path_of(outline), faded(ink.theme.ink, 0.14))
            ink.segments(axes.line(x, flock.median[kept] - floor), ink.theme.ink, 1.6)
        if frame.style.tags:
            text = f"swarm: median {number(flock.median[now], 3)}, mean {number(flock.mean[now], 3)}"
            ink.tag(axes.area.center().x(), axes.top, text, axes.area, (0.5, 0))
