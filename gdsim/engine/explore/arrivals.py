"""The steps that many runs from one start take to arrive, counted as their verdicts count them."""

from collections.abc import Generator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array
from gdsim.engine.arrival import LOOK_AHEAD, Goals, moves_on, radius_of
from gdsim.engine.explore.ends import Ends
from gdsim.engine.explore.fates import HALTED, RESTING, UNSETTLED, Fates, follow_to_end
from gdsim.engine.explore.plan import Plan, Varied, some_of
from gdsim.engine.sampling import lengths

_STRIDE_WORK = 500_000


def steps_to_arrive(
    plan: Plan, ends: Ends, starts: Array, varied: Varied, fates: Fates
) -> Generator[None, None, Array]:
    """NaN for a run that does not arrive. Where a run ends is only known once it has, so it is made twice."""
    places, stopped = yield from follow_to_end(plan, ends, starts, varied, fates)
    steps = np.where(stopped & ((fates.codes >= 0) | (fates.codes == HALTED)), fates.steps, np.nan)
    # Weight decay gives each run a minimum of its own, which is known only by the run lying still there.
    own_minima = "optimizer.weight_decay" in varied
    # A run that is only near an end may have arrived, unless it is noise that keeps it moving.
    end = fates.codes if own_minima or plan.is_shaken(varied) else np.maximum(fates.codes, fates.near)
    runs = np.flatnonzero(~stopped & ((end >= 0) | (fates.codes == RESTING)))
    points, flat = places[:, runs], np.zeros(len(runs), bool)
    if (unknown := own_minima | (end[runs] < 0)).any():
        points[:, unknown] = _floors(plan, starts[:, 0], points[:, unknown], some_of(varied, runs[unknown]))
    for index in () if own_minima else np.unique(end[end >= 0]):
        heading = end[runs] == index
        points[:, heading], flat[heading] = ends.found[index].w[:, None], ends.is_flat_bottom(index)
        yield
    goals = Goals(plan.problem, starts[:, 0], points, flat)
    (there,) = (~goals.missed_by(places[:, runs])).nonzero()
    runs = runs[there]
    if len(runs):
        steps[runs] = yield from _count(
            plan, starts[:, runs], some_of(varied, runs), goals.only(there), fates.steps[runs]
        )
    fates.codes[np.isnan(steps) & ((fates.codes >= 0) | (fates.codes == RESTING))] = UNSETTLED
    return steps


def _floors(plan: Plan, start: Array, places: Array, varied: Varied) -> Array:
    """Where the slope vanishes straight downhill of runs that rest by no known end, as in a trough."""
    objective = plan.objective(places, varied)
    g = objective.gradient(places)
    probe = g / lengths(g.T) * radius_of(plan.problem, start, places.T)
    beyond = objective.gradient(places - probe)
    share = (g * probe).sum(axis=0) / ((g - beyond) * probe).sum(axis=0)
    return np.where(g.any(axis=0), places - share * probe, places)


def _count(
    plan: Plan, starts: Array, varied: Varied, goals: Goals, still_from: NDArray[np.int32]
) -> Generator[None, None, Array]:
    """A run is dropped once it is at its goal, and past the step from which it is known to lie still."""
    stepper, going = plan.stepper(starts, varied), np.arange(starts.shape[1])
    steps = goals.missed_by(starts).astype(float)
    while len(going) and stepper.step < plan.steps:
        first = stepper.step + 1
        stride = int(np.clip(_STRIDE_WORK // (plan.work * len(going) * 8), 1, 32))
        made: Any = [None] * min(stride, plan.steps - stepper.step)
        stepper.advance(len(made), made)
        missed = goals.missed_by(np.stack(made, axis=1))
        late = np.flatnonzero(missed.any(axis=0))
        steps[going[late]] = first + len(made) - missed[::-1, late].argmax(axis=0)
        (kept,) = (
            missed[-1] | (still_from[going] > stepper.step) | (still_from[going] == plan.steps)
        ).nonzero()
        if len(kept) < 0.8 * len(going):
            going, goals = going[kept], goals.only(kept)
            stepper.keep(kept)
        yield
    last = stepper.w
    for _ in range(LOOK_AHEAD if len(going) else 0):
        stepper.advance(1)
        steps[going[moves_on(plan.problem, starts[:, 0], last.T, stepper.w.T)]] = np.nan
        yield
    return steps
