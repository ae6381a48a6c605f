"""The Hessian's axes, the stability limit of α, and sharpness along a run."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from gdsim.arrays import Array, Indices
from gdsim.engine.nearby import WithDecay
from gdsim.engine.run import Run
from gdsim.engine.sampling import is_cheap, length, lengths, view_widths
from gdsim.engine.stationary import stationary_near
from gdsim.problems.base import Objective


@dataclass(frozen=True, eq=False)
class Curvature:
    eigenvalues: Array  # ascending
    axes: Array  # row i is the unit vector of eigenvalue i

    @property
    def condition(self) -> float:
        """The largest curvature over the smallest, in size. Infinite if the Hessian is singular."""
        sizes = abs(self.eigenvalues)
        return float(sizes.max() / sizes.min()) if sizes.min() > 2.0**-52 * sizes.max() else np.inf


@dataclass(frozen=True, eq=False)
class Limit:
    """With an α below `value` the run can settle, and with one above it cannot."""

    value: float
    at: Array | None  # the minimum at which it holds, or None if it holds everywhere

    @property
    def is_global(self) -> bool:
        return self.at is None


_limits: WeakKeyDictionary[Run, Limit | None] = WeakKeyDictionary()


@np.errstate(all="ignore")
def curvature_at(objective: Objective, w: Array) -> Curvature | None:
    """None where the Hessian is not finite."""
    hessian = objective.hessian(w)
    if not np.isfinite(hessian).all():
        return None
    values, vectors = np.linalg.eigh(hessian)
    return Curvature(values, vectors.T)


@np.errstate(all="ignore")
def sharpness_at(run: Run, steps: Indices) -> Array:
    """The Hessian's largest eigenvalue at these steps, to set against 2/α. NaN where there is none."""
    problem, size = run.problem, run.path.shape[1]
    points = run.path[steps][: 1 if problem.quadratic else None]
    sharpness = np.empty(len(points))
    piece = max(1, 2**17 // (size * max(size, problem.work)))
    for first in range(0, len(points), piece):
        hessians = problem.hessian(points[first : first + piece].T.copy()).T
        finite = np.asarray(np.isfinite(hessians).all(axis=(1, 2)))
        largest = np.linalg.eigvalsh(np.where(finite[:, None, None], hessians, 0))[:, -1]
        sharpness[first : first + piece] = np.where(finite, largest, np.nan)
    return np.resize(sharpness, len(steps))


def stability_limit(run: Run) -> Limit | None:
    """None for adaptive rules, searches, mini-batches, clipping and schedules, and with no smooth minimum."""
    if run not in _limits:
        _limits[run] = _find_limit(run)
    return _limits[run]


@np.errstate(all="ignore")
def _find_limit(run: Run) -> Limit | None:
    spec = run.spec
    bound = spec.optimizer.stable_below()
    if bound is None or run.batches or spec.clip is not None or spec.schedule.name != "constant":
        return None
    surface = WithDecay(run.problem, spec.optimizer.penalty())
    at = None if run.problem.quadratic else _minimum_approached(run, surface)
    if at is None and not run.problem.quadratic:
        return None
    curvature = curvature_at(surface, run.path[0] if at is None else at)
    if curvature is None or curvature.eigenvalues[0] <= -1e-12 * curvature.eigenvalues[-1]:
        return None
    return Limit(bound / float(curvature.eigenvalues[-1]), at)


def _minimum_approached(run: Run, surface: WithDecay) -> Array | None:
    """The smooth minimum nearest to the lowest point of the run."""
    problem = run.problem
    steps = np.unique(np.linspace(0, run.steps, 64 if is_cheap(problem) else 3).astype(np.intp))
    lowest = run.path[steps[np.argmin(run.costs_at(steps))]]
    reach = length(lowest - run.path[0])
    found = stationary_near(surface, lowest, 0.1 * reach)
    if found is None or not found.regular:
        known = problem.minima
        if problem.rows and not len(known):
            return None
        guess = known[np.argmin(lengths(known - lowest))] if len(known) else lowest
        found = stationary_near(surface, guess, max(reach, length(view_widths(problem))))
    return found.w if found and found.shape == "minimum" and found.regular else None
