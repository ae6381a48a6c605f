"""What it means for a run to have arrived, and after how many steps. Verdicts and sweeps share it."""

from dataclasses import replace

import numpy as np

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.nearby import WithDecay
from gdsim.engine.run import Run
from gdsim.engine.sampling import costs_of, is_cheap, length, lengths, view_widths
from gdsim.engine.shapes import Stationary
from gdsim.engine.stationary import stationary_near
from gdsim.engine.trend import look_ahead
from gdsim.problems.base import Problem

# A run has arrived when it stays this near a stationary point, as a share of the way that it came.
ARRIVED = 1e-3
LOOK_AHEAD = 3  # steps after the last, which tell a run at rest from one that is passing through

_FLAT_REACH = 30  # radii
_PIECE = 2**14


def radius_of(problem: Problem, start: Array, ends: Array) -> Array:
    """How near to each of `ends` a run from `start` must stay. Weights come last."""
    size, view = lengths(ends), length(view_widths(problem))
    least = (1e-6 if problem.rows else 1e-8) * np.minimum(np.where(size, size, view), view) + 1e-14 * size
    return ARRIVED * lengths(ends - start) + least


@np.errstate(all="ignore")
def moves_on(problem: Problem, start: Array, last: Array, ahead: Array) -> Mask:
    """Whether a run that ended at `last` would not have stayed. Weights come last."""
    return lengths(ahead - last) > 2 * radius_of(problem, start, last)


class Goals:
    """The points `(D, K)` that K runs from one start head for. One goal serves any number of places.

    In a minimum that is `flat`, like that of x⁴, the cost arrives long before the weights do.
    """

    def __init__(self, problem: Problem, start: Array, ends: Array, flat: Mask) -> None:
        self._problem, self._start, self._ends = problem, start, ends
        self._per_radius = 1 / radius_of(problem, start, ends.T)
        self._flat = flat & (not problem.rows and not problem.quadratic)
        self._floor = self._ceiling = np.zeros(len(flat))
        if self._flat.any():
            self._floor = problem.cost(ends)
            self._ceiling = self._floor + ARRIVED**2 * (problem.cost(start) - self._floor)

    def only(self, runs: Indices) -> "Goals":
        return Goals(self._problem, self._start, self._ends[:, runs], self._flat[runs])

    def missed_by(self, places: Array) -> Mask:
        """`places` has shape `(D, ..., K)`."""
        ends = self._ends.reshape(len(places), *[1] * (places.ndim - 2), -1)
        offsets = np.subtract(places, ends, order="C")
        offsets *= self._per_radius
        squares = np.einsum("i...,i...->...", offsets, offsets)
        missed = ~(squares <= 1)
        if self._flat.any() and (close := missed & self._flat & (squares <= _FLAT_REACH**2)).any():
            costs = np.zeros(close.shape)
            costs[close] = costs_of(self._problem, places[:, close].T)
            missed &= ~(close & (self._floor <= costs) & (costs <= self._ceiling))
        return missed


def resting_place(run: Run, surface: WithDecay, radius: float) -> Stationary | None:
    """The stationary point at which the run has arrived, if any."""
    problem, w = run.problem, run.path[-1]
    if run.beyond is None:
        ahead = look_ahead(run, LOOK_AHEAD if is_cheap(problem) or run.batches else 1)
        if moves_on(problem, run.path[0], w, ahead).any():
            return None
    if found := stationary_near(surface, w, radius):
        if found.regular:
            return found if _curves_alike(surface, w, found.w) else None
        return _as_marked(surface, found, radius) if found.shape == "minimum" else found
    if problem.rows or problem.quadratic:
        return None
    found = stationary_near(surface, w, _FLAT_REACH * radius)
    if found is None or not found.flat_bottom or (found.w == w).all():
        return None
    found = _as_marked(surface, found, radius)
    return None if _goal(run, found).missed_by(w[:, None])[0] else found


def steps_to(run: Run, found: Stationary) -> int:
    """The step from which the run stayed there."""
    goal = _goal(run, found)
    for last in range(run.steps, 0, -_PIECE):
        first = max(last - _PIECE, 0)
        if (missed := goal.missed_by(run.path[first:last].T)).any():
            return last - int(missed[::-1].argmax())
    return 0


def _goal(run: Run, found: Stationary) -> Goals:
    return Goals(run.problem, run.path[0], found.w[:, None], np.array([found.flat_bottom]))


def _as_marked(surface: WithDecay, found: Stationary, radius: float) -> Stationary:
    """A sharp or flat bottom is only known to be near, but the problem may have its very place."""
    if surface.problem.rows or surface.decay:
        return found
    marks = surface.problem.minima
    near = marks[lengths(marks - found.w) <= radius]
    return replace(found, w=near[0]) if len(near) else found


def _curves_alike(surface: WithDecay, w: Array, end: Array) -> bool:
    """From a far start, a thousandth of the way can still be high on the wall of a small well."""
    if surface.problem.rows:
        return True
    here, there = surface.hessian(w), surface.hessian(end)
    return bool(abs(here - there).max() <= abs(there).max())
