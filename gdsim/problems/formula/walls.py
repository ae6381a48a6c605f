"""Tells the gentle ground around minima from a pole or an exponential wall beside them."""

import numpy as np

from gdsim.arrays import Array, Indices, Mask
from gdsim.problems.base import Problem

# Slopes, in multiples of what the nearest minimum's curvature gives at that distance.
_GENTLE, _SHEER = 8, 300


class Wells:
    """`points` are minima, shape `(D, n)`."""

    def __init__(self, problem: Problem, points: Array) -> None:
        self._problem, self.points = problem, points

    def is_sheer(self, w: Array) -> bool:
        """Whether an α small enough for this start would hardly move near the minimum.

        That is no fault of the start where the minimum has no curvature to speak of, as in x⁴.
        """
        nearest = self.points[:, self._nearest(w[:, None])]
        close = nearest + 1e-2 * (w[:, None] - nearest)
        return bool(self._steepness(w[:, None])[0] > _SHEER and self._steepness(close)[0] < 2)

    def hold(self, w: Array) -> Mask:
        """Which of the points `(D, K)` lie on gentle ground, with no wall between them and a minimum."""
        nearest = self._nearest(w)
        between = self.points[:, nearest, None] + (w - self.points[:, nearest])[..., None] * np.linspace(
            0.1, 1, 10
        )
        return np.asarray(
            (self._steepness(between.reshape(len(w), -1)).reshape(-1, 10) <= _GENTLE).all(axis=1)
        )

    def keep_one_side(self) -> bool:
        """Forget the minima that a pole parts from the lowest, and tell whether there were any.

        Of mirror images the positive one is kept, as it may well be a distance.
        """
        costs = self._problem.cost(self.points)
        lowest = costs <= costs.min() + 1e-9 * abs(costs.min())
        first = self.points[:, [np.where(lowest, self.points.sum(axis=0), -np.inf).argmax()]]
        shares = np.linspace(0, 1, 2048)
        heights = (
            self._problem.cost(first[..., None] + (self.points - first)[..., None] * shares) - costs.min()
        )
        # A hill has one height however closely it is looked at.
        joined = heights.max(axis=1) <= 2 * heights[:, 15::32].max(axis=1)
        self.points = self.points[:, joined | (self.points == first).all(axis=0)]
        return self.points.shape[1] < len(costs)

    def _nearest(self, w: Array) -> Indices:
        return np.abs(w[:, :, None] - self.points[:, None]).max(axis=0).argmin(axis=1)

    def _steepness(self, w: Array) -> Array:
        nearest = self._nearest(w)
        curvature = np.abs(self._problem.hessian(self.points)).max(axis=(0, 1))[nearest]
        distance = np.abs(w - self.points[:, nearest]).max(axis=0)
        return np.abs(self._problem.gradient(w)).max(axis=0) / (curvature * distance)
