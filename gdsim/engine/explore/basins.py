"""Where each start in the view ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices, Interval, read_only
from gdsim.engine.explore import fates
from gdsim.engine.explore.ends import End, Ends, nearest
from gdsim.engine.explore.fates import Fates, follow
from gdsim.engine.explore.plan import Plan
from gdsim.engine.explore.tiles import Task, pieces, together
from gdsim.engine.plane import Plane
from gdsim.engine.sampling import view_widths
from gdsim.optimizers.second_order import Newton
from gdsim.problems.base import Problem
from gdsim.scene.run import RunSpec

_WAVE = 4  # tiles that go side by side, and then pool the ends that they have found
_landmarks: WeakKeyDictionary[Problem, list[End]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Basins:
    """Grids are indexed `[row, column]`, with rows rising along the second axis. One weight gives one row."""

    UNSETTLED: ClassVar[int] = fates.UNSETTLED
    DIVERGED: ClassVar[int] = fates.DIVERGED
    UNDEFINED: ClassVar[int] = fates.UNDEFINED
    RESTING: ClassVar[int] = fates.RESTING
    HALTED: ClassVar[int] = fates.HALTED
    NO_MINIMUM: ClassVar[int] = -6

    plane: Plane
    range: tuple[Interval, ...]
    limit: int  # of steps
    ends: tuple[End, ...]  # the minima, then the saddles and maxima
    colours: tuple[int, ...]  # a number for each end, the same in every map of the problem
    codes: NDArray[np.int16]  # the index in `ends`, or one of the negative constants
    steps: NDArray[np.int32]
    near: NDArray[np.int16]  # for an unsettled start, the end that it has come close to; else −1

    @cached_property
    def minima(self) -> Array:
        """Those that some start reaches or nears, shape `(n, D)`."""
        found = [end.w for end in self.ends if end.shape == "minimum"]
        return read_only(np.array(found).reshape(-1, len(self.plane.origin)))

    @cached_property
    def labels(self) -> NDArray[np.int32]:
        """The index in `minima` of where each start settles; negative if it settles at no minimum."""
        return read_only(np.where(self.codes < len(self.minima), self.codes, np.int32(self.NO_MINIMUM)))

    @cached_property
    def starts(self) -> Array:
        """The middle of each cell: the shape of `labels`, and then the weights."""
        points = grid_starts(self.plane, self.range, len(self.codes), np.arange(self.codes.size))
        return read_only(points.T.reshape(*self.codes.shape, -1))

    @cached_property
    def shares(self) -> dict[int, float]:
        """Of the starts, for each code that occurs."""
        counts = np.bincount(self.codes.ravel() - fates.HALTED)
        return {int(at) + fates.HALTED: counts[at] / self.codes.size for at in np.flatnonzero(counts)}


def grid_starts(plane: Plane, view: tuple[Interval, ...], size: int, cells: Indices) -> Array:
    """The weights `(D, K)` at the middles of these cells, which are counted row by row."""
    rows = cells // size
    middles = [low + (np.arange(size) + 0.5) / size * (high - low) for low, high in view]
    return plane.lift(
        np.array([axis[at] for axis, at in zip(middles, (cells - rows * size, rows), strict=False)])
    )


def map_basins(plan: Plan, plane: Plane, view: tuple[Interval, ...], size: int) -> Task[Basins]:
    ends = Ends(plan.problem, plan.spec.optimizer.penalty())
    found = yield from _follow_grid(plan, ends, plane, view, size)
    # Ends are sorted, and those that no start reached are left out.
    reached = np.zeros(len(ends.found) - fates.HALTED, bool)
    codes = found.codes.astype(np.intp)
    close = found.near >= 0
    reached[codes] = reached[found.near[close]] = True
    used = np.flatnonzero(reached[: len(ends.found)]).tolist()
    colours = dict(zip(used, (yield from _colours(plan.problem, [ends.found[i] for i in used])), strict=True))
    used.sort(key=lambda i: (ends.found[i].shape != "minimum", colours[i], *ends.found[i].w))
    renamed = np.arange(-len(reached), 0, dtype=np.int16)
    renamed[used] = np.arange(len(used))
    found.near[close] = renamed[found.near[close]]
    labels, steps, near = (
        read_only(grid.reshape((size,) * len(view))) for grid in (renamed[codes], found.steps, found.near)
    )
    kept = tuple(ends.found[i] for i in used)
    return Basins(plane, view, plan.steps, kept, tuple(colours[i] for i in used), labels, steps, near)


def _follow_grid(plan: Plan, ends: Ends, plane: Plane, view: tuple[Interval, ...], size: int) -> Task[Fates]:
    found = Fates.blank(size ** len(view))

    def job(cells: slice, own: Ends) -> Iterator[None]:
        starts = grid_starts(plane, view, size, np.arange(cells.start, cells.stop))
        yield from follow(plan, own, starts, {}, found.part(cells))

    tiles = pieces(len(found.codes), plan.tile)
    for first in range(0, len(tiles), _WAVE):
        wave = [(cells, ends.fork()) for cells in tiles[first : first + _WAVE]]
        for done in together([job(*each) for each in wave]):
            yield (first + done * len(wave)) / len(tiles)
        for cells, own in wave:
            if (indices := ends.absorb(own.found)) != list(range(len(indices))):
                renamed = np.array([*indices, *range(fates.HALTED, 0)], np.int16)
                for codes in (found.codes, found.near):
                    codes[cells] = renamed[codes[cells]]
    return found


def _colours(problem: Problem, ends: list[End]) -> Task[list[int]]:
    """An end's place among the problem's landmarks, or failing that a number made from where it is."""
    widths, marks = view_widths(problem), [End("minimum", w) for w in problem.minima]
    points = np.array([end.w for end in ends]).reshape(-1, len(widths)).T
    if len(widths) <= 2 and not problem.rows and (nearest(marks, points, widths, 1e-4) < 0).any():
        marks = yield from _all_landmarks(problem)
    colours = np.round(points.T / widths * 97 + 0.31) @ (3.0 + 4 * np.arange(len(widths))) % 997 + len(marks)
    for shape in {end.shape for end in ends}:
        alike = np.array([index for index, mark in enumerate(marks) if mark.shape == shape] + [-1])
        found = alike[nearest([marks[index] for index in alike[:-1]], points, widths, 0.1)]
        colours = np.where((found >= 0) & [end.shape == shape for end in ends], found, colours)
    return [int(colour) for colour in colours]


def _all_landmarks(problem: Problem) -> Task[list[End]]:
    """The known minima, then the other points with no slope that Newton's method finds from the view."""
    if problem not in _landmarks:
        ends, size = Ends(problem, 0), len(problem.weights)
        plane = Plane(np.zeros(size), np.eye(size), problem.weights, tuple(range(size)))
        plan = Plan(problem, RunSpec(optimizer=Newton()), 0, 1.0, 24)
        yield from _follow_grid(plan, ends, plane, problem.demo.view, 16 if size == 2 else 64)
        _landmarks[problem] = ends.found
    return _landmarks[problem]
