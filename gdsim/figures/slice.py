"""Why a step goes down: the cost along it, its tangent, and the predicted fall beside the real one."""

import numpy as np

from gdsim.engine.slices import slice_along
from gdsim.figures.axes import Axes, Axis
from gdsim.figures.figure import Figure
from gdsim.figures.ink import Ink, text_width
from gdsim.text import number

_ONE_LINE = 350  # wide enough for both falls, with powers of ten


class SliceFigure(Figure):
    name = "slice"
    title = "Along this step"

    def ground_key(self, step: int) -> object:
        return None

    def paint_ground(self, ink: Ink, step: int) -> None:
        """Even the axes change with the step."""

    def paint_marks(self, ink: Ink, step: int) -> None:
        run, step = self.frame.track.run, self.frame.explained(step)
        cut = self.memo.get("slice", (run, step), lambda: slice_along(run, step))
        left, top = self.room.left() + 8, self.room.top() + 8
        if cut is None:
            ink.text(left, top, "The point does not move here.", colour=self.theme.muted)
            return
        predicted = cut.cost_before - cut.predicted_fall
        tangent_colour, look = self.theme.term("gradient"), self.frame.look(self.frame.selected)
        real_colour = self.theme.term("velocity")
        promise = f"Predicted {_change(cut.predicted_fall)}"
        ink.text(left, top, promise, colour=tangent_colour, bold=True)
        right, down = (0, 17) if self.width < _ONE_LINE else (text_width(promise, bold=True) + 20, 0)
        ink.text(left + right, top + down, f"Real {_change(cut.real_fall)}", colour=real_colour, bold=True)

        x = Axis(f"distance from step {step:,}", cut.distances[0], cut.distances[-1])
        near = cut.costs[cut.distances <= 1.3 * cut.length]
        y = Axis.around("cost", [*near, predicted, cut.cost_after], 0.1)
        if not 1e-290 < x.high < 1e290:
            return
        axes = Axes.fitted(self.room.adjusted(0, 24 + down, 0, 0), x, y, self.style.axes)
        axes.paint_grid(ink)
        axes.paint(ink)
        ink.segments(axes.line(cut.distances, cut.costs), self.theme.ink, 2.4)
        ink.segments(
            axes.line(cut.distances[[0, -1]], cut.tangent[[0, -1]]), tangent_colour, 1.8, dashed=True
        )
        ink.segments(axes.line([0, cut.length], [cut.cost_before] * 2), self.theme.muted, 1, dashed=True)
        before, level, after, promised = axes.place(
            [0, *[cut.length] * 3], [cut.cost_before, cut.cost_before, cut.cost_after, predicted]
        )
        aside = np.array([6, 0])
        with ink.within(axes.area):
            ink.arrows(level - aside, promised - aside, tangent_colour, 2.6)
            ink.arrows(level + aside, after + aside, real_colour, 2.6)
            ink.markers(after, look.marker, 4, self.theme.paper, look.colour, 2)
            ink.head(before, look, 5)


def _change(fall: float) -> str:
    return f"{'rise' if fall < 0 else 'fall'} {number(abs(fall))}"
