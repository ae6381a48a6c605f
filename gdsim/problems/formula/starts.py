"""A start for a formula that nobody has seen before."""

from collections.abc import Callable

import numpy as np

from gdsim.arrays import Array, Mask
from gdsim.problems.base import Problem
from gdsim.problems.formula.stationary import scattered
from gdsim.text import places, rounded

# Starts in order of preference, in a view of -1..1. The 3D camera faces the corner (-1, 1).
_STARTS = np.array(
    [(-0.8, 0.6), (-0.5, 0.8), (0.6, 0.8), (-0.8, -0.5), (-0.8, 0.1), (-0.1, 0.8), (0.8, 0.2), (0.7, -0.6)]
).T


def _ranked(values: Array, share: float) -> float:
    return float(np.sort(values)[int(share * (len(values) - 1))])


def _settles_in_view(problem: Problem, w: Array, centre: Array, radius: float) -> Mask:
    """Whether a walk downhill stays in view, and does not fall through a pole and come out above."""
    path = [w]
    for _ in range(40):
        gradient = problem.gradient(w)
        w = w - 0.06 * radius * gradient / (np.abs(gradient).max(axis=0) + 1e-300)
        path.append(w)
    costs = problem.cost(np.stack(path, axis=1))
    return (np.abs(w.T - centre).max(axis=-1) < radius) & ~(costs > costs[0]).any(axis=0)


def choose_start(
    problem: Problem, centre: Array, radius: float, allowed: Callable[[Array], Mask] | None = None
) -> tuple[float, ...]:
    """The first candidate that is high up, on a slope neither flat nor sheer, and above a basin."""
    dimensions = len(centre)
    preferred = np.vstack([_STARTS, 0.8 * scattered(dimensions, _STARTS.shape[1])])[:dimensions]
    offsets = np.hstack([preferred, preferred / 2, preferred / 4, 0.9 * scattered(dimensions, 200)])
    candidates = np.round(centre[:, None] + radius * offsets, places(radius))
    costs, slopes = problem.cost(candidates), np.abs(problem.gradient(candidates)).max(axis=0)
    defined = np.isfinite(costs) & np.isfinite(slopes)
    if allowed and (narrower := defined & allowed(candidates)).any():
        defined = narrower
    score = defined.astype(int)
    if defined.any():
        typical, steep = (_ranked(slopes[defined], share) for share in (0.5, 0.9))
        sloping = defined & (slopes > min(0.2 * steep, 2 * typical + 0.02 * steep)) & (slopes <= 3 * steep)
        if sloping.any():
            score += sloping * (1 + (costs >= _ranked(costs[sloping], 0.5)))
    best = candidates[:, score.argmax()]
    # The favourite mostly passes, and one walk is several times quicker than many.
    if not _settles_in_view(problem, best, centre, radius):
        score += 2 * (score > 1) * _settles_in_view(problem, candidates, centre, radius)
        best = candidates[:, score.argmax()]
    return tuple(rounded(float(value), radius) for value in best)
