"""Two features: the fitted plane or surface among the points, in 3D."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.figures.axes import Axis
from gdsim.figures.box import Box
from gdsim.figures.fit.plot import Plot, Point, holding, picked
from gdsim.figures.fit.shown import Records
from gdsim.figures.geometry import bounded, inside_unit, lengths
from gdsim.figures.ink import Ink, elided
from gdsim.figures.projection import BOX, Projection
from gdsim.figures.theme import Look, faded
from gdsim.scene.view import Camera

_FLAT_CELLS, _CURVED_CELLS = 6, 14
_PICKING_CELLS = 120
_NEAR = 8
_STRETCH = np.array([1, 1, 1.7])
_LOWER = 0.55


class _Upright(Projection):
    """With a taller box than a cost surface has, since residuals are heights."""

    def place(self, unit: Array) -> Array:
        return super().place((unit - 0.5) * _STRETCH + 0.5)


class SolidPlot(Plot):
    title = "Data and fit"

    def _extent(self) -> tuple[Axis, ...]:
        name = elided(self.examples.target_names[0], 0.8 * self.room.height())
        height = holding(name, self.shown.drawn.wanted, self._start)
        return self._feature_axis(0), self._feature_axis(1), height

    def _turn(self) -> float:
        """Quarter turns, if the first view would see the points' plane edge on or from behind."""
        points = self.units(self.shown.drawn, np.empty(0))[:, 0] * BOX * _STRETCH
        points -= points.mean(axis=0)
        normal = np.append(-np.linalg.lstsq(points[:, :2], points[:, 2])[0], 1)
        turns, camera = np.array([0, 90, -90, 180]), Camera()
        around, up = np.radians(camera.azimuth + turns), np.radians(_LOWER * camera.elevation)
        facing = np.cos(up) * (normal[0] * np.cos(around) + normal[1] * np.sin(around)) + np.sin(up)
        return float(turns[np.argmax(facing >= 0.5 * facing.max())])

    @cached_property
    def projection(self) -> Projection:
        """Turned as the cost surface is, but seen from lower down. That one's zoom and pan are its own."""
        turned = self.frame.view.camera.turned(self.turn)
        camera = Camera(azimuth=turned.azimuth, elevation=max(_LOWER * turned.elevation, 2))
        return _Upright.fitted(
            camera, Box.room_within(self.room.adjusted(0, 12, 0, 0), self.frame.style.axes)
        )

    def from_unit(self, unit: Array) -> Array:
        return self.projection.place(unit)

    def _unit(self, features: Array, heights: Array) -> Array:
        values = (features[:, :1], features[:, 1:], heights)
        return bounded(
            np.stack([axis.unit(each) for axis, each in zip(self.extent, values, strict=True)], -1)
        )

    def units(self, records: Records, w: Array) -> Array:
        return self._unit(records.features, records.wanted)

    def _lifted(self, across: Array, w: Array) -> Array:
        """The model's surface over points `(n, 2)` of the unit square."""
        features = np.stack([self.extent[axis].value(across[:, axis]) for axis in range(2)], axis=1)
        heights = self.extent[2].unit(self.problem.predict(w, features))
        return np.hstack([across, heights.clip(-1e12, 1e12)])

    def _mesh(self, w: Array, cells: int = 0) -> Array:
        steps = np.linspace(0, 1, 1 + (cells or (_FLAT_CELLS if self.shown.is_flat else _CURVED_CELLS)))
        across = np.stack(np.meshgrid(steps, steps), axis=-1)
        return self._lifted(across.reshape(-1, 2), w).reshape(len(steps), len(steps), 3)

    def paint_ground(self, ink: Ink) -> None:
        if self.frame.style.axes:
            x, y, z = self.extent
            Box(self.projection, (x, y, z)).paint(
                ink, QRectF(0, 0, self.room.right(), self.room.bottom() + 8)
            )

    def paint_fit(self, ink: Ink, w: Array, look: Look) -> None:
        drawn, mesh = self.shown.drawn, self._mesh(w)
        points, fitted = self.units(drawn, w), self._unit(drawn.features, drawn.predicted(w))
        eye = (self.projection.eye - 0.5) / _STRETCH + 0.5
        from_below = self.shown.is_flat and self._lifted(eye[None, :2], w)[0, 2] > eye[2]
        in_front = (points[..., 2] >= fitted[..., 2]) != from_below
        for side in (False, True):
            own = np.where((in_front == side)[..., None], points, np.nan)
            self.paint_residuals(ink, own, fitted, look.colour)
            self.paint_points(ink, drawn, own)
            if not side:
                self._paint_sheet(ink, mesh, look.colour)

    def _paint_sheet(self, ink: Ink, mesh: Array, colour: str) -> None:
        corners = mesh[::_FLAT_CELLS, ::_FLAT_CELLS] if self.shown.is_flat else mesh
        cells = np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]], axis=2)
        tint = faded(colour, 0.24)
        for cell in cells.reshape(-1, 4, 3):
            if len(inside := _within_box(cell)):
                ink.polygon(self.from_unit(inside), tint)
        self.paint_lines(ink, _wires(mesh, slice(1, -1)), colour, 0.5)
        self.paint_lines(ink, _rim(mesh), colour, 2)

    def paint_outline(self, ink: Ink, w: Array, colour: str, width: float, dashed: bool = False) -> None:
        self.paint_lines(ink, _rim(self._mesh(w)), colour, width, dashed)

    def is_visible(self, w: Array) -> bool:
        heights = self._mesh(w)[..., 2]
        return bool((heights >= 0).any() and (heights <= 1).any())

    def moved(self, row: Records, x: float, y: float) -> Point:
        """Straight up or down: the pointer cannot tell the other two directions apart."""
        foot = self.units(row, np.empty(0))[0, 0]
        upright = np.linspace((*foot[:2], -1), (*foot[:2], 2), 3001)
        height = upright[np.abs(self.from_unit(upright)[:, 1] - y).argmin(), 2]
        return Point(tuple(row.features[0].tolist()), picked(self.extent[2], height))

    def added(self, x: float, y: float, w: Array) -> Point | None:
        """On the model's surface."""
        mesh = self._mesh(w, _PICKING_CELLS).reshape(-1, 3)
        gaps = np.where(inside_unit(mesh), lengths(self.from_unit(mesh) - (x, y)), np.inf)
        if gaps.min() > _NEAR:
            return None
        *features, height = map(picked, self.extent, mesh[gaps.argmin()])
        return Point(tuple(features), height)


def _wires(mesh: Array, some: slice) -> Array:
    lines = np.concatenate([mesh[some], mesh.swapaxes(0, 1)[some]])
    return np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2, 3)


def _rim(mesh: Array) -> Array:
    return _wires(mesh, slice(None, None, len(mesh) - 1))


def _within_box(polygon: Array) -> Array:
    """What lies between the floor and the lid."""
    heights = polygon[:, 2].tolist()
    if all(0 <= height <= 1 for height in heights):
        return polygon
    kept = []
    for start, end in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        if 0 <= start[2] <= 1:
            kept.append(start)
        shares = sorted((level - start[2]) / (end[2] - start[2]) for level in (0, 1))
        kept += [start + share * (end - start) for share in shares if 0 < share < 1]
    return np.array(kept if np.isfinite(heights).all() else [])
