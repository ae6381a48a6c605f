"""What becomes of the selected run at other settings: a curve against one, or a map over two."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gdsim.arrays import Array
from gdsim.engine.explore.dials import value_of
from gdsim.engine.explore.fates import DIVERGED, UNDEFINED, UNSETTLED
from gdsim.engine.explore.sweep import Swept, limit_line
from gdsim.engine.run import Run
from gdsim.figures.axes import Axes, Axis
from gdsim.figures.explore.key import KEY_WIDTH, Entry, Ramp, key_area, paint_key
from gdsim.figures.explore.palette import FAILURES, failed, packed, picture
from gdsim.figures.figure import Figure
from gdsim.figures.geometry import clip_to_unit, inside_unit, pairs
from gdsim.figures.ink import SMALL, Ink, text_width
from gdsim.figures.theme import Look, faded
from gdsim.text import count, number

_NO_VALUE = (UNSETTLED, DIVERGED, UNDEFINED)
_DECADES = 16  # of cost, below which there is only rounding


class SweepFigure(Figure):
    name = "sweep"

    @cached_property
    def swept(self) -> Swept | None:
        """None until the first result is ready."""
        return self.stage.explored if isinstance(self.stage.explored, Swept) else None

    @property
    def _run(self) -> Run:
        """The one that was swept. The frame may already have selected another."""
        return self.stage.runs[self.stage.scene.selected]

    @property
    def _look(self) -> Look:
        return self.frame.look(self.stage.scene.selected)

    @property
    def title(self) -> str:
        if self.swept is None:
            return "Sweep"
        what = "Steps to converge" if self.swept.measure == "steps" else "Final cost"
        return f"{what} by {' and '.join(dial.symbol for dial in self.swept.dials)}"

    @property
    def subtitle(self) -> str:
        if self.swept is None:
            return "Computing…"
        within = "within" if self.swept.measure == "steps" else "after"
        return f"{self._run.spec.optimizer.title}, {within} {count(self.swept.limit, 'step')}"

    @cached_property
    def _scale(self) -> Axis:
        """Of the values. On a map, those beyond its ends get their colours."""
        swept = self.swept
        assert swept is not None
        values = swept.values[np.isfinite(swept.values)]
        margin = 0.08 if len(swept.dials) == 1 else 0
        if swept.measure == "steps":
            steps = values.clip(1) if len(values) else (1, swept.limit)  # a start at the end takes none
            return Axis.around("steps (log)", steps, margin, log=True)
        lowest = min(values.min(initial=np.inf), swept.start_cost)
        top = lowest + 10 * (swept.start_cost - lowest or abs(lowest) or 1)
        values = np.append(values.clip(max=top), swept.start_cost)
        if lowest < 0 or swept.start_cost <= 0:
            return Axis.around("final cost", values, margin)
        return Axis.around("final cost (log)", values.clip(top / 10**_DECADES), margin, log=True)

    @cached_property
    def axes(self) -> Axes:
        assert self.swept is not None
        x, *y = (Axis(dial.label, dial.low, dial.high, dial.log) for dial in self.swept.dials)
        key = KEY_WIDTH - 14 if y and self.style.colour_bar else 0
        return Axes.fitted(self.room.adjusted(0, 0, -key, 0), x, y[0] if y else self._scale, self.style.axes)

    @cached_property
    def _limit(self) -> list[Array] | None:
        return limit_line(self._run, self.swept.dials) if self.swept else None

    def ground_key(self, step: int) -> object:
        return self.swept, self._look

    def paint_ground(self, ink: Ink, step: int) -> None:
        if self.swept is None:
            return
        if len(self.swept.dials) == 1:
            self._paint_curve(ink, self.swept)
        else:
            self._paint_map(ink, self.swept)
        self.axes.paint(ink)

    def _levels(self, values: Array) -> Array:
        return self._scale.unit(values).clip(0, 1)

    def _paint_curve(self, ink: Ink, swept: Swept) -> None:
        area, size = self.axes.area, len(swept.values)
        for code in _NO_VALUE:
            within = np.isnan(swept.values) & (swept.codes == code)
            edges = np.flatnonzero(np.diff(within, prepend=False, append=False)).reshape(-1, 2)
            colour, words = (
                self.theme.muted if code == UNSETTLED else self.theme.alarm,
                FAILURES[code].lower(),
            )
            for left, right in area.left() + edges / size * area.width():
                ink.painter.fillRect(
                    QRectF(left, area.top(), right - left, area.height()), faded(colour, 0.1)
                )
                if self.style.tags and right - left > text_width(words, SMALL) + 12:
                    ink.text((left + right) / 2, area.center().y(), words, (0.5, 0.5), SMALL, colour)
        self.axes.paint_grid(ink)
        # Held to the top, a cost that shoots up would seem to level off there.
        unit = np.column_stack([(np.arange(size) + 0.5) / size, self._scale.unit(swept.values).clip(0, 1e6)])
        known = np.isfinite(swept.values)
        joined = known[:-1] & known[1:]
        colour = self._look.colour
        ink.segments(self.axes.from_unit(clip_to_unit(pairs(unit)[joined])[0]), colour, 2)
        alone = known & ~np.append(joined, False) & ~np.append(False, joined) & inside_unit(unit)
        ink.markers(self.axes.from_unit(unit[alone]), "circle", 1.5, colour)

    def _paint_map(self, ink: Ink, swept: Swept) -> None:
        colours = self.theme.ground_rgb(np.nan_to_num(self._levels(swept.values)))
        entries: list[Entry] = []
        for code in _NO_VALUE:
            if (cells := np.isnan(swept.values) & (swept.codes == code)).any():
                colours[cells] = failed(self.theme, code)
                entries.append((failed(self.theme, code), FAILURES[code]))
        ink.painter.drawImage(self.axes.area, picture(packed(colours)))
        if self.style.colour_bar:
            scale, tones = self._scale, self.theme.ground_rgb(np.linspace(0, 1, 32))
            ends = (
                f"{end:,.0f}" if swept.measure == "steps" else number(end, 2)
                for end in (scale.low, scale.high)
            )
            ramp = Ramp(scale.label.capitalize(), tones, *ends) if swept.best is not None else None
            paint_key(ink, key_area(self.axes.area, self.room), entries, ramp)

    def paint_marks(self, ink: Ink, step: int) -> None:
        swept = self.swept
        if swept is None:
            return
        self._paint_limit(ink)
        if (best := swept.best) is not None:
            place = self.axes.from_unit(self._unit(swept.settings_at(best), swept.values[best]))
            ink.markers(place, "star", 7, "#ffe27a", "#1b2430", 1.1)
        now = [value_of(self._run, dial.path) for dial in swept.dials]
        cell, area, look = self._cell(now), self.axes.area, self._look
        if cell is None:
            return
        x, y = self.axes.from_unit(self._unit(now, swept.values[cell]))
        if len(now) == 1:
            ink.segments([(x, area.top(), x, area.bottom())], faded(look.colour, 0.7), 1.2)
            if self.style.tags:
                left = self._limit is not None and now[0] < self._limit[0][0]
                ink.tag(x + (-5 if left else 5), area.top(), self._named(now), area, (left, 0))
        if np.isfinite(y):
            ink.head((x, y), look, 5)

    def _paint_limit(self, ink: Ink) -> None:
        area, line = self.axes.area, self._limit
        if line is None:
            return
        if len(line) == 2:
            segments = self.axes.line(*line)
            ink.segments(segments, self.theme.casing, 3.2)
            words, (x, y) = "stability limit", segments[len(segments) // 3, 0] if len(segments) else (0, 0)
        else:
            segments = self.axes.line(line[0], (self.axes.y.low, self.axes.y.high))
            words, x, y = (
                f"limit {number(line[0][0])}",
                segments[0, 0, 0] if len(segments) else 0,
                area.bottom(),
            )
        ink.segments(segments, self.theme.alarm, 1.6, dashed=True)
        if len(segments) and self.style.tags:
            ink.tag(x + 8, y, words, area, colour=QColor(self.theme.alarm))

    def _unit(self, settings: list[float], value: float) -> Array:
        up = self.axes.y.unit(settings[1]) if len(settings) == 2 else self._levels(np.array(value))
        return np.array([self.axes.x.unit(settings[0]), up])

    def _cell(self, settings: list[float]) -> tuple[int, ...] | None:
        assert self.swept is not None
        unit, size = self._unit(settings, 1)[: len(settings)], len(self.swept.values)
        return (
            tuple((unit[::-1] * size).astype(int).clip(0, size - 1).tolist()) if inside_unit(unit) else None
        )

    def _named(self, settings: list[float]) -> str:
        assert self.swept is not None
        pairs = zip(self.swept.dials, settings, strict=True)
        return ", ".join(f"{dial.symbol} = {number(value, 3)}" for dial, value in pairs)

    def pick(self, x: float, y: float) -> dict[str, float] | None:
        """The settings under a point of the figure, by path, to three digits."""
        if self.swept is None or not self.axes.area.contains(x, y):
            return None
        pairs = zip(self.swept.dials, self.axes.values_at(x, y), strict=False)
        digits = {
            dial: 3 + max(0, int(np.log10(dial.high / (dial.high - dial.low)) + 0.7))
            for dial in self.swept.dials
        }
        return {
            dial.path: float(np.clip(float(f"{value:.{digits[dial]}g}"), dial.low, dial.high))
            for dial, value in pairs
        }

    def read_out(self, x: float, y: float) -> str:
        settings = list((self.pick(x, y) or {}).values())
        if self.swept is None or not settings or (cell := self._cell(settings)) is None:
            return ""
        value = float(self.swept.values[cell])
        if np.isnan(value):
            return f"{self._named(settings)}: {FAILURES[int(self.swept.codes[cell])].lower()}"
        outcome = count(int(value), "step") if self.swept.measure == "steps" else f"cost {number(value, 3)}"
        return f"{self._named(settings)}: about {outcome}"
