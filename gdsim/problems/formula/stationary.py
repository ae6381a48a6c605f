"""A formula's stationary points, and which of them are minima."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from gdsim.arrays import Array, Interval, Mask, read_only
from gdsim.problems.base import Objective
from gdsim.problems.formula.newton import ITERATIONS, SINGULAR, along_axes, iterate
from gdsim.problems.kinks import leads_down

MAX_MINIMA = 150

_MAX_KINKS = 12
_DISTINCT = 1e-4  # of a point's scale


@dataclass(frozen=True)
class Stationary:
    points: Array  # (D, n), lowest first
    is_minimum: Mask  # (n,): a strict and isolated one

    def only(self, kept: Mask) -> "Stationary":
        return Stationary(self.points[:, kept], self.is_minimum[kept])


@cache
def scattered(dimensions: int, count: int) -> Array:
    """Points spread over the cube -1..1, the same every time."""
    return read_only(np.random.default_rng(0).uniform(-1, 1, (dimensions, count)))


@cache
def directions(dimensions: int) -> Array:
    """Unit vectors: both ways along each axis, and some in between."""
    half = np.hstack([np.eye(dimensions), scattered(dimensions, 6)])
    half /= np.linalg.norm(half, axis=0)
    return read_only(np.hstack([half, -half]))


def _snap(objective: Objective, w: Array, scale: Array) -> tuple[Array, Mask]:
    """Move to a round point close by whose gradient is exactly zero. Newton only creeps up on a kink."""
    decimals = np.floor(-np.log10(scale))[:, None] + np.arange(1, 8)
    powers = 10**decimals
    rounded = np.round(w[:, :, None] * powers) / powers + 0.0
    close = np.abs(rounded - w[:, :, None]).max(axis=0) < 1e-2 * scale[:, None]
    exact = close & ~objective.gradient(rounded).any(axis=0)
    exact[exact] = np.isfinite(objective.cost(rounded[:, exact]))
    found = exact.any(axis=1)
    return np.where(found, rounded[:, np.arange(len(scale)), exact.argmax(axis=1)], w), found


def _distinct(w: Array, scale: Array) -> Mask:
    apart = np.abs(np.subtract(w[:, :, None], w[:, None, :], order="C")).max(axis=0)
    return ~np.tril(apart <= _DISTINCT * np.minimum.outer(scale, scale), -1).any(axis=1)


@np.errstate(all="ignore")
def find_stationary(
    objective: Objective, starts: Array, scale: Array, downhill: Mask, patience: int, wanted: int = 0
) -> Stationary:
    """`scale` is, for each start, a distance over which the cost is expected to change its shape.

    `patience` and `wanted` are as for `iterate`.
    """
    ends, settled = iterate(objective, starts, scale, downhill, patience, wanted)
    ends, exact = _snap(objective, ends, scale)
    found = np.flatnonzero(settled | exact)
    found = found[np.argsort(~exact[found], kind="stable")]
    found = found[_distinct(ends[:, found], scale[found])]
    w, scale = ends[:, found], scale[found]
    return _classify(objective, np.where(np.abs(w) < 1e-15 * scale, 0.0, w), 1e-2 * scale)


def _classify(objective: Objective, w: Array, radius: Array) -> Stationary:
    """Judge each candidate by its curvature and by the cost on a ring around it."""
    size, expansion = len(w), objective.expansion(w)
    costs, (slopes, curvatures, axes) = expansion[0], along_axes(expansion, size)
    # Far from the origin a point is a rounding error off a valley's floor, and that alone gives it curvature.
    rounding = SINGULAR + 1e-16 * np.abs(w).max(axis=0) / radius
    regular = np.abs(curvatures).min(axis=0) > rounding * np.abs(curvatures).max(axis=0)
    ring = np.einsum("ijk,jn->ikn", axes, directions(size)) * radius[:, None]
    rise = objective.cost(w[:, :, None] + ring) - costs[:, None]
    # Unlike the rise, this is not lost to rounding when the cost has a large constant part.
    outward = (objective.gradient(w[:, :, None] + ring) * ring).sum(axis=0)
    change = np.fmax(np.abs(rise), np.abs(outward))
    least, most = np.fmin.reduce(change, axis=1), np.fmax.reduce(change, axis=1)

    # Curvature alone would be fooled by a ridge such as x² - |x|.
    close_rise = objective.cost(w[:, :, None] + 1e-3 * ring) - costs[:, None]
    ridge = (close_rise < -1e-13 * np.abs(costs)[:, None] - 1e-6 * most[:, None]).any(axis=1)
    # Beside an inflection such as x³ it is positive too, but changes sign a hair's breadth away.
    beside = objective.hessian(w[:, :, None] + 1e-4 * ring)
    convex = (np.einsum("ikn,ijkn,jkn->kn", ring, beside, ring) > 0).all(axis=1) & (curvatures > 0).all(
        axis=0
    )
    is_minimum = ~ridge & (((rise >= 0) & (outward > 0)).all(axis=1) | (regular & convex))
    # The floor of a curved valley passes for a minimum too, but as many points of one height.
    level = np.abs(costs[:, None] - costs[is_minimum & ~regular]) <= 1e-3 * most[:, None]
    is_minimum &= regular | (len(w) == 1) | (level.sum(axis=1) <= 4)

    # Newton's steps also shrink near a pole, and far out on a plateau, where the gradient underflows.
    pole = np.abs(slopes).max(axis=0) * radius > 1e-2 * most
    plateau = ~regular & ((most < 1e-100) | (~is_minimum & (least < 1e-12 * most)))
    real = np.flatnonzero(np.isfinite(costs) & (most > 0) & ~pole & ~plateau)
    order = real[np.argsort(costs[real], kind="stable")]
    return Stationary(w[:, order], is_minimum[order])


def _dips(objective: Objective, view: tuple[Interval, ...]) -> Array:
    """The lowest of the points of a grid that are no higher than their neighbours."""
    size = 1001 if len(view) == 1 else 81
    grid = np.array(np.meshgrid(*(np.linspace(low, high, size) for low, high in view)))
    costs = objective.cost(grid)
    padded = np.pad(np.where(np.isnan(costs), np.inf, costs), 1, constant_values=np.inf)
    dip = np.isfinite(costs)
    for shift in np.ndindex(*(3,) * len(view)):
        dip &= costs <= padded[tuple(slice(at, at + size) for at in shift)]
    return grid[:, dip][:, np.argsort(costs[dip], kind="stable")[: 2 * MAX_MINIMA]]


def _kinks(objective: Objective, dips: Array, spacing: float) -> Array:
    """The sharp minima beside these points, on which Newton's method cannot settle. It zooms in on each."""
    offsets = np.array(np.meshgrid(*[np.linspace(-1, 1, 13)] * len(dips))).reshape(len(dips), 1, -1)
    w, each = dips, np.arange(dips.shape[1])
    for reach in 2 * spacing * 3.0 ** -np.arange(34):
        grid = w[:, :, None] + reach * offsets
        costs = objective.cost(grid)
        w = grid[:, each, np.where(np.isnan(costs), np.inf, costs).argmin(axis=1)]
    ring = 1e-3 * spacing * directions(len(w))[:, None, :]
    near, far = ((objective.gradient(w[:, :, None] + k * ring) * ring).sum(axis=0) for k in (1, 4))
    # Towards a pole the slope grows at least as fast as the distance shrinks.
    w = w[:, ((near > 0) & (near < 3.5 * far)).all(axis=1)]
    w = w[:, _distinct(w, np.full(w.shape[1], 100 * spacing))]
    if len(w) > 1:  # the floor of a trough passes too, but as many points of one height
        costs = objective.cost(w)
        w = w[:, (np.abs(costs[:, None] - costs) <= 1e-6 * np.fmax.reduce(near, axis=None)).sum(axis=1) <= 4]
    return w[:, [not leads_down(objective.gradient, point, 1e-3 * spacing) for point in w.T]]


