"""Where each of many runs ends, and after how many steps."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.explore.ends import Ends
from gdsim.engine.explore.march import BROKEN, CALM, GOING, STOPPED, STRIDE, March
from gdsim.engine.explore.plan import Plan, Varied, some_of
from gdsim.engine.sampling import lengths, view_widths
from gdsim.scene.explore import ALPHA

# The fates of runs that reach no end. All others are the index of their end.
UNSETTLED, DIVERGED, UNDEFINED, RESTING, HALTED = -1, -2, -3, -4, -5

# In widths of the problem's own view.
_AT, _CLOSE, _NEAR, _FAR = 2e-3, 1e-2, 5e-2, 100
_ROUNDING = 1e-8  # of the tolerance: with steps this short a run will not move again
_LEVEL = 1e-3  # of the slope at the start


@dataclass(frozen=True, eq=False)
class Fates:
    """One entry for each run."""

    codes: NDArray[np.int16]
    steps: NDArray[np.int32]
    near: NDArray[np.int16]  # of an unsettled run, the end that it is close to; else −1

    @staticmethod
    def blank(count: int) -> "Fates":
        return Fates(np.empty(count, np.int16), np.empty(count, np.int32), np.full(count, -1, np.int16))

    def part(self, runs: slice) -> "Fates":
        return Fates(self.codes[runs], self.steps[runs], self.near[runs])


def follow(plan: Plan, ends: Ends, starts: Array, varied: Varied, fates: Fates) -> Iterator[None]:
    """Fill in `fates`.

    A short step is trusted only at a minimum that is sure to hold the run. Any other run may be passing a
    saddle, turning round, crawling or about to burst out again, so it is made anew and followed to its end.
    """
    if plan.is_shaken(varied) or plan.spec.branches:
        yield from _follow_closely(plan, ends, starts, varied, fates, np.arange(starts.shape[1]), None)
        return
    march = March(plan, starts, varied, tolerance=plan.tolerance)
    yield from march.until(plan.steps)
    state, fates.steps[:], places = march.outcome()
    calm = state == CALM
    if len(others := np.flatnonzero(~calm)):
        yield from _judge(plan, ends, starts[:, others], places[:, others], state[others], fates, others)
        places = places.compress(calm, axis=1)
    fates.codes[calm] = yield from _ends_of(ends, places, _AT)
    room = _room(plan, starts[:, :1], varied)
    runs = np.flatnonzero(calm & ~(ends.sharpness().take(np.maximum(fates.codes, -1)) < room))
    if len(runs):
        first, steps = fates.codes[runs], fates.steps[runs]
        frozen = _frozen(plan, room)
        yield from _follow_closely(plan, ends, starts[:, runs], some_of(varied, runs), fates, runs, frozen)
        stayed = (first >= 0) & ((fates.codes[runs] == first) | (fates.near[runs] == first))
        runs = runs[stayed]
        fates.codes[runs], fates.steps[runs], fates.near[runs] = first[stayed], steps[stayed], -1


def follow_to_end(
    plan: Plan, ends: Ends, starts: Array, varied: Varied, fates: Fates
) -> Generator[None, None, tuple[Array, Mask]]:
    """Fill in `fates`, with no run dropped while it still moves."""
    steady = not (plan.is_shaken(varied) or plan.spec.branches)
    frozen = _frozen(plan, _room(plan, starts[:, :1], varied)) if steady else None
    return (yield from _follow_closely(plan, ends, starts, varied, fates, np.arange(starts.shape[1]), frozen))


def _frozen(plan: Plan, room: Array) -> float | None:
    """The step after which a run will not move again. Adaptive rules can burst out from any."""
    return _ROUNDING * plan.tolerance if np.any(room > -np.inf) else None


def _room(plan: Plan, start: Array, varied: Varied) -> Array:
    """The curvature below which a minimum is sure to hold each run."""
    rule = plan.stepper(start, varied).spec.optimizer
    bound = rule.stable_below() if rule.takes_batches else np.inf
    if bound is None or plan.spec.schedule.name != "constant":
        return np.array(-np.inf)
    return np.divide(bound, varied.get(ALPHA, plan.alpha))


def _follow_closely(
    plan: Plan, ends: Ends, starts: Array, varied: Varied, fates: Fates, runs: Indices, frozen: float | None
) -> Generator[None, None, tuple[Array, Mask]]:
    """To the last step, or until one is no longer than `frozen`.

    It gives the last places, and which runs met a stop rule.
    """
    march = March(plan, starts, varied, tolerance=frozen)
    last_restless = np.zeros(len(runs), np.int32)
    while not march.done:
        yield from march.until(march.step + STRIDE)
        last_restless[march.restless(plan.tolerance)] = march.step
    state, steps, places = march.outcome()
    state[(state == GOING) & (last_restless < march.step)] = CALM
    calm = state == CALM
    fates.steps[runs] = np.where(calm, np.minimum(last_restless + STRIDE, steps), steps)
    yield from _judge(plan, ends, starts, places, state, fates, runs)
    lost = calm & (fates.codes[runs] == UNSETTLED)
    if lost.any():
        objective = plan.objective(starts, varied)
        before, after = (lengths(objective.gradient(w).T) for w in (starts, places))
        level = lost & (after <= _LEVEL * before)
        fates.codes[runs[level]], fates.near[runs[level]] = RESTING, -1
        fates.steps[runs[lost & ~level]] = plan.steps
    return places, state == STOPPED


def _judge(
    plan: Plan, ends: Ends, starts: Array, places: Array, state: NDArray[np.int8], fates: Fates, runs: Indices
) -> Iterator[None]:
    codes = failures(plan, starts, places, state)
    for kind, reach, otherwise in ((CALM, _CLOSE, UNSETTLED), (STOPPED, _NEAR, HALTED)):
        chosen = (state == kind) & (codes != UNDEFINED)
        if chosen.any():
            found = yield from _ends_of(ends, places[:, chosen], reach)
            codes[chosen] = np.where(found < 0, np.minimum(codes[chosen], otherwise), found)
    fates.codes[runs] = codes
    unsettled = codes == UNSETTLED
    fates.near[runs[unsettled]] = ends.near(places[:, unsettled], _NEAR)


def failures(plan: Plan, starts: Array, places: Array, state: NDArray[np.int8]) -> Indices:
    """DIVERGED or UNDEFINED for the runs that are, and UNSETTLED for all others."""
    problem = plan.problem
    centre, widths = np.mean(problem.demo.view, axis=1)[:, None], view_widths(problem)[:, None]
    before, after = ((abs(w - centre) / widths).max(axis=0) for w in (starts, places))
    costs = problem.cost(places)
    diverged = ~(after <= _FAR * np.maximum(before, 1)) | (abs(costs) > 1e100)
    return np.select([diverged, (state == BROKEN) | np.isnan(costs)], [DIVERGED, UNDEFINED], UNSETTLED)


def _ends_of(ends: Ends, points: Array, reach: float) -> Generator[None, None, Indices]:
    found = ends.near(points, reach)
    unknown = found < 0
    if unknown.any():
        yield from ends.discover(points[:, unknown], reach)
        found[unknown] = ends.near(points[:, unknown], reach)
    return found
