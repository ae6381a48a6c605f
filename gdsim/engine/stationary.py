"""Finds a point with no slope near given weights, and tells its kind, at any scale of cost or weights."""

from dataclasses import replace

import numpy as np

from gdsim.arrays import Array, Mask
from gdsim.engine.nearby import MOST_AXES, Quadratic, WithDecay, grain_at, unit_vectors
from gdsim.engine.sampling import is_cheap, length
from gdsim.engine.shapes import Stationary, classified
from gdsim.problems.kinks import leads_down


@np.errstate(all="ignore")
def stationary_near(surface: WithDecay, w: Array, radius: float) -> Stationary | None:
    """A stationary point, or the bottom of a kink, within about `radius` of `w`."""
    g = surface.gradient(w)
    if not np.isfinite(g).all():
        return _kink(surface, w, radius)
    # Where a Hessian is dear, one more gradient often shows that the slope cannot vanish so soon.
    if not surface.is_small and length(surface.gradient(w - radius * g / length(g)) - g) < length(g) / 2:
        return None
    found = _by_newton(surface, w, g, radius) or _onto_floor(surface, w, g, radius)
    if found is None:
        return _kink(surface, w, radius)
    point, grain, local = found
    curved = _truly_curved(surface, point, radius, grain, local)
    if not (regular := bool(curved.all())) and not surface.problem.rows and not surface.problem.quadratic:
        # Balancing blows up a curvature that is mere rounding, and tilts every axis towards it.
        local = Quadratic(local.hessian, balanced=False)
        curved = _truly_curved(surface, point, radius, grain, local)
    return replace(classified(surface, point, radius, grain, local, curved), regular=regular)


def _by_newton(
    surface: WithDecay, w: Array, g: Array, radius: float
) -> tuple[Array, float, Quadratic] | None:
    """The point, how far it may be out, and the surface there."""
    point, slope, grain, local = w, length(g), grain_at(w, radius), Quadratic(surface.hessian(w))
    for _ in range(100 if surface.is_small else 3):
        move = local.newton(g, local.curved)
        if surface.problem.quadratic and not local.curved.all():  # to the nearest point of the trough
            level = np.linalg.qr(local.axes[~local.curved].T)[0]
            move -= level @ (move @ level)
        if not length(point + move - w) <= radius:
            return None
        point = point + move
        g = surface.gradient(point)
        if length(move) <= grain:
            if local.curved.all():
                return point, 4 * grain, local
            break
        if not surface.problem.quadratic:
            local = Quadratic(surface.hessian(point))
    # Slope along an axis with no curvature is not something that Newton's method can remove.
    rounding = abs(local.hessian) @ (1e-12 * abs(point) + 1e-9 * radius)
    return (point, 4 * grain, local) if length(g) <= max(1e-3 * slope, length(rounding)) else None


def _onto_floor(
    surface: WithDecay, w: Array, g: Array, radius: float
) -> tuple[Array, float, Quadratic] | None:
    """Beside a trough like that of x²y², Newton's method heads for its far end. This only steps across."""
    if not surface.is_small or surface.problem.quadratic:
        return None
    point, grain = w, grain_at(w, radius)
    for _ in range(100):
        local = Quadratic(surface.hessian(point), balanced=False)
        across = abs(local.axes @ g) < radius * abs(local.curvatures)
        # The curvature along a floor is a side effect of not being quite on it.
        move = local.newton(g, across & (abs(local.curvatures) > 1e-2 * abs(local.curvatures).max()))
        point = point + move
        if not length(point - w) <= radius:
            return None
        g = surface.gradient(point)
        if length(move) <= grain:
            break
    around = surface.jiggled(point, 4 * grain) @ local.axes.T
    # Across a crease the slope also changes sign, but it does not shrink.
    smooth = abs(around).max() < 100 * grain * abs(local.curvatures).max()
    level = (abs(local.axes @ g) <= np.ptp(around, axis=0)).all()
    return (point, 4 * grain, local) if level and smooth and across.any() else None


def _truly_curved(surface: WithDecay, w: Array, radius: float, grain: float, local: Quadratic) -> Mask:
    """The axes whose curvature describes the surface.

    Not so at a kink, where it fades towards the point as for x³ and x⁴, or where it only comes of
    `w` being a rounding error off the floor of a bent valley.
    """
    curved = local.curved.copy()
    if surface.problem.quadratic:
        return curved
    some = np.flatnonzero(curved)[: MOST_AXES if is_cheap(surface.problem) else 1]
    if not len(some):
        return curved
    axes, distance = local.axes[some], max(1e-3 * radius, 30 * grain)
    seen = [(surface.gradients(w + d * axes) * axes).sum(axis=1) / d for d in (distance, -distance)]
    if surface.is_small:
        hessians = surface.problem.hessian((w + grain * unit_vectors(len(w), 6)).T.copy())
        seen.extend(np.einsum("ai,ijk,aj->ka", axes, hessians, axes) + surface.decay)
    ratios = np.array(seen) / local.curvatures[some]
    curved[some] = ((ratios > 0.25) & (ratios < 4)).all(axis=0)
    return curved


def _kink(surface: WithDecay, w: Array, radius: float) -> Stationary | None:
    g = surface.gradient(w)
    if surface.gradient(w - radius * g / length(g)) @ g > 0:
        return None
    own = np.eye(len(w))[:MOST_AXES]
    ways = np.vstack([own, -own, unit_vectors(len(w), 8)])
    slopes = (surface.gradients(w + radius * ways) * ways).sum(axis=1)
    if not (slopes >= 0).all() or not slopes.any() or leads_down(surface.gradient, w, radius):
        return None
    if surface.problem.rows or len(w) == 1:
        return Stationary("minimum", w) if slopes.all() else None
    # A crease may fall too gently to show so near, as that of |x| + y³ does.
    level = Quadratic(np.zeros((len(w), len(w))))
    return classified(surface, w, radius, radius, level, level.curved)
