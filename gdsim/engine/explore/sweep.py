"""One start, run with many values of one or two settings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array
from gdsim.engine.curvature import stability_limit
from gdsim.engine.explore.arrivals import steps_to_arrive
from gdsim.engine.explore.dials import Dial
from gdsim.engine.explore.ends import Ends
from gdsim.engine.explore.fates import UNSETTLED, Fates, failures
from gdsim.engine.explore.march import March
from gdsim.engine.explore.plan import Plan, some_of
from gdsim.engine.explore.tiles import Task, pieces, together
from gdsim.engine.run import Run
from gdsim.engine.sampling import costs_of
from gdsim.scene.explore import ALPHA


@dataclass(frozen=True, eq=False)
class Swept:
    """Arrays are `(across,)` or `(up, across)`, at each dial's `cells`."""

    dials: tuple[Dial, ...]
    measure: str
    limit: int  # of steps
    start_cost: float
    values: Array  # NaN where there is none
    codes: NDArray[np.int16]  # why there is none: UNSETTLED, DIVERGED or UNDEFINED

    @property
    def best(self) -> tuple[int, ...] | None:
        """The index of the lowest value; of several, the middle one."""
        if np.isnan(self.values).all():
            return None
        lowest = np.argwhere(self.values == np.nanmin(self.values))
        return tuple(lowest[len(lowest) // 2].tolist())

    def settings_at(self, index: tuple[int, ...]) -> list[float]:
        size = len(self.values)
        return [float(dial.cells(size)[at]) for dial, at in zip(self.dials, index[::-1], strict=True)]


def sweep(plan: Plan, start: Array, dials: tuple[Dial, ...], measure: str, size: int) -> Task[Swept]:
    grids = np.meshgrid(*[dial.cells(size) for dial in dials])
    varied = {dial.path: grid.ravel() for dial, grid in zip(dials, grids, strict=True)}
    fates, values = Fates.blank(grids[0].size), np.empty(grids[0].size)
    ends = Ends(plan.problem, plan.spec.optimizer.penalty())

    def job(runs: slice) -> Iterator[None]:
        starts, own = np.repeat(start[:, None], runs.stop - runs.start, axis=1), fates.part(runs)
        if measure == "steps":
            values[runs] = yield from steps_to_arrive(plan, ends.fork(), starts, some_of(varied, runs), own)
            return
        march = March(plan, starts, some_of(varied, runs))
        costs = yield from march.costs_at(plan.steps)
        state, _, places = march.outcome()
        own.codes[:] = failures(plan, starts, places, state)
        values[runs] = np.where(own.codes == UNSETTLED, costs, np.nan)

    yield from together([job(runs) for runs in pieces(len(values), plan.tile)])
    shape, start_cost = grids[0].shape, float(costs_of(plan.problem, start[None])[0])
    return Swept(dials, measure, plan.steps, start_cost, values.reshape(shape), fates.codes.reshape(shape))


def limit_line(run: Run, dials: tuple[Dial, ...]) -> list[Array] | None:
    """The stability limit, as values along each dial. None where it does not apply."""
    limit, others = stability_limit(run), [dial for dial in dials if dial.path != ALPHA]
    if limit is None or len(others) == len(dials):
        return None
    if not others:
        return [np.array([limit.value])]
    rule, values = run.spec.optimizer, others[0].at(np.linspace(0, 1, 65))
    part, field = others[0].path.split(".")
    varied = rule.model_copy(update={field: values}) if part == "optimizer" else rule
    # Weight decay adds to the curvature, but moves any minimum that is not a quadratic's.
    if np.ndim(varied.penalty()) and not limit.is_global:
        return None
    bound, bounds = np.array(rule.stable_below(), float), np.array(varied.stable_below(), float)
    alphas = bounds / (bound / limit.value - rule.penalty() + varied.penalty()) + 0 * values
    return [alphas if dial.path == ALPHA else values for dial in dials]
