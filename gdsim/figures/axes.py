"""A flat plot's frame: two axes and the rectangle between them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.engine.scales import Scale
from gdsim.figures.geometry import bounded, clip_to_unit, pairs
from gdsim.figures.ink import SMALL, Ink, axis_name, text_width
from gdsim.figures.ticks import Ticks, linear_ticks, log_ticks, scale_ticks


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False  # counts: ticks only at whole numbers
    gain: float = 0.0  # bent as a `Scale` is

    @classmethod
    def around(cls, label: str, values: ArrayLike, margin: float = 0.06, log: bool = False) -> "Axis":
        """An axis that holds all of `values` that it can show."""
        shown = np.asarray(values, dtype=float).ravel()
        shown = shown[(np.abs(shown) < 1e300) & ((shown > 1e-290) | (not log))]
        if log:
            powers = cls.around(label, np.log10(shown), margin)
            if powers.high - powers.low < 1e-12:  # the values differ only by rounding
                return cls(label, float(shown[0]) / 10, float(shown[0]) * 10, log=True)
            return cls(label, 10 ** max(powers.low, -300), 10 ** min(powers.high, 305), log=True)
        low, high = (float(shown.min()), float(shown.max())) if len(shown) else (0.0, 1.0)
        flat = high - low <= max(1e-12 * abs(high), 1e-290)
        room = max(abs(high) * 0.1, 1e-280) if flat and high else 1.0 if flat else margin * (high - low)
        return cls(label, low - room, high + room)

    def unit(self, values: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            if not self.log:
                return Scale(self.low, self.high, self.gain)(values)
            # Zero and below have no place on a log axis: they lie off its lower end.
            powers = np.log10(np.maximum(np.asarray(values, dtype=float), 5e-324))
            return Scale(math.log10(self.low), math.log10(self.high))(powers)

    @np.errstate(over="ignore")  # the pointer can be far beyond the end of a log axis
    def value(self, unit: ArrayLike) -> Array:
        if self.log:
            return 10 ** Scale(math.log10(self.low), math.log10(self.high)).cost(unit)
        return Scale(self.low, self.high, self.gain).cost(unit)

    def ticks(self, most: float) -> Ticks:
        if self.log:
            return log_ticks(self.low, self.high, most)
        if self.gain:
            return scale_ticks(Scale(self.low, self.high, self.gain), most)
        return linear_ticks(self.low, self.high, most, self.whole)


def label_width(ticks: Ticks) -> float:
    return max((text_width(label, SMALL) for label in ticks.labels), default=0)


@dataclass(frozen=True)
class Axes:
    x: Axis
    y: Axis
    left: float
    top: float
    width: float
    height: float
    shown: bool = True

    @classmethod
    def fitted(
        cls, room: QRectF, x: Axis, y: Axis, shown: bool = True, aspect: float | None = None
    ) -> "Axes":
        """As large as `room` allows with its labels. `aspect` fixes the width over the height."""
        left, bottom, right = 0.0, 0.0, 0.0
        if shown:
            # In coarse steps, so that the plot does not shiver while its labels change.
            left = 26 + max(24, 12 * math.ceil(label_width(y.ticks(_rows(room.height() - 40))) / 12))
            bottom, right = 40, 14 if x.high < 1e4 else 28
        width, height = max(room.width() - left - right, 20), max(room.height() - bottom, 20)
        spare_x, spare_y = 0.0, 0.0
        if aspect:
            fitted = min(width, height * aspect)
            spare_x, spare_y, width, height = (
                width - fitted,
                height - fitted / aspect,
                fitted,
                fitted / aspect,
            )
        corner = round(room.left() + left + spare_x / 2), round(room.top() + spare_y / 2)
        return cls(x, y, *corner, width, height, shown)

    @cached_property
    def area(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    def unit(self, x: ArrayLike, y: ArrayLike) -> Array:
        return bounded(np.stack(np.broadcast_arrays(self.x.unit(x), self.y.unit(y)), axis=-1))

    def from_unit(self, unit: ArrayLike) -> Array:
        return np.asarray(unit) * (self.width, -self.height) + (self.left, self.top + self.height)

    def to_unit(self, x: float, y: float) -> Array:
        return np.array([(x - self.left) / self.width, 1 - (y - self.top) / self.height])

    def place(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Where values lie in the figure, with a last axis of two."""
        return self.from_unit(self.unit(x, y))

    def values_at(self, x: float, y: float) -> tuple[float, float]:
        across, up = self.to_unit(x, y)
        return float(self.x.value(across)), float(self.y.value(up))

    def line(self, x: ArrayLike, y: ArrayLike) -> Array:
        """The segments of a polyline that fall inside the plot. NaN breaks it."""
        return self.from_unit(clip_to_unit(pairs(self.unit(x, y)))[0])

    @cached_property
    def _ticks(self) -> tuple[Ticks, Ticks]:
        across = self.x.ticks(min(self.width / 55, 12))
        if label_width(across) > 40:
            across = self.x.ticks(self.width / (label_width(across) + 24))
        return across, self.y.ticks(_rows(self.height))

    def paint_grid(self, ink: Ink) -> None:
        if self.shown:
            across, up = self._ticks
            lines = [[(x, 0), (x, 1)] for x in across.places] + [[(0, y), (1, y)] for y in up.places]
            ink.segments(self.from_unit(np.reshape(lines, (-1, 2, 2))), ink.theme.rule, 0.7)

    def paint(self, ink: Ink) -> None:
        if not self.shown:
            return
        muted, area = ink.theme.muted, self.area
        across, up = self._ticks
        ink.box(area, None, ink.theme.rule)
        xs, ys = self.left + across.places * self.width, area.bottom() - up.places * self.height
        marks = [(x, area.bottom(), x, area.bottom() + 4) for x in xs] + [
            (self.left - 4, y, self.left, y) for y in ys
        ]
        ink.segments(marks, muted)
        for x, label in zip(xs, across.labels, strict=True):
            ink.text(x, area.bottom() + 6, label, (0.5, 0), SMALL, muted)
        for y, label in zip(ys, up.labels, strict=True):
            ink.text(self.left - 7, y, label, (1, 0.5), SMALL, muted)
        ink.text(area.center().x(), area.bottom() + 22, axis_name(self.x.label, self.width + 24), (0.5, 0))
        beside = max(self.left - 12 - label_width(up), 17)
        ink.text(beside, area.center().y(), axis_name(self.y.label, self.height + 30), (0.5, 1), turn=-90)


def _rows(height: float) -> float:
    return min(max(height / 42, 3), 12)
