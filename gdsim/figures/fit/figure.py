"""The fit view: it picks the plot that suits the data, and puts the numbers beside it."""

from functools import cached_property

import numpy as np

from gdsim.arrays import Array
from gdsim.figures.figure import Figure
from gdsim.figures.fit import words
from gdsim.figures.fit.boundary import SURE, BoundaryPlot
from gdsim.figures.fit.line import LinePlot
from gdsim.figures.fit.panel import Entry, Panel
from gdsim.figures.fit.parity import ClassParityPlot, ParityPlot
from gdsim.figures.fit.plot import Plot, class_look, plain_look
from gdsim.figures.fit.shown import Records, Shown
from gdsim.figures.fit.solid import SolidPlot
from gdsim.figures.ink import Ink
from gdsim.figures.theme import Look
from gdsim.problems.models.base import DataProblem
from gdsim.problems.models.neuron import Neuron
from gdsim.text import short


def _plot_for(shown: Shown) -> type[Plot]:
    features = len(shown.examples.feature_names)
    if features == 1 and not shown.several_outputs:
        return LinePlot
    if shown.classes:
        return BoundaryPlot if features == 2 else ClassParityPlot
    return SolidPlot if features == 2 and not shown.several_outputs else ParityPlot


class FitFigure(Figure):
    name = "fit"
    held: Plot | None = None  # set before drawing, to keep its axes while a point is dragged
    _step = 0

    @cached_property
    def shown(self) -> Shown:
        problem = self.stage.problem
        assert isinstance(problem, DataProblem)
        return self.memo.get("shown", problem, lambda: Shown(problem))

    @cached_property
    def panel(self) -> Panel | None:
        with np.errstate(all="ignore"):
            return Panel(self.shown, self._key(), self.room, self._batched) if self.style.tags else None

    @cached_property
    def plot(self) -> Plot:
        with np.errstate(all="ignore"):
            room = self.panel.rest if self.panel else self.room
            return _plot_for(self.shown)(self.shown, self.frame, room, self.held)

    @property
    def title(self) -> str:
        return self.plot.title

    @property
    def subtitle(self) -> str:
        if self.panel is None and (notes := words.about_sample(self.shown)):
            return notes[0] * (not self.shown.all_drawn)
        if not self.style.title or self.width < 480:
            return ""
        scaled = isinstance(self.shown.problem, Neuron) and self.shown.problem.standardised
        return "In the data's own units" if scaled else ""

    @cached_property
    def best(self) -> Array | None:
        """The weights whose fit is drawn for comparison."""
        layers, minima = self.view.layers, self.stage.problem.minima
        wanted = layers.minima and not layers.fog and _plot_for(self.shown).draws_model
        return minima[0] if wanted and len(minima) else None

    def weights_at(self, step: int, index: int | None = None) -> Array:
        run = self.stage.runs[self.frame.selected if index is None else index]
        return run.path[min(step, run.steps)]

    def _key(self) -> list[Entry]:
        shown, problem = self.shown, self.shown.problem
        names = [short(name) for name in (shown.classes or problem.output_names)]
        if shown.examples.classes and not self.shown.squashes:
            names = [f"{name} ({level})" for name, level in zip(names, ("−1", "+1"), strict=True)]
        key = [Entry(name, class_look(self.theme, index)) for index, name in enumerate(names) if names[1:]]
        if len(shown.test):
            key.append(Entry("test rows", plain_look(self.theme), hollow=True))
        if self.best is not None:
            key.append(Entry("optimum" if problem.optimum else "best fit found", Look(self.theme.ink, "")))
        if shown.gives_odds and _plot_for(shown) is BoundaryPlot:
            key.append(Entry(f"deeper: over {SURE:.0%} sure", Look(self.theme.rule, "square")))
        return key

    def ground_key(self, step: int) -> object:
        camera = self.view.camera if isinstance(self.plot, SolidPlot) else None
        return self.shown, self.plot.extent, self.plot.room, self.plot.turn, camera, self.best is None

    def paint_ground(self, ink: Ink, step: int) -> None:
        with np.errstate(all="ignore"):
            self.plot.paint_ground(ink)
            if self.best is not None:
                self.plot.paint_outline(ink, self.best, self.theme.ink, 1.1, dashed=True)

    def paint_marks(self, ink: Ink, step: int) -> None:
        self._step = step
        plot, frame, run = self.plot, self.frame, self.frame.track.run
        w, look = self.weights_at(step), frame.look(frame.selected)
        batch = self.shown.batch(run, frame.explained(step))
        with np.errstate(all="ignore"):
            for index in self.order:
                if index != frame.selected:
                    other = frame.look(index)
                    plot.paint_outline(ink, self.weights_at(step, index), other.colour, 1.8)
            plot.paint_fit(ink, w, look)
            if batch is not None:
                plot.paint_lit(ink, batch, w, look.colour)
            if self.panel:
                self.panel.paint(
                    ink, w, look, batch, words.about_batch(run, step, batch) if self._batched else ""
                )
                if not plot.is_visible(w):
                    middle = plot.area.center()
                    ink.tag(middle.x(), middle.y(), "The fit lies outside the plot", plot.area, (0.5, 0.5))

    @property
    def _batched(self) -> bool:
        return bool(self.frame.track.run.batches and self.frame.track.run.steps)

    def row_at(self, x: float, y: float) -> Records | None:
        """As last drawn."""
        with np.errstate(all="ignore"):
            return self.plot.row_at(x, y, self.weights_at(self._step))

    def read_out(self, x: float, y: float) -> str:
        row = self.row_at(x, y)
        with np.errstate(all="ignore"):
            return "" if row is None else words.about_row(self.shown, row, self.weights_at(self._step))
