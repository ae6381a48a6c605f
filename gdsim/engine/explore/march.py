"""A tile of runs that step together, from which each drops out where it would end alone."""

from collections.abc import Generator, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.explore.plan import Plan, Varied
from gdsim.engine.sampling import lengths

GOING, CALM, STOPPED, BROKEN = range(4)
STRIDE = 4  # steps between two looks at which runs have ended

_QUICK_WORK = 100_000  # a step of less is too brief to pause after


class _Dropped(NamedTuple):
    runs: Indices
    step: int
    trail: list[Array]  # their weights before the last stride, and after each of its steps
    met: Mask | None  # (steps, runs): where a stop rule fired


class Outcome(NamedTuple):
    """It is only good until the next step."""

    state: NDArray[np.int8]  # GOING, CALM, STOPPED by a stop rule, or BROKEN: no longer finite
    steps: NDArray[np.int32]
    places: Array  # where each run is, or last was finite


class March:
    """A run whose last step in a stride is no longer than `tolerance` is calm, and drops out."""

    def __init__(
        self,
        plan: Plan,
        starts: Array,
        varied: Varied | None = None,
        swarm: int | None = None,
        tolerance: float | None = None,
    ) -> None:
        self._plan, self._work = plan, plan.work
        self._stepper = plan.stepper(starts, varied, swarm)
        self._calm = -1.0 if tolerance is None else tolerance**2
        count, stop = starts.shape[1], plan.spec.stop
        self._going = np.arange(count)
        self._outcome = Outcome(
            np.full(count, GOING, np.int8), np.full(count, plan.steps, np.int32), np.empty(starts.shape)
        )
        self._last_step = (self._going[:0], starts[:, :0], starts[:, :0])
        # Dropped runs wait here to be looked at together, which takes far fewer calls.
        self._dropped: list[_Dropped] = []
        self._has_rules = (stop.step, stop.gradient, stop.cost) != (None, None, None)

    @property
    def step(self) -> int:
        return self._stepper.step

    @property
    def done(self) -> bool:
        return self.step >= self._plan.steps or not len(self._going)

    def outcome(self) -> Outcome:
        self._record()
        if len(self._going) == len(self._outcome.state):
            return self._outcome._replace(places=self._stepper.w)
        self._place(self._going, self._stepper.w)
        return self._outcome

    def costs_at(self, step: int) -> Generator[None, None, Array]:
        """Go on to `step`, and give the costs there. A run that is no longer finite has an infinite one."""
        yield from self.until(step)
        state, _, places = self.outcome()
        costs = self._plan.problem.cost(places)
        return np.where((state == BROKEN) | ~np.isfinite(costs), np.inf, costs)

    def restless(self, tolerance: float) -> Indices:
        """The runs whose last step was longer than this."""
        runs, before, after = self._last_step
        return runs[_squares(after, before) > tolerance**2]

    def until(self, step: int) -> Iterator[None]:
        """Make the steps up to `step`, yielding between them."""
        stepper, last = self._stepper, min(step, self._plan.steps)
        while stepper.step < last and len(self._going):
            count, path = min(STRIDE, last - stepper.step), [stepper.w]
            for steps in [count] if self._work * len(self._going) < _QUICK_WORK else [1] * count:
                made: Any = [None] * steps  # a list takes the weights without copying them
                stepper.advance(steps, made)
                path += made
                yield
            self._drop(path)

    def _drop(self, path: list[Array]) -> None:
        self._last_step = (self._going, path[-2], path[-1])
        # Where only overflow can end a run, a look at the whole tile rules it out.
        if self._calm < 0 and not self._has_rules and _is_modest(path[-1]):
            return
        moved = _squares(path[-1], path[-2])
        goes = moved > self._calm
        goes &= moved < np.inf
        met = np.array([self._meets_rule(*pair) for pair in pairwise(path)]) if self._has_rules else None
        if met is not None:
            goes &= ~met.any(axis=0)
        (over,) = (~goes).nonzero()
        if not len(over):
            return
        if self._dropped and len(self._dropped[0].trail) != len(path):
            self._record()
        trail = [w.take(over, axis=1, mode="clip") for w in path]
        self._dropped.append(
            _Dropped(self._going.take(over), self.step, trail, None if met is None else met[:, over])
        )
        (kept,) = goes.nonzero()
        self._going = self._going.take(kept)
        self._stepper.keep(kept)

    def _record(self) -> None:
        """Find the very step at which each dropped run ended, and why."""
        if not self._dropped:
            return
        groups, steps, trails, mets = zip(*self._dropped, strict=True)
        self._dropped = []
        runs, trail = np.concatenate(groups), [np.concatenate(w, axis=1) for w in zip(*trails, strict=True)]
        short = _squares(trail[-1], trail[-2]) <= self._calm
        state, last = np.where(short, np.int8(CALM), np.int8(BROKEN)), trail[-1]
        back = np.zeros(len(runs), np.int8)  # from the stride's last step
        for later in range(len(trail) - 2, 0, -1):
            short &= _squares(trail[later], trail[later - 1]) <= self._calm
            back += short
        if self._has_rules or (state == BROKEN).any():
            lost = (~np.isfinite(trail[1:]).all(axis=1)).sum(axis=0)
            if self._has_rules:
                met = np.concatenate(mets, axis=1)
                state[met.any(axis=0)] = STOPPED
                lost = np.where(state == STOPPED, len(met) - 1 - met.argmax(axis=0), lost)
            back = np.where(state == CALM, back, lost)
            last = np.array(trail)[len(trail) - 1 - lost, :, np.arange(len(runs))].T
        self._outcome.state[runs] = state
        self._outcome.steps[runs] = np.array(steps, np.int32).repeat([len(group) for group in groups]) - back
        self._place(runs, last)

    def _place(self, runs: Indices, points: Array) -> None:
        for row, values in zip(self._outcome.places, points, strict=True):
            row[runs] = values

    def _meets_rule(self, before: Array, after: Array) -> Mask:
        problem, stop = self._plan.problem, self._plan.spec.stop
        met = np.zeros(after.shape[1], bool)
        if stop.step is not None:
            met |= lengths((after - before).T) <= stop.step
        if stop.gradient is not None:
            met |= lengths(problem.gradient(after).T) <= stop.gradient
        if stop.cost is not None:
            met |= problem.cost(after) <= stop.cost
        return met


def _is_modest(w: Array) -> bool:
    """Far from overflow. `argmax` also finds a NaN, and keeps other threads waiting less than `max` does."""
    return bool(w.item(w.argmin()) > -1e150 and w.item(w.argmax()) < 1e150)


def _squares(a: Array, b: Array) -> Array:
    difference = a - b
    difference *= difference
    # A reduction over so short an axis is much slower than one addition.
    return difference[0] + difference[1] if len(difference) == 2 else difference.sum(axis=0)
