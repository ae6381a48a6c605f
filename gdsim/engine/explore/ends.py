"""The points at which runs come to rest."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from gdsim.arrays import Array, Indices
from gdsim.engine.curvature import curvature_at
from gdsim.engine.nearby import WithDecay
from gdsim.engine.sampling import length, view_widths
from gdsim.engine.shapes import Shape
from gdsim.engine.stationary import stationary_near
from gdsim.problems.base import Problem

_MOST_ENDS = 400
_MOST_MISSES = 4


@dataclass(frozen=True, eq=False)
class End:
    shape: Shape
    w: Array


def nearest(ends: Sequence[End], points: Array, widths: Array, reach: float) -> Indices:
    """For points `(D, K)`, the index of the nearest end within `reach` widths, or −1."""
    found, least = np.full(points.shape[1], -1), np.full(points.shape[1], reach**2)
    with np.errstate(all="ignore"):
        scaled = points * (1 / widths)[:, None]
        for index, end in enumerate(ends):
            offsets = scaled - (end.w / widths)[:, None]
            squares = np.einsum("ij,ij->j", offsets, offsets)
            found[squares < least] = index
            np.fmin(least, squares, out=least)
    return found


class Ends:
    """The problem's known minima, and whatever else runs turn out to rest at.

    What is found depends on what was known, so each tile needs its own or the threads' timing would show.
    """

    def __init__(self, problem: Problem, decay: float) -> None:
        self._surface = WithDecay(problem, decay)
        self._widths = view_widths(problem)
        self._sharpness: dict[End, float] = {}
        # Weight decay moves the minima.
        self.found = [] if decay else [End("minimum", w) for w in problem.minima]

    def fork(self) -> "Ends":
        fork = copy(self)
        fork.found = self.found[:]
        return fork

    def absorb(self, found: Sequence[End]) -> list[int]:
        """The index here of each of these, which is added if it is new."""
        known = {end: index for index, end in enumerate(self.found)}
        return [known[end] if end in known else self._index(end) for end in found]

    def near(self, points: Array, reach: float) -> Indices:
        return nearest(self.found, points, self._widths, reach)

    def sharpness(self) -> Array:
        """The largest curvature at each end, and one more entry. It is NaN for all that is no minimum."""
        for end in self.found:
            if end not in self._sharpness:
                curvature = curvature_at(self._surface, end.w) if end.shape == "minimum" else None
                self._sharpness[end] = curvature.eigenvalues[-1] if curvature else np.nan
        return np.array([*(self._sharpness[end] for end in self.found), np.nan])

    def is_flat_bottom(self, index: int) -> bool:
        """Whether that end is a minimum without curvature."""
        found = stationary_near(self._surface, self.found[index].w.copy(), 1e-6 * length(self._widths))
        return found is not None and found.flat_bottom

    def discover(self, points: Array, reach: float) -> Iterator[None]:
        """Add the isolated points with no slope that lie within `reach` widths of these."""
        misses = 0
        while points.size and misses < _MOST_MISSES and len(self.found) < _MOST_ENDS:
            tried = [End("flat", points[:, points.shape[1] // 2])]
            found = stationary_near(self._surface, tried[0].w.copy(), reach * length(self._widths))
            count = len(self.found)
            if found is None or not found.regular or self._index(End(found.shape, found.w)) < count:
                misses += 1
            if found is not None:
                tried.append(End(found.shape, found.w))
            points = points[:, nearest(tried, points, self._widths, reach) < 0]
            yield

    def _index(self, end: End) -> int:
        others = np.array([other.w for other in self.found]).reshape(-1, len(end.w))
        same = np.flatnonzero((abs(others - end.w) <= 1e-5 * self._widths).all(axis=1))
        if not len(same):
            self.found.append(end)
        return int(same[0]) if len(same) else len(self.found) - 1