@np.errstate(all="ignore")
def minima_in(objective: Objective, view: tuple[Interval, ...], kinked: bool) -> Array:
    """The isolated local minima within the view, lowest first, shape `(n, D)`."""
    low, high = np.array(view).T[:, :, None]
    dips = _dips(objective, view) if len(view) <= 2 else np.empty((len(view), 0))
    starts = np.hstack([dips, low + (high - low) * (scattered(len(view), 24) + 1) / 2])
    scale = np.full(starts.shape[1], (high - low).max() / 50)
    # Where a grid has shown a few clear dips, the scattered starts are only a second look.
    patience, wanted = (8, dips.shape[1]) if 0 < dips.shape[1] <= 6 else (ITERATIONS, 0)
    found = find_stationary(objective, starts, scale, np.ones(len(scale), bool), patience, wanted)
    points = found.points[:, found.is_minimum]
    if kinked:
        gaps = np.abs(dips[:, :, None] - points[:, None, :]).max(axis=0).min(axis=1, initial=np.inf)
        if (missed := dips[:, gaps > scale[0]][:, :_MAX_KINKS]).size:
            points = np.hstack([points, _kinks(objective, missed, scale[0])])
            points = points[:, _distinct(points, np.full(points.shape[1], scale[0]))]
            points = points[:, np.argsort(objective.cost(points), kind="stable")]
    return points[:, ((low <= points) & (points <= high)).all(axis=0)].T[:MAX_MINIMA]


@np.errstate(all="ignore")
def quadratic_centre(objective: Objective, dimensions: int) -> tuple[Array, Array] | None:
    """The stationary point of a quadratic that is nearest the origin, and the curvatures, if it has one."""
    w = np.zeros(dimensions)
    hessian, slope = objective.hessian(w), objective.gradient(w)
    if not (np.isfinite(hessian).all() and np.isfinite(slope).all()):
        return None
    # With a unit diagonal, x² + 1e-20y² is not mistaken for singular.
    unit = np.sqrt(np.abs(hessian.diagonal()))
    unit[unit == 0] = 1
    balanced = hessian / unit / unit[:, None]
    if not np.isfinite(balanced).all():
        return None
    inverse = np.linalg.pinv(balanced, rcond=1e-14) / unit / unit[:, None]
    for _ in range(3):
        w = w - inverse @ objective.gradient(w)
    if not (np.abs(objective.gradient(w)) <= 1e-12 * (np.abs(hessian) @ np.abs(w) + np.abs(slope))).all():
        return None
    curvatures = np.linalg.eigvalsh(balanced)
    return np.where(np.abs(w) < 1e-30 * np.abs(w).max(), 0.0, w), np.where(
        np.abs(curvatures) < 1e-14, 0, curvatures
    )
