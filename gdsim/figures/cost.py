"""The cost, or another quantity, along each run."""

from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.engine.series import plotted, progress_at
from gdsim.engine.stage import Series, Track
from gdsim.figures.axes import Axes, Axis
from gdsim.figures.explore.swarm import Band
from gdsim.figures.figure import Figure
from gdsim.figures.geometry import clip_to_unit, distinct, inside_unit, pairs
from gdsim.figures.ink import Ink
from gdsim.figures.legend import legend_width, paint_inset, paint_legend, short_labels
from gdsim.figures.terrain import stride_note
from gdsim.figures.theme import faded
from gdsim.figures.ticks import round_up
from gdsim.figures.trail import Trail
from gdsim.text import number

_LEAST_WIDTH = 340
_SINGULAR = {"steps": "step", "evaluations": "evaluation", "epochs": "epoch"}


def horizon(reached: float) -> int:
    """A round end for an axis that must not tell how far a run goes beyond `reached`."""
    return round(round_up(max(reached, 10)))


class CostFigure(Figure):
    name = "cost"

    @cached_property
    def quantity(self) -> str:
        return plotted(self.frame.track.run, self.view.plot).name

    @property
    def title(self) -> str:
        name = "Learning rate" if self.quantity == "α" else self.quantity.capitalize()
        return f"{name} by {_SINGULAR[self.view.against]}"

    @cached_property
    def _notes(self) -> str:
        beside = sorted({plotted(run, self.view.plot).beside for run in self.stage.runs} - {""})
        return ". ".join(
            filter(None, ("Dashed: " + ", ".join(beside) if beside else "", stride_note(self.stage.tracks)))
        )

    @property
    def subtitle(self) -> str:
        return ". ".join(filter(None, (self._band.note if self._band else "", self._notes)))

    @cached_property
    def _band(self) -> Band | None:
        return Band.of(self.frame, self.quantity)

    @cached_property
    def _series(self) -> list[Series]:
        return [track.series(self.view.plot) for track in self.stage.tracks]

    @cached_property
    def _floor(self) -> float:
        """What is taken off on a log axis, which has no room for negative costs."""
        if self.view.cost_scale != "log" or self.quantity != "cost":
            return 0.0
        lowest = float(np.fmin.reduce(np.concatenate(self._framed), initial=0))
        optimum = self.stage.problem.optimum
        return 0.0 if lowest >= 0 else min(optimum.cost if optimum else lowest, lowest)

    @cached_property
    def _framed(self) -> list[Array]:
        """The values that the axis holds. Runs that diverge leave the plot rather than flatten the rest."""
        tracks, framed = self.stage.tracks, []
        for track, series in zip(tracks, self._series, strict=True):
            known = slice(
                None if self.style.seen is None else series.steps.searchsorted(self.style.seen, "right")
            )
            values = series.values[known]
            if track.diverged and self.view.plot != "alpha":
                alone = all(other.diverged for other in tracks)
                growth = (1e12 if alone else 30) if self.view.cost_scale == "log" else (30 if alone else 2)
                first, second = np.abs(values[[0, min(1, len(values) - 1)]]).tolist()
                reach = growth * max(first, second * alone / 3)
                values = values.clip(-reach, reach)
            elif series.beside is not None:
                framed.append(series.beside[known])
            framed.append(values)
        return [*framed, self._band.framed] if self._band else framed

    @cached_property
    def _labels(self) -> list[str]:
        runs = self.stage.runs
        return short_labels(runs) if self.style.legend and len(runs) > 1 else []

    @cached_property
    def _legend_width(self) -> float:
        """Beside the plot. It is 0 where that would leave too little, and the legend then goes inside."""
        # In coarse steps, so that the plot keeps its place while α is dragged.
        width = 30 * np.ceil(legend_width(self._labels) / 30) if self._labels else 0
        return width if self.width - width >= _LEAST_WIDTH else 0

    @cached_property
    def axes(self) -> Axes:
        against, log = self.view.against, self.view.cost_scale == "log"
        last = self.stage.last_step if self.style.seen is None else self.style.seen
        far = max(
            float(progress_at(run, against, np.array([min(run.steps, last)]))[0]) for run in self.stage.runs
        )
        if self.style.seen is not None:
            far = horizon(far)
        elif against == "steps":
            far = max(far, *(run.planned_steps for run in self.stage.runs if not run.finished), 1)
        x = Axis(_SINGULAR[against], 0, far or 1, whole=against != "epochs" or far > 3)
        with np.errstate(over="ignore"):
            values = np.concatenate(self._framed) - self._floor
        label = f"cost + {number(-self._floor)}" if self._floor else self.quantity
        y = Axis.around(
            label + " (log)" * log, values if log or (values < 0).any() else np.append(values, 0), log=log
        )
        return Axes.fitted(self.room.adjusted(0, 0, -self._legend_width, 0), x, y, self.style.axes)

    def _unit(self, track: Track, series: Series) -> Array:
        return self.axes.unit(
            progress_at(track.run, self.view.against, series.steps), series.values - self._floor
        )

    @cached_property
    def trails(self) -> list[Trail]:
        tracks, frame = self.stage.tracks, self.frame
        shared = self.axes, self._floor
        return [
            self.memo.get(("trail", i), (tracks[i], frame.look(i), shared), partial(self._trail, i))
            for i in self.order
        ]

    def _trail(self, index: int) -> Trail:
        series = self._series[index]
        unit = self._unit(self.stage.tracks[index], series)
        kept = distinct(unit * (self.axes.width, self.axes.height), 1.5)
        unit, steps = unit[kept], series.steps[kept]
        segments, inside = clip_to_unit(pairs(unit), 1e-9)
        dots = inside_unit(unit)
        place = self.axes.from_unit
        return Trail.of(
            self.frame.look(index), place(segments), steps[1:][inside], place(unit[dots]), steps[dots]
        )

    def ground_key(self, step: int) -> object:
        beside = [series for series in self._series if series.beside is not None]
        return self.axes, self._labels, beside, [run.spec.ghost for run in self.stage.runs]

    def paint_ground(self, ink: Ink, step: int) -> None:
        self.axes.paint_grid(ink)
        self.axes.paint(ink)
        entries = [(self.frame.look(index), label) for index, label in enumerate(self._labels)]
        if self._legend_width:
            area = QRectF(
                self.room.right() - self._legend_width, self.axes.top, self._legend_width, self.room.height()
            )
            paint_legend(ink, area, entries)
        elif entries:
            paint_inset(ink, self.axes.area, entries)

    @cached_property
    def _beside(self) -> list[tuple[int, Array]]:
        """For each run that has a dashed line: its index, and the line's points in the unit square."""
        lines = []
        for index, (track, series) in enumerate(zip(self.stage.tracks, self._series, strict=True)):
            if series.beside is not None:
                lines.append((index, self._unit(track, Series(series.steps, series.beside, None))))
        return lines

    def paint_marks(self, ink: Ink, step: int) -> None:
        if self._band:
            self._band.paint(ink, self.axes, self._floor, step)
        for index, unit in self._beside:
            shown = unit[self._series[index].steps <= step] if self.view.plot == "cost" else unit
            segments, _ = clip_to_unit(pairs(shown[:: len(unit) // 300 + 1]))
            ink.segments(self.axes.from_unit(segments), self.frame.look(index).colour, 1.8, dashed=True)
        area = self.axes.area
        for index in self.order:
            track, series = self.stage.tracks[index], self._series[index]
            at = int(series.steps.searchsorted(step, "right")) - 1
            now = track.costed(step) if self.quantity == "cost" else int(series.steps[at])
            value = track.cost_at(now) if self.quantity == "cost" else float(series.values[at])
            unit = self._unit(track, Series(np.array([now]), np.array([value]), None))[0]
            x, y = self.axes.from_unit(unit.clip(0, 1))
            if index == self.frame.selected and self.style.tags:
                ink.segments([(x, area.top(), x, area.bottom())], faded(self.theme.muted, 0.6))
                self._paint_value(ink, x, y, value)
            if inside_unit(unit) and not track.run.spec.ghost:
                ink.head((x, y), self.frame.look(index), 4.8)

    def _paint_value(self, ink: Ink, x: float, y: float, value: float) -> None:
        area = self.axes.area
        if np.isfinite(y):
            left = x > area.center().x()
            ink.tag(
                x + (-9 if left else 9),
                y + (-19 if y > area.top() + 34 else 19),
                number(value),
                area,
                (left, 0.5),
                self.frame.look(self.frame.selected).colour if self.stage.tracks[1:] else None,
            )

    def step_at(self, x: float) -> int:
        """The selected run's step nearest to a place along the plot."""
        wanted, _ = self.axes.values_at(min(x, self.axes.area.right()), 0)
        if self.view.against == "steps":
            return round(wanted)
        track = self.frame.track
        return int(
            track.steps[np.abs(progress_at(track.run, self.view.against, track.steps) - wanted).argmin()]
        )
