"""The selected run's iterates around the playhead."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.engine.sampling import gradients_of, is_cheap
from gdsim.figures.figure import Figure
from gdsim.figures.ink import TEXT, Ink, elided
from gdsim.figures.theme import faded
from gdsim.text import number

_PITCH = 23
_STEP_WIDTH = 74
_LEAST_WIDTH = 84


class TableFigure(Figure):
    name = "table"
    title = "Iterates"

    @cached_property
    def _columns(self) -> tuple[int, list[str]]:
        """How many weights fit, and the headings after the step's."""
        problem, fits = self.stage.problem, max(int((self.room.width() - _STEP_WIDTH) // _LEAST_WIDTH), 2)
        weights = min(len(problem.weights), fits - 1)
        slope = "slope" if len(problem.weights) == 1 else "|gradient|"
        extras = ["cost", *([slope] if is_cheap(problem) else []), "α"]
        return weights, [*problem.weights[:weights], *extras][:fits]

    @property
    def subtitle(self) -> str:
        shown, weights = self._columns[0], len(self.stage.problem.weights)
        return f"The first {shown} of {weights} weights" if shown < weights else ""

    @cached_property
    def _width(self) -> float:
        return min((self.room.width() - _STEP_WIDTH - 8) / len(self._columns[1]), 190)

    def _steps(self, step: int) -> range:
        last, rows = self.frame.track.run.steps, max(int(self.room.height() // _PITCH) - 1, 1)
        last = last if self.style.seen is None else step + rows  # numbered on past an end that is secret
        first = max(min(step - rows // 2, last + 1 - rows), 0)
        return range(first, min(first + rows, last + 1))

    def step_at(self, y: float, step: int) -> int:
        """The step in the row at `y`, while the playhead is at `step`."""
        steps = self._steps(step)
        return steps[min(max(int((y - self.room.top()) // _PITCH) - 1, 0), len(steps) - 1)]

    def _paint_row(self, ink: Ink, row: int, cells: list[str], bold: bool = False) -> None:
        y = self.room.top() + (row + 0.5) * _PITCH
        for column, cell in enumerate(cells):
            ink.text(self.room.left() + _STEP_WIDTH + column * self._width, y, cell, (1, 0.5), bold=bold)

    def ground_key(self, step: int) -> object:
        return self._columns

    def paint_ground(self, ink: Ink, step: int) -> None:
        self._paint_row(
            ink, 0, ["step", *(elided(name, self._width - 8, TEXT, True) for name in self._columns[1])], True
        )
        y = self.room.top() + _PITCH
        ink.segments([(self.room.left(), y, self.room.right(), y)], self.theme.rule)

    def _cells(self, step: int) -> list[str]:
        run, (weights, headings) = self.frame.track.run, self._columns
        values = [*run.path[step, :weights].tolist(), self.frame.track.cost_at(step)]
        if is_cheap(run.problem):
            gradient = gradients_of(run.problem, run.path[step : step + 1])[0]
            values.append(float(gradient[0] if len(gradient) == 1 else np.hypot.reduce(gradient)))
        values.append(float(run.alphas_at(np.array([step]))[0]))
        digits = int(np.clip(self._width / 8.4 - 6, 4, 15))
        return [f"{step:,}", *(number(value, digits) for value in values[: len(headings)])]

    def paint_marks(self, ink: Ink, step: int) -> None:
        step = min(step, self.frame.track.run.steps)
        steps = self._steps(step)
        band = QRectF(
            self.room.left(),
            self.room.top() + (steps.index(step) + 1) * _PITCH + 1,
            self.room.width(),
            _PITCH - 1,
        )
        ink.box(band, faded(self.frame.look(self.frame.selected).colour, 0.18), radius=4)
        known: dict[int, list[str]] = self.memo.get("rows", (self.frame.track, self._width), dict)
        # With the path ahead hidden, the class is meant to work the next rows out.
        ahead = self.shows_ahead and self.style.seen is None
        rows = {each: known.get(each) or self._cells(each) for each in steps if each <= step or ahead}
        known.clear()
        known.update(rows)
        for row, each in enumerate(steps, 1):
            self._paint_row(ink, row, rows.get(each, [f"{each:,}"]))
