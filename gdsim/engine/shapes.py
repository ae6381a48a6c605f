"""The kind of a stationary point whose curvature does not settle it.

The curved axes are taken at their word. Along the others the floor of the valley is followed outwards,
until its slope stands out from rounding. Slopes are used as, unlike costs, they have no offset.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gdsim.arrays import Array, Mask
from gdsim.engine.nearby import MOST_AXES, Quadratic, WithDecay, unit_vectors
from gdsim.engine.sampling import length, lengths, view_widths

Shape = Literal["minimum", "saddle", "maximum", "flat"]

_TURNS = 0.3 * 0.6 ** np.arange(-4, 56).clip(0)  # in radians, towards the lowest way out


@dataclass(frozen=True, eq=False)
class Stationary:
    shape: Shape
    w: Array
    downhill: Array | None = None  # a unit vector along which the cost falls, if there is one
    regular: bool = False  # the Hessian there has full rank and describes the surface around it
    flat_bottom: bool = False  # a minimum whose cost rises, some way, with no curvature, as that of x⁴ does


def classified(
    surface: WithDecay, w: Array, radius: float, grain: float, local: Quadratic, curved: Mask
) -> Stationary:
    """`w` is within `grain` of the point."""
    signs = set(np.sign(local.curvatures[curved]))
    down = local.axes[curved][0] if -1 in signs else None
    if len(signs) == 2:
        return Stationary("saddle", w, down)
    if curved.all():
        return Stationary("minimum" if down is None else "maximum", w, down)
    valley = _Valley(surface, w, radius, grain, local, curved)
    trends, ways = valley.trends()
    signs |= set(trends) - {0}
    if len(signs) == 1 and surface.is_small and ways.shape[1] > 1 and not surface.problem.quadratic:
        trends, ways = valley.trends(towards=-next(iter(signs)))
        signs |= set(trends) - {0}
    if down is None and (trends < 0).any():
        down = ways[trends.argmin()] @ valley.axes
    # A floor that is level one way and rises another may be a slope too faint to be seen.
    if len(signs) != 1 or (np.ptp(trends) and not surface.problem.rows) or valley.is_shelf(trends):
        return Stationary("flat", w, down)
    if down is not None:
        return Stationary("maximum", w, down)
    return Stationary("minimum", w, flat_bottom=bool(trends.any() or not curved.any()))


class _Valley:
    """Arrays are `(distances, rays, ...)`, and a way is a unit vector of shares of `axes`."""

    def __init__(
        self, surface: WithDecay, w: Array, radius: float, grain: float, local: Quadratic, curved: Mask
    ) -> None:
        self._surface, self._w, self._grain, self._local, self._curved = surface, w, grain, local, curved
        self.axes = local.axes[~curved]
        problem, size = surface.problem, len(self.axes)
        distances = max(radius, 10 * grain) * (3.0 if size == 1 else 10.0) ** np.arange(40)
        farthest = 0 if problem.rows or problem.quadratic else 1e6 * length(view_widths(problem))
        self._distances = distances[: max(1, distances.searchsorted(farthest)), None, None]
        own = np.eye(size)[:MOST_AXES]
        self._ways = np.vstack([own, -own, *([unit_vectors(size, 8)] if size > 1 else [])])

    def trends(self, towards: float = 0.0) -> tuple[Array, Array]:
        """For each ray: 1 if the floor rises, −1 if it falls and 0 if it is level, and its way there.

        With `towards` of −1 each ray first turns to the lowest way that it can find, and with 1 the highest.
        """
        # A ray that lies exactly along a ridge would never turn off it.
        ways = unit_vectors(len(self.axes), 8) if towards else self._ways
        ways = np.broadcast_to(ways, (len(self._distances), *ways.shape))
        sideways = np.zeros(len(self._w))
        for turn in _TURNS if towards else ():
            g = self._surface.gradients(self._points(ways, sideways))
            sideways = sideways + self._local.newton(g, self._curved)
            g = g @ self.axes.T
            across = g - ways * (g * ways).sum(axis=-1, keepdims=True)
            ways = ways + towards * turn * across / (lengths(across)[..., None] + 1e-300)
            ways /= lengths(ways)[..., None]
        move = sideways
        for _ in range(8 if self._surface.is_small else 2):
            move = self._local.newton(self._surface.gradients(self._points(ways, sideways)), self._curved)
            sideways = sideways + move
        points, outward = self._points(ways, sideways), ways @ self.axes
        grain = np.maximum(self._grain, 1e-15 * lengths(points) + 4 * lengths(move))[..., None]
        g = self._surface.gradients(points)
        slopes = (g * outward).sum(axis=-1)
        noise = 2 * np.ptp((self._surface.jiggled(points, grain) * outward).sum(axis=-1), axis=0)
        noise += lengths(g) * (1e-11 + 2 * grain / self._distances)[..., 0] + self._rounding(points)
        # Once the floor is lost, what is found further out may be another valley.
        reach = self._distances[..., 0]
        kept = (lengths(move) <= 1e-3 * reach + self._grain) & (
            lengths(sideways) <= 0.2 * reach + self._grain
        )
        on_floor = np.logical_and.accumulate(kept)
        signs = np.where(on_floor & (abs(slopes) > noise), np.sign(slopes), 0)
        if len(signs) > 1:  # rounding can slip past the jiggle once, but a true slope goes on
            signs[:-1] *= (signs[:-1] == signs[1:]) | ~on_floor[1:]
        first, rays = (signs != 0).argmax(axis=0), np.arange(ways.shape[1])
        return signs[first, rays], ways[first, rays]

    def is_shelf(self, trends: Array) -> bool:
        """Whether the ground is level over a whole area, or only as its slope has underflowed."""
        surface, ways = self._surface, unit_vectors(len(self._w), 8)
        point = self._w + self._distances[0] * ways
        if not self._curved.any() and not surface.gradients(point).any(axis=1).all():
            # So near, rounding alone can cancel a slope.
            further = self._w + 1e-2 * length(view_widths(surface.problem)) * ways
            if surface.problem.rows or not surface.gradients(further).any(axis=1).all():
                return True
        elif trends.any():
            return False
        try:
            with np.errstate(under="raise", over="raise"):
                surface.problem.gradient(point.T.copy())
        except FloatingPointError:
            return True
        return False

    def _points(self, ways: Array, sideways: Array) -> Array:
        return self._w + self._distances * (ways @ self.axes) + sideways

    def _rounding(self, points: Array) -> Array | float:
        """Sums over rows are rounded once and for all, which no jiggle shows."""
        if not self._surface.problem.rows:
            return 0.0
        return lengths((1e-13 * abs(points) + 1e-10 * self._distances) @ abs(self._local.hessian))
