"""What lies ahead of a run that has not come to rest."""

import numpy as np

from gdsim.arrays import Array
from gdsim.engine.nearby import WithDecay
from gdsim.engine.run import Run
from gdsim.engine.sampling import costs_of, length, lengths, view_widths
from gdsim.problems.base import Problem

# On a plateau, the slope accounts for less than this share of the drop to lower ground in view.
_PLATEAU = 1e-4


def is_bottomless(problem: Problem, w: Array, direction: Array) -> bool:
    """Whether the cost falls along this ray out to any distance, with no sign of levelling off."""
    if problem.rows or not direction.any():
        return False
    # What is left of the motion across a valley would climb its side in the end.
    direction = np.where(abs(direction) < 0.05 * abs(direction).max(), 0, direction)
    # However slowly the run moves, the ray must reach far past the view and past where the run is.
    least = 1e-9 * max(length(w), length(view_widths(problem)))
    direction = direction / length(direction) * max(length(direction), least)
    costs = costs_of(problem, w + np.append(0, 16.0 ** np.arange(12))[:, None] * direction)
    finite = np.isfinite(costs)
    falls = -np.diff(costs[finite])
    if not (falls > 0).all() or np.isposinf(costs).any():
        return False
    if finite.all():
        return bool(falls[-1] >= falls[1] / 2)
    return bool(np.isneginf(costs).any() or costs[0] < -1e100)


def fades_away(problem: Problem, w: Array) -> bool:
    """As with separable classes, where scaling the weights up takes the cost towards zero."""
    if not problem.rows:
        return False
    costs = costs_of(problem, np.outer([1, 4, 1e6], w))
    return bool(costs[0] > costs[1] >= costs[2] and costs[2] < 1e-6 * costs[0])


def is_on_plateau(run: Run, surface: WithDecay, drift: Array) -> bool:
    """Whether there is lower ground that neither the slope nor the run's recent `drift` leads to."""
    problem, w = run.problem, run.path[-1]
    places = problem.minima
    if not problem.rows:
        low, high = np.transpose(problem.demo.view)
        places = np.vstack([places, np.random.default_rng(0).uniform(low, high, (128, len(low)))])
    drops = run.costs_at(np.array([run.steps])) - costs_of(problem, places)
    g, distances = surface.gradient(w), lengths(places - w)
    unreached = (length(g) * distances < _PLATEAU * drops) & (length(drift) < 1e-3 * distances)
    # Any slope looks slight beside a fall without end.
    if not unreached.any() or is_bottomless(problem, w, places[unreached][drops[unreached].argmax()] - w):
        return False
    # A run whose slope has just grown or turned is getting somewhere, however small it looks in the view.
    before = surface.gradient(w - drift)
    return length(g - before) <= length(before)


def overflowed(problem: Problem, w: Array, beyond: Array) -> bool:
    """Whether the update from `w` failed as numbers grew too large, rather than by leaving the domain."""
    if np.isfinite(problem.gradient(w)).all() and not length(beyond) < 1e150:
        return True
    try:
        with np.errstate(over="raise"):
            problem.gradient(w[:, None])
            problem.cost(beyond[:, None])
    except FloatingPointError:
        return True
    return False


def passes_a_valley(problem: Problem, w: Array, beyond: Array) -> bool:
    """Whether the cost turns up between the two, so that a shorter step could have stayed."""
    costs = costs_of(problem, w + np.linspace(0, 1, 200)[:, None] ** 3 * (beyond - w))
    return bool((np.diff(costs) > 0).any())
