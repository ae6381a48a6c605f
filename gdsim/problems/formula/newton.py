"""Many safeguarded Newton iterations at once. Their time goes on calls to NumPy, so those are kept few."""

import numpy as np

from gdsim.arrays import Array, Mask
from gdsim.problems.base import Objective

ITERATIONS = 60
SINGULAR = 1e-12  # of the largest curvature

_SETTLED = 1e-9  # of a point's scale


def along_axes(expansion: Array, size: int) -> tuple[Array, Array, Array]:
    """The slopes along the Hessian's axes and the curvatures, both (D, K), and the axes (weight, axis, K)."""
    gradient, hessian = expansion[1 : 1 + size], expansion[1 + size :]
    hessian = np.where(np.isfinite(hessian), hessian, 0)
    if size == 1:
        return gradient, hessian, np.ones((1, *hessian.shape))
    if size == 2:
        # One Jacobi rotation, which is several times quicker than eigh on so small a matrix.
        a, b, _, c = hessian
        half = (a - c) / 2
        tangent = b / (half + np.copysign(np.hypot(half, b) + 5e-324, half))
        cosine = 1 / np.hypot(1, tangent)
        sine, shift = tangent * cosine, tangent * b
        curvatures, axes = np.array([a + shift, c - shift]), np.array([[cosine, -sine], [sine, cosine]])
    else:
        values, vectors = np.linalg.eigh(hessian.T.reshape(-1, size, size))
        curvatures, axes = values.T, vectors.transpose(1, 2, 0)
    return np.einsum("ijk,ik->jk", axes, gradient), curvatures, axes


def iterate(
    objective: Objective, starts: Array, scale: Array, downhill: Mask, patience: int, wanted: int
) -> tuple[Array, Mask]:
    """Where the starts end, and which settled. Those not bound downhill also find saddles and maxima.

    After `patience` iterations it ends as soon as only stragglers are left, and none of the first `wanted`.
    """
    count, largest = len(scale), np.maximum.reduce
    ends, settled, here = starts.copy(), np.zeros(count, bool), objective.expansion(starts)
    live = np.flatnonzero(np.isfinite(here[0]))
    w, here, scale, roaming = starts[:, live], here[:, live], scale[live], ~downhill[live]
    reach = scale
    for iteration in range(ITERATIONS):
        if not live.size or (iteration >= patience and 3 * live.size <= count and live[0] >= wanted):
            break
        slopes, curvatures, axes = along_axes(here, len(w))
        sizes, steepness = np.abs(curvatures), np.abs(slopes)
        sizes += 1e-3 * SINGULAR * largest(sizes) + 1e-300
        distance = largest(steepness / sizes)
        along = slopes / np.maximum(sizes, steepness / reach)
        np.negative(along, out=along, where=roaming & (curvatures < 0))
        trial = w - np.einsum("ijk,jk->ik", axes, along)
        there = objective.expansion(trial)
        size = scale + 1e-3 * largest(np.abs(w))
        # Very near a minimum, rounding hides the fall in cost.
        taken = np.isfinite(there[0]) & ((there[0] < here[0]) | roaming | (distance < 1e-5 * size))
        w, here = np.where(taken, trial, w), np.where(taken, there, here)
        reach = largest(np.abs(along)) * np.where(taken, 2.5, 0.25)
        arrived = distance <= _SETTLED * size
        (going,) = (~arrived & (reach > 1e-3 * _SETTLED * size)).nonzero()
        if len(going) < len(live):
            ends[:, live], settled[live] = w, arrived
            w, here = w.take(going, axis=1), here.take(going, axis=1)
            live, scale, roaming, reach = live[going], scale[going], roaming[going], reach[going]
    ends[:, live] = w
    return ends, settled
