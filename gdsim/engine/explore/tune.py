"""The best α for each run of a race, under one budget of steps."""

from collections.abc import Iterator, Sequence

import numpy as np

from gdsim.arrays import Array, Progress, no_progress
from gdsim.engine.explore.dials import usual_alphas
from gdsim.engine.explore.fates import UNSETTLED, failures
from gdsim.engine.explore.march import March
from gdsim.engine.explore.plan import Plan
from gdsim.engine.explore.tiles import Task, finish, pieces, together
from gdsim.engine.run import Run
from gdsim.engine.sampling import is_cheap
from gdsim.engine.stage import drawn_steps
from gdsim.scene.explore import ALPHA
from gdsim.scene.run import RunSpec

_LATE = 0.9  # a run is as good as its worst cost after this share of the budget
_LARGEST = 1e300  # an α whose neighbours do not overflow
_TIE = 1e-9  # of the fall in cost


def budget_of(runs: Sequence[Run]) -> int:
    return max((run.planned_steps for run in runs if not run.spec.ghost), default=0)


def tuned(runs: Sequence[Run], progress: Progress = no_progress) -> tuple[RunSpec, ...]:
    """Each run with the budget as its length, and its best α. Ghosts stay as they are."""
    budget, specs = budget_of(runs), []
    for done, run in enumerate(runs):
        spec = run.spec
        if not spec.ghost:

            def report(fraction: float, done: int = done) -> None:
                progress((done + fraction) / len(runs))

            alpha = finish(best_alpha(run, budget), report)
            spec = spec.replace(optimizer=spec.optimizer.replace(alpha=alpha), steps=budget)
        specs.append(spec)
    return tuple(specs)


def best_alpha(run: Run, budget: int) -> Task[float]:
    """The α that ends lowest; among those that tie, the one that gets there first."""
    plan = Plan.of(run).lasting(budget)
    if run.spec.stop.epochs is not None and run.problem.rows:
        plan = plan.lasting(min(budget, run.spec.stop.epochs * (run.batches.per_epoch if run.batches else 1)))
    low, high = usual_alphas(run)
    alphas = _round(np.geomspace(low / 10, high * 10, int(np.clip(plan.affordable / 8, 16, 400))))
    best = yield from _winner(plan, run.path[0], np.append(run.alpha, alphas))
    ratios = np.geomspace(1 / 1.6, 1.6, int(np.clip(plan.affordable / 8, 9, 100)))
    closer = _round(min(best, _LARGEST) * ratios)
    return (yield from _winner(plan, run.path[0], np.append(best, closer)))


def _round(alphas: Array) -> Array:
    return np.unique([float(f"{alpha:.2g}") for alpha in alphas])


def _winner(plan: Plan, start: Array, alphas: Array) -> Task[float]:
    """The first α wins if no other does better."""
    steps, _ = drawn_steps(plan.steps, 1000 if is_cheap(plan.problem) else 30)
    costs = np.empty((len(steps), len(alphas)))

    def job(runs: slice) -> Iterator[None]:
        starts = np.repeat(start[:, None], runs.stop - runs.start, axis=1)
        march = March(plan, starts, {ALPHA: alphas[runs]})
        for index, step in enumerate(steps.tolist()):
            costs[index, runs] = yield from march.costs_at(step)
        state, _, places = march.outcome()
        costs[-1, runs][failures(plan, starts, places, state) != UNSETTLED] = np.inf

    yield from together([job(runs) for runs in pieces(len(alphas), plan.tile)])
    worst_from = np.maximum.accumulate(costs[::-1])[::-1]
    lowest = worst_from[steps.searchsorted(_LATE * plan.steps)].min()
    if not np.isfinite(lowest):
        return float(alphas[0])
    target = lowest + _TIE * abs(costs[0, 0] - lowest)
    return float(alphas[(worst_from > target).sum(axis=0).argmin()])
