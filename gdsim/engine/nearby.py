"""The surface close to a point: its second-order model, and how much of its slope is rounding."""

from functools import cache

import numpy as np

from gdsim.arrays import Array, Mask, read_only
from gdsim.engine.sampling import gradients_of, is_cheap, length, lengths
from gdsim.problems.base import Objective, Problem

MOST_AXES = 12  # with more weights, only the least curved axes are probed

_NULL = 1e-13  # a curvature below this share of the largest is rounding


class WithDecay(Objective):
    """What a run really minimises: the cost, plus the λ‖w‖²/2 of any weight decay in its gradient."""

    def __init__(self, problem: Problem, decay: float) -> None:
        self.problem, self.decay = problem, decay
        self.is_small = is_cheap(problem) and len(problem.weights) <= MOST_AXES

    def cost(self, w: Array) -> Array:
        return self.problem.cost(w) + self.decay / 2 * (w * w).sum(axis=0)

    def gradient(self, w: Array) -> Array:
        return self.problem.gradient(w) + self.decay * w

    def hessian(self, w: Array) -> Array:
        return self.problem.hessian(w) + self.decay * np.eye(len(w))

    def gradients(self, points: Array) -> Array:
        """Here weights come last, as in a path."""
        slopes = gradients_of(self.problem, points.reshape(-1, points.shape[-1]))
        return slopes.reshape(points.shape) + self.decay * points

    def jiggled(self, points: Array, grain: Array | float) -> Array:
        """The gradients at a few places within `grain` of each point, along a new first axis.

        A slope that differs among them by as much as its own size cannot be told from none.
        """
        ways = unit_vectors(points.shape[-1], 6 if self.is_small else 1)
        ways = ways * np.linspace(1, 0.5, len(ways))[:, None]  # with one weight, they differ only in length
        return self.gradients(points + grain * ways.reshape(len(ways), *[1] * (points.ndim - 1), -1))


class Quadratic:
    """The surface to second order at a point.

    If `balanced`, it is in units that give each weight the same curvature, so that a weak one is not
    lost beside a strong one. Otherwise its axes are at right angles.
    """

    def __init__(self, hessian: Array, balanced: bool = True) -> None:
        self.hessian = hessian = np.where(np.isfinite(hessian), hessian, 0)
        units = np.sqrt(abs(np.diag(hessian))) if balanced else np.ones(len(hessian))
        units[units == 0] = units.max() or 1
        scaled = hessian / units / units[:, None]
        values, vectors = np.linalg.eigh(np.where(np.isfinite(scaled), scaled, 0))
        self.curved = abs(values) > _NULL * abs(values).max()
        axes = vectors.T / units
        sizes = lengths(axes)
        self.axes = axes / sizes[:, None]
        self.curvatures = values / sizes / sizes

    def newton(self, g: Array, along: Mask) -> Array:
        """Newton's step along some of the axes. Weights come last."""
        return -(g @ self.axes[along].T / self.curvatures[along]) @ self.axes[along]


def grain_at(w: Array, radius: float) -> float:
    """How exactly a stationary point is placed, when it is sought within `radius`."""
    return max(1e-7 * radius, 1e-15 * length(w))


@cache
def unit_vectors(size: int, pairs: int) -> Array:
    """Opposite pairs, the same every time, shape `(2 × pairs, size)`."""
    half = np.random.default_rng(0).normal(size=(pairs, size))
    half /= lengths(half)[:, None]
    return read_only(np.vstack([half, -half]))
