"""A view and a start for a formula that nobody has seen before.

Both are rounded coarsely, so that they mostly hold still while a constant is dragged.
"""

import math
from collections.abc import Callable

import numpy as np

from gdsim.arrays import Array, Interval
from gdsim.problems.base import Demo, Problem
from gdsim.problems.formula.starts import choose_start
from gdsim.problems.formula.stationary import (
    Stationary,
    directions,
    find_stationary,
    quadratic_centre,
    scattered,
)
from gdsim.problems.formula.walls import Wells
from gdsim.text import rounded

_PLAIN_RADIUS = 5.0  # for a cost with no length of its own, such as a quadratic
_FARTHEST = 1e100
_SCALES = np.array([0.01, 0.3, 1, 2, 3, 5, 10, 100, 1e4])


@np.errstate(all="ignore")
def choose_demo(problem: Problem, origins: Callable[[], Array]) -> Demo:
    """`origins` gives other points than zero to look around, shape `(D, n)`."""
    found, origin = _landmarks(problem, origins)
    centre, radius = _frame(problem, found.points, origin)
    centre, radius = _round_frame(*_trimmed(problem, centre, radius))
    start = choose_start(problem, centre, radius)
    if not problem.quadratic and found.is_minimum.any():
        wells = Wells(problem, found.points[:, found.is_minimum])
        if wells.is_sheer(np.array(start)):
            if wells.keep_one_side():
                centre, radius = _beside_pole(wells, *_frame(problem, wells.points, origin))
            elif wells.points.shape[1] == 1:
                centre, radius = _between_walls(wells, radius)
            start = choose_start(problem, centre, radius, wells.hold)
    return Demo(start, tuple(_interval(float(middle), radius) for middle in centre))


