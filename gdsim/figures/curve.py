"""The landscape of a problem with one weight: a curve, with the tangent at each walker."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.engine.fog import clearing
from gdsim.figures.axes import Axes, Axis
from gdsim.figures.explore.key import key_area
from gdsim.figures.geometry import clip_to_unit, inside_unit, lengths
from gdsim.figures.ink import Ink, path_of
from gdsim.figures.terrain import TerrainFigure
from gdsim.figures.theme import faded
from gdsim.text import number

_TANGENT_REACH = 110


class CurveFigure(TerrainFigure):
    name = "curve"
    title = "Cost curve"

    @cached_property
    def axes(self) -> Axes:
        scale = self.landscape.height(self.view.height)
        below = 0 if scale.gain else 0.08 * (scale.high - scale.low)
        y = Axis(
            scale.label("cost"),
            scale.low - below,
            scale.high + 0.04 * (scale.high - scale.low),
            gain=scale.gain,
        )
        room = self.room.adjusted(0, 0, -self.key_room, 0)
        return Axes.fitted(
            room, Axis(self.landscape.plane.labels[0], *self.landscape.range[0]), y, self.style.axes
        )

    @property
    def area(self) -> QRectF:
        return self.axes.area

    @property
    def placement(self) -> object:
        return self.axes

    def to_unit(self, points: Array, costs: Array | None = None) -> Array:
        with np.errstate(all="ignore"):
            return self.axes.unit(
                points[:, 0], self.stage.problem.cost(points.T.copy()) if costs is None else costs
            )

    def from_unit(self, unit: Array) -> Array:
        return self.axes.from_unit(unit)

    def pick(self, x: float, y: float) -> Array | None:
        unit = self.axes.to_unit(x, y)
        return self.landscape.from_unit(unit[:1]) if inside_unit(unit) else None

    def ground_key(self, step: int) -> object:
        layers = self.view.layers
        return (
            self.landscape,
            self.basins,
            self.view.height,
            layers.minima,
            layers.fog and (self.stage.tracks, step),
        )

    def paint_ground(self, ink: Ink, step: int) -> None:
        self.axes.paint_grid(ink)
        costs = self.landscape.costs
        if self.view.layers.fog:
            costs = np.where(clearing(self.stage, step) > 0, costs, np.nan)
        xs = np.linspace(*self.landscape.range[0], len(costs))
        edges = np.flatnonzero(np.diff(np.isfinite(costs), prepend=False, append=False))
        for first, last in edges.reshape(-1, 2):
            curve = self.axes.place(xs[first:last], costs[first:last])
            floor = np.array([(curve[-1, 0], self.area.bottom()), (curve[0, 0], self.area.bottom())])
            ink.painter.fillPath(path_of(np.concatenate([curve, floor])), faded(self.theme.ground[1], 0.3))
        if self.basins and not self.view.layers.fog:
            self.basins.paint_strip(ink, self.area, self.landscape)
            if self.style.colour_bar:
                self.basins.paint_key(ink, key_area(self.area, self.room))
        ink.segments(self.axes.line(xs, costs), self.theme.ground[0 if self.theme.name == "light" else -1], 3)
        self.paint_minima(ink)
        self.axes.paint(ink)

    def paint_marks(self, ink: Ink, step: int) -> None:
        if self.style.tags:
            self._paint_tangent(ink, min(step, self.frame.track.run.steps))
        super().paint_marks(ink, step)

    def _paint_tangent(self, ink: Ink, step: int) -> None:
        track = self.frame.track
        point, cost = track.run.path[step], track.cost_at(step)
        middle = self.axes.unit(point[0], cost)
        with np.errstate(all="ignore"):
            slope = float(self.stage.problem.gradient(point.copy())[0])
        if not inside_unit(middle) or not np.isfinite(slope):
            return
        nudge = 1e-4 * (self.axes.x.high - self.axes.x.low)
        along = self.axes.unit(point[0] + nudge, cost + slope * nudge) - middle
        along *= _TANGENT_REACH / max(float(lengths(along * (self.axes.width, self.axes.height))), 1e-300)
        tangent, _ = clip_to_unit(np.array([[middle - along, middle + along]]))
        ink.segments(self.from_unit(tangent), self.theme.ink, 1.8, dashed=True)
        x, y = self.from_unit(middle)
        # Under the curve, but at the foot of the plot there is room only over the valley.
        right, down = (np.copysign(16, slope), 24) if y + 36 < self.area.bottom() else (0, -26)
        ink.tag(x + right, y + down, f"slope {number(slope)}", self.area, (0.5 - 0.5 * np.sign(right), 0.5))
