"""The walls, ticks and labels around a 3D plot."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.figures.axes import Axis, label_width
from gdsim.figures.geometry import lengths
from gdsim.figures.ink import SMALL, TEXT, Ink, axis_name, text_width
from gdsim.figures.projection import Projection
from gdsim.figures.ticks import Ticks


@dataclass(frozen=True)
class Box:
    projection: Projection
    axes: tuple[Axis, Axis, Axis]

    @staticmethod
    def room_within(room: QRectF, shown: bool) -> QRectF:
        return room.adjusted(58, -2, -22, -36) if shown else room

    def paint(self, ink: Ink, bounds: QRectF) -> None:
        """Everything here lies behind or beside the plot, so it is drawn first."""
        near = (self.projection.eye > 0.5).astype(float)
        far = np.array([1 - near[0], 1 - near[1], 0])
        corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], dtype=float)
        leftmost = corners[self.projection.place(corners)[:, 0].argmin()]
        edges = [_line(np.array([0, near[1], 0]), 0), _line(np.array([near[0], 0, 0]), 1), _line(leftmost, 2)]
        ticks = [
            self._ticks(axis, self.projection.place(edge))
            for axis, edge in zip(self.axes, edges, strict=True)
        ]
        for normal in range(3):
            first, second = (axis for axis in range(3) if axis != normal)
            wall = np.tile(far, (4, 1))
            wall[:, [first, second]] = corners[:, :2]
            ink.polygon(self.projection.place(wall), ink.theme.panel)
            outline = np.stack([wall, np.roll(wall, 1, axis=0)], axis=1)
            grid = [
                _line(_moved(far, a, place), b)
                for a, b in ((first, second), (second, first))
                for place in ticks[a].places
            ]
            ink.segments(self.projection.place(np.array([*outline, *grid])), ink.theme.rule, 0.8)
        for axis in range(3):
            self._paint_edge(ink, axis, edges[axis], ticks[axis], bounds)

    @staticmethod
    def _ticks(axis: Axis, edge: Array) -> Ticks:
        across, down = np.abs(edge[1] - edge[0])
        ticks = axis.ticks(min(max(across / 50, down / 26), 7))
        ticks = axis.ticks(min(max(across / (label_width(ticks) + 26), down / 26), 7))
        # Seen end on, an axis has no room for any.
        return ticks if across + 1.7 * down > 60 else Ticks(np.empty(0), [])

    def _paint_edge(self, ink: Ink, axis: int, edge: Array, ticks: Ticks, bounds: QRectF) -> None:
        if not ticks.labels:
            return
        middle = edge.mean(axis=0)
        centre = self.projection.place(middle)
        outward = np.array([-1.0, 0.0])
        if axis < 2:
            outward = self.projection.place(_moved(middle, 1 - axis, 1.2 * middle[1 - axis] - 0.1)) - centre
            outward /= max(float(lengths(outward)), 1e-9)
        places = self.projection.place(edge[0] + ticks.places[:, None] * (edge[1] - edge[0]))
        ink.segments(
            [self.projection.place(edge), *np.stack([places, places + 5 * outward], axis=1)], ink.theme.muted
        )
        align = tuple(0.5 - 0.5 * np.clip(1.5 * outward, -1, 1))
        for share, (x, y), label in zip(ticks.places, places + 8 * outward, ticks.labels, strict=True):
            # The floor's axes meet each other and the upright one at corners: leave those to one of them.
            if axis != 1 or 0.03 < share < 0.97 or len(ticks.labels) < 4:
                ink.text(
                    x, y - (5 if axis == 2 and share < 0.03 else 0), label, align, SMALL, ink.theme.muted
                )
        x, y = centre + outward * (14 + np.abs(outward) @ (label_width(ticks), SMALL + 4))
        if axis == 2:
            ink.text(
                max(places[:, 0].min() - 14 - label_width(ticks), 17),
                y,
                axis_name(self.axes[2].label, 2 * min(y, bounds.height() - y)),
                (0.5, 1),
                turn=-90,
            )
            return
        along = np.diff(self.projection.place(edge), axis=0)[0]
        label = axis_name(self.axes[axis].label, 1.15 * float(lengths(along)))
        if text_width(label) < 30:
            ink.text(x, min(y, bounds.height() - TEXT - 6), label, (align[0], align[1]))
            return
        # A long name runs along its axis, just beyond the numbers.
        normal = np.array([-along[1], along[0]]) / lengths(along)
        normal *= np.sign(normal @ outward)
        x, y = centre + normal * (18 + np.abs(normal) @ (label_width(ticks), SMALL + 2))
        ink.text(x, y, label, (0.5, 0.5), turn=(np.degrees(np.arctan2(along[1], along[0])) + 90) % 180 - 90)


def _moved(point: Array, axis: int, value: float) -> Array:
    moved = point.copy()
    moved[axis] = value
    return moved


def _line(through: Array, axis: int) -> Array:
    return np.array([_moved(through, axis, 0), _moved(through, axis, 1)])