def _landmarks(problem: Problem, origins: Callable[[], Array]) -> tuple[Stationary, Array]:
    """The points that the view should hold, and the origin around which they were found."""
    dimensions = len(problem.weights)
    origin = np.zeros(dimensions)
    if problem.quadratic:
        centre = quadratic_centre(problem, dimensions)
        points = centre[0][:, None] if centre else np.empty((dimensions, 0))
        return _in_reach(Stationary(points, np.zeros(points.shape[1], bool))), origin
    scale = np.repeat(_SCALES, 16 if dimensions <= 3 else 4)
    starts = scattered(dimensions, len(scale)) * scale
    found = _search(problem, starts, np.minimum(scale, 3))
    if not found.is_minimum.any() and _PLAIN_RADIUS < np.abs(others := origins()).max(initial=0) < _FARTHEST:
        shifts = others[:, np.arange(len(scale)) // 2 % others.shape[1]]
        again = _search(problem, shifts + starts, np.minimum(scale, 3))
        if again.points.size or not found.points.size:
            found, origin = again, others[:, 0]
    if found.is_minimum.sum() > 8 or (~found.is_minimum).sum() > 16:
        found = _one_deep_well(problem, found) or _part_of_pattern(problem, found, origin)
    return _in_reach(found), origin


def _in_reach(found: Stationary) -> Stationary:
    return found.only(np.abs(found.points).max(axis=0) < _FARTHEST)


def _one_deep_well(problem: Problem, found: Stationary) -> Stationary | None:
    """If all else is mere ripples beside it, as in Easom's function."""
    costs = problem.cost(found.points)
    deep = found.is_minimum[0] and costs[1] - costs[0] > 20 * np.ptp(costs[1:])
    return found.only(np.arange(len(costs)) == 0) if deep else None


def _search(problem: Problem, starts: Array, scale: Array) -> Stationary:
    return find_stationary(problem, starts, scale, downhill=np.arange(len(scale)) % 2 == 0, patience=22)


def _part_of_pattern(problem: Problem, found: Stationary, origin: Array) -> Stationary:
    """Of an endless pattern, or of a valley's floor, the part nearest the origin."""
    anchors = found.points[:, found.is_minimum] if found.is_minimum.any() else found.points
    anchor = anchors[:, [np.abs(anchors - origin[:, None]).max(axis=0).argmin()]]
    if not found.is_minimum.any():
        return Stationary(anchor, np.array([False]))
    distance = np.abs(found.points - anchor).max(axis=0)
    shown = 7 if len(anchor) == 1 else 17
    reach = np.sort(distance)[:shown][-1]
    # The wide search met only a few of the points; closer ones show how dense they are.
    for _ in range(3):
        starts = anchor + reach * scattered(len(anchor), 128)
        near = _search(problem, starts, np.full(128, reach / 20))
        found = Stationary(np.hstack([anchor, near.points]), np.append(True, near.is_minimum))
        distance = np.abs(found.points - anchor).max(axis=0)
        searched, reach = reach, np.sort(distance)[: shown + 1][-1]
        if not 0 < reach < 0.7 * searched:
            break
    return found.only(distance <= 1.001 * reach)


def _frame(problem: Problem, points: Array, origin: Array) -> tuple[Array, float]:
    if not points.size:
        return _inside_domain(problem, origin)
    low, high = points.min(axis=1), points.max(axis=1)
    centre, spread = (low + high) / 2, float((high - low).max() / 2)
    if points.shape[1] == 1:
        return centre, _own_radius(problem, centre)
    return centre, 1.45 * spread if points.shape[1] > 2 else 2.5 * spread


def _own_radius(problem: Problem, centre: Array) -> float:
    """Twice the distance at which the cost stops looking like its quadratic model."""
    radii = np.geomspace(1e-5, 1e5, 81)
    ways = directions(len(centre))
    rise = problem.cost(centre[:, None, None] + ways[:, None, :] * radii[:, None]) - problem.cost(centre)
    model = np.einsum("in,ij,jn->n", ways, problem.hessian(centre), ways) * radii[:, None] ** 2 / 2
    alike = (np.abs(rise - model) <= 0.5 * np.abs(model)).mean(axis=1) > 0.5
    if not alike.any() or alike[-1]:
        return _PLAIN_RADIUS
    return 2 * float(radii[np.flatnonzero(alike)[-1] + 1])


def _inside_domain(problem: Problem, origin: Array) -> tuple[Array, float]:
    """The plain view, or the nearest that holds some of the domain."""
    cube = scattered(len(origin), 512)
    for radius in _PLAIN_RADIUS * 10.0 ** np.array([0, -1, 1, -2, 2, -3, 3, 4, 5, 6]):
        if np.isfinite(problem.cost(origin[:, None] + radius * cube)).mean() > 0.02:
            return origin, float(radius)
    return origin, _PLAIN_RADIUS


def _trimmed(problem: Problem, centre: Array, radius: float) -> tuple[Array, float]:
    """Waste little of the view on what lies outside the domain."""
    samples = centre[:, None] + radius * scattered(len(centre), 1024)
    defined = samples[:, np.isfinite(problem.cost(samples))]
    if not 20 < defined.shape[1] < 0.9 * samples.shape[1]:
        return centre, radius
    low, high = defined.min(axis=1), defined.max(axis=1)
    return (low + high) / 2, 1.05 * float((high - low).max() / 2)


def _beside_pole(wells: Wells, centre: Array, radius: float) -> tuple[Array, float]:
    """The foot of the wall is at the edge of the view, and the room goes to the open side."""
    radius = _round_frame(centre, 3 * radius)[1]
    ways = np.hstack([-np.eye(len(centre)), np.eye(len(centre))])
    distances = radius * np.linspace(0.02, 1, 50)
    held = wells.hold((centre[:, None, None] + ways[..., None] * distances).reshape(len(centre), -1))
    below, above = radius * held.reshape(2, len(centre), -1).mean(axis=2)
    return _round_frame(centre + above - below, radius)


def _between_walls(wells: Wells, radius: float) -> tuple[Array, float]:
    """The view shrinks until most of it is gentle ground."""
    centre = wells.points[:, 0]
    for _ in range(40):
        if wells.hold(centre[:, None] + radius * scattered(len(centre), 64)).mean() >= 0.75:
            break
        radius *= 0.7
    return _round_frame(centre, radius)


def _round_frame(centre: Array, radius: float) -> tuple[Array, float]:
    radius = max(radius, 1e-9 * float(np.abs(centre).max()), 1e-12)
    decade = 10.0 ** math.floor(math.log10(radius))
    radius, grain = next(
        (size * decade, grain * decade)
        for size, grain in ((1, 0.2), (1.5, 0.5), (2, 0.5), (3, 1), (4, 1), (5, 1), (7, 1), (10, 2))
        if size * decade >= 0.999 * radius
    )
    return np.round(centre / grain) * grain, radius


def _interval(middle: float, radius: float) -> Interval:
    return rounded(middle - radius, radius), rounded(middle + radius, radius)
