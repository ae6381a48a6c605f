"""A problem's values at many points, in pieces that keep the temporaries small."""

from collections.abc import Callable

import numpy as np

from gdsim.arrays import Array
from gdsim.problems.base import Problem

_PIECE = 2**17
_CHEAP_WORK = 4096


def is_cheap(problem: Problem) -> bool:
    """Whether the cost over all rows can be had at every step without slowing a run much."""
    return not problem.rows or problem.work <= _CHEAP_WORK


def costs_of(problem: Problem, points: Array) -> Array:
    """`points` has shape `(n, D)`, like a path."""
    return _in_pieces(problem.cost, problem, points) if len(points) else np.empty(0)


def gradients_of(problem: Problem, points: Array) -> Array:
    """Shape `(n, D)`."""
    return _in_pieces(problem.gradient, problem, points).T


def lengths(vectors: Array, axis: int = -1) -> Array:
    """Safe from overflow and underflow."""
    with np.errstate(all="ignore"):
        return np.hypot.reduce(vectors, axis=axis, initial=0)


def length(vector: Array) -> float:
    return float(lengths(vector))


def view_widths(problem: Problem) -> Array:
    return np.ptp(np.array(problem.demo.view, dtype=float), axis=1)


def _in_pieces(function: Callable[[Array], Array], problem: Problem, points: Array) -> Array:
    size = max(1, _PIECE // problem.work)
    with np.errstate(all="ignore"):
        pieces = [function(points[i : i + size].T.copy()) for i in range(0, len(points), size)]
    return np.concatenate(pieces, axis=-1)
