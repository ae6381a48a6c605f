"""Where a formula's own shifts put it: cosh(x − 300) is about 300, though no search from 0 can tell."""

import numpy as np

from gdsim.arrays import Array
from gdsim.problems.formula.definition import Formula
from gdsim.problems.formula.graph import Node, degrees, in_order
from gdsim.problems.formula.kernels import kernel

_MOST = 6
_ARITHMETIC = ("+", "-", "*", "/", "negative", "whole-power")


@np.errstate(all="ignore")
def origins_of(formula: Formula) -> Array:
    """Points `(D, n)` at which the linear parts of each function, and then of the whole, are nearest zero."""
    degree, size = degrees(formula.graph, formula.names), len(formula.names)

    def linear_parts(root: Node) -> list[Node]:
        bent = [item for item in in_order([root]) if degree[item] > 1 and item.op not in ("+", "-")]
        return list(dict.fromkeys(arg for item in bent for arg in item.args if degree[arg] == 1))

    parts = linear_parts(formula.graph)
    if not any(item.op in ("+", "-") for item in in_order(parts)):
        return np.empty((size, 0))
    compiled = kernel(parts, (*formula.names, *formula.constants))

    def values(w: Array) -> Array:
        return np.array(compiled(*w, *map(np.float64, formula.constants.values())))

    def zero(rows: list[int], w: Array) -> Array:
        for _ in range(2):  # the second pass mends what a large shift rounded away in the first
            here = values(w)[rows]
            slopes = np.transpose([values(w + step)[rows] - here for step in np.eye(size)])
            if not np.isfinite(slopes).all():
                break
            w = w - np.linalg.lstsq(slopes, here, rcond=1e-9)[0]
        return w

    whole = zero(list(range(len(parts))), np.zeros(size))
    calls = [item for item in in_order([formula.graph]) if degree[item] > 1 and item.op not in _ARITHMETIC]
    groups = dict.fromkeys(tuple(map(parts.index, linear_parts(call))) for call in calls[:_MOST])
    points = np.array([*(zero(list(rows), whole) for rows in groups if rows), whole])
    return points[np.isfinite(points).all(axis=1)].T
