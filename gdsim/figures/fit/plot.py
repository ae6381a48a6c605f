"""What the ways of plotting a fit share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor

from gdsim.arrays import Array, Indices
from gdsim.figures.axes import Axes, Axis
from gdsim.figures.figure import Frame
from gdsim.figures.fit.shown import Records, Shown
from gdsim.figures.fit.stamps import paint_markers
from gdsim.figures.geometry import clip_to_unit, inside_unit, lengths
from gdsim.figures.ink import Ink
from gdsim.figures.theme import MARKERS, Look, Theme, faded
from gdsim.figures.ticks import Ticks
from gdsim.text import rounded

_CLASS_COLOURS = (1, 0, 2, 4, 3, 5)  # of the theme's terms, the most unlike first
_GRAB = 9


@dataclass(frozen=True)
class Point:
    """A row as the pointer has placed it. Without `target` it keeps its own, or is given a class."""

    features: tuple[float, ...]
    target: float | None = None


def class_look(theme: Theme, index: int) -> Look:
    """Of a class or an output. No two of the first 36 are alike."""
    lap, place = divmod(index, len(_CLASS_COLOURS))
    return Look(theme.terms[_CLASS_COLOURS[place]], MARKERS[(place + lap) % len(MARKERS)])


def plain_look(theme: Theme) -> Look:
    return Look(theme.muted)


class DataAxis(Axis):
    def ticks(self, most: float) -> Ticks:
        """At least two, even in a small plot: one alone gives no scale."""
        ticks = super().ticks(most)
        return ticks if len(ticks.labels) > 1 else super().ticks(max(most, 2) * 1.7)


def holding(label: str, values: Array, extra: Array, most: float = 2.2) -> Axis:
    """An axis for `values`, which also holds `extra` unless that would make it `most` times as long."""
    own, both = DataAxis.around(label, values), DataAxis.around(label, np.append(values, extra))
    return both if both.high - both.low <= most * (own.high - own.low) else own


def picked(axis: Axis, unit: float) -> float:
    return rounded(float(axis.value(unit)), (axis.high - axis.low) / 3)


class Plot(ABC):
    """Data and model in a unit square or cube. Arrays of places are `(rows, marks of a row, ...)`."""

    title: str
    draws_model = True  # as a line or a plane, which the optimum and other runs then have too
    add_advice = ""  # why points cannot be added here

    def __init__(self, shown: Shown, frame: Frame, room: QRectF, held: "Plot | None") -> None:
        self.shown, self.problem, self.examples = shown, shown.problem, shown.examples
        # In a very small view, the words can leave less than no room.
        room = QRectF(room.topLeft(), room.size().expandedTo(QSizeF(20, 20)))
        self.frame, self.theme, self.room = frame, frame.style.theme, room
        kept = held if type(held) is type(self) else None
        self.extent: tuple[Axis, ...] = kept.extent if kept else self._extent()
        self.turn: float = kept.turn if kept else self._turn()
        sparse = np.sqrt(room.width() * room.height() / len(shown.drawn))
        self.radius = float(np.clip(1.3 + sparse / 14, 1.9, 4.6))

    @abstractmethod
    def _extent(self) -> tuple[Axis, ...]: ...

    def _turn(self) -> float:
        """Degrees about the upright axis."""
        return 0

    @abstractmethod
    def units(self, records: Records, w: Array) -> Array: ...

    @abstractmethod
    def from_unit(self, unit: Array) -> Array: ...

    @abstractmethod
    def paint_ground(self, ink: Ink) -> None: ...

    @abstractmethod
    def paint_fit(self, ink: Ink, w: Array, look: Look) -> None:
        """The selected run's model."""

    @abstractmethod
    def paint_outline(self, ink: Ink, w: Array, colour: str, width: float, dashed: bool = False) -> None:
        """Any other model."""

    def is_visible(self, w: Array) -> bool:
        return True

    @abstractmethod
    def moved(self, row: Records, x: float, y: float) -> Point | None:
        """The one row of `row`, dragged to a point of the figure."""

    def added(self, x: float, y: float, w: Array) -> Point | None:
        return None

    @property
    def _start(self) -> Array:
        """What the first run predicts before it has learnt anything."""
        return self.shown.drawn.predicted(self.frame.stage.runs[0].path[0])

    def _feature_axis(self, index: int) -> Axis:
        return DataAxis.around(self.examples.feature_names[index], self.shown.drawn.features[:, index])

    def _groups(self, records: Records, marks: int) -> Indices:
        if marks > 1:
            return np.tile(np.arange(marks), (len(records), 1))
        return records.classes[:, None]

    def paint_points(self, ink: Ink, records: Records, units: Array, larger: float = 0) -> None:
        """Test rows are hollow."""
        groups, inside = self._groups(records, units.shape[1]), inside_unit(units)
        told_apart = bool(self.shown.classes) or units.shape[1] > 1
        places, radius = self.from_unit(units), self.radius + larger
        for group in np.unique(groups).tolist():
            look = class_look(self.theme, group) if told_apart else plain_look(self.theme)
            own = inside & (groups == group)
            fill = faded(look.colour, 1 if larger else 0.85 if radius > 2.5 else 0.6)
            paint_markers(ink, places[own & ~records.held_out[:, None]], look.marker, radius, fill)
            hollow = places[own & records.held_out[:, None]]
            paint_markers(ink, hollow, look.marker, radius, QColor(self.theme.paper), look.colour)

    def paint_lit(self, ink: Ink, records: Records, w: Array, colour: str) -> None:
        units = self.units(records, w)
        places = self.from_unit(units[inside_unit(units)])
        reach = self.radius + (7 if len(records) == 1 else 4 if len(records) < 40 else 2.5)
        ink.markers(places, "circle", reach, faded(colour, 0.3), colour, 1.6 if len(records) < 40 else 1)
        self.paint_points(ink, records, units, 0.6)

    def paint_lines(self, ink: Ink, segments: Array, colour: str, width: float, dashed: bool = False) -> None:
        ink.segments(self.from_unit(clip_to_unit(segments)[0]), colour, width, dashed)

    def paint_residuals(self, ink: Ink, points: Array, fitted: Array, colour: str) -> None:
        segments = np.stack([points, fitted], axis=-2).reshape(-1, 2, points.shape[-1])
        opacity = float(np.clip(6 / np.sqrt(len(segments)), 0.16, 0.65))
        ink.segments(self.from_unit(clip_to_unit(segments)[0]), faded(colour, opacity), 1)

    def row_at(self, x: float, y: float, w: Array) -> Records | None:
        """The drawn row under a point of the figure."""
        drawn = self.shown.drawn
        units = self.units(drawn, w)
        gaps = np.where(inside_unit(units), lengths(self.from_unit(units) - (x, y)), np.inf).min(axis=1)
        return Records(self.problem, drawn.rows[[gaps.argmin()]]) if gaps.min() <= _GRAB else None

    @property
    def area(self) -> QRectF:
        return self.room


class FlatPlot(Plot):
    @cached_property
    def axes(self) -> Axes:
        return Axes.fitted(self.room, self.extent[0], self.extent[1], self.frame.style.axes)

    @property
    def area(self) -> QRectF:
        return self.axes.area

    def from_unit(self, unit: Array) -> Array:
        return self.axes.from_unit(unit)

    def paint_ground(self, ink: Ink) -> None:
        self.axes.paint_grid(ink)
        self.axes.paint(ink)

    def _values_at(self, x: float, y: float) -> tuple[float, float]:
        across, up = self.axes.to_unit(x, y)
        return picked(self.axes.x, across), picked(self.axes.y, up)
