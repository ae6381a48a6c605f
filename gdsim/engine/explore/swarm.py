"""Many walkers, kept at enough steps to be played."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gdsim.arrays import Array, Indices, Interval
from gdsim.engine.explore.basins import grid_starts
from gdsim.engine.explore.march import March
from gdsim.engine.explore.plan import Plan
from gdsim.engine.explore.tiles import Task, pieces, together
from gdsim.engine.plane import Plane
from gdsim.engine.stage import drawn_steps

BAND = (0.1, 0.9)
_MOST_KEPT = 4_000_000  # places, which take 16 bytes each with their costs
_MOST_SHUFFLES = 100
_TILE = 5000


@dataclass(frozen=True, eq=False)
class Flock:
    """A walker that is no longer finite has no place, and an infinite cost."""

    plane: Plane
    range: tuple[Interval, ...]
    steps: Indices  # those that are kept
    across: NDArray[np.float32]  # (steps, axes, walkers), from 0 to 1 over `range`
    costs: Array  # (steps, walkers)
    low: Array
    median: Array
    high: Array
    mean: Array

    @property
    def walkers(self) -> int:
        return self.costs.shape[1]

    def index_at(self, step: int) -> int:
        return int(self.steps.searchsorted(step, "right")) - 1

    def coordinates(self, index: int) -> Array:
        """On the plane, shape `(axes, walkers)`."""
        low, high = np.array(self.range).T[..., None]
        return low + self.across[index] * (high - low)


def release(
    plan: Plan, plane: Plane, view: tuple[Interval, ...], start: Array | None, walkers: int
) -> Task[Flock]:
    """From a grid each walker is the single run from its start. From `start` each has its own randomness."""
    # The runs of a tile share their batches, so each order of the rows needs a tile and a seed.
    shuffled = start is not None and plan.batches is not None and plan.spec.shuffle
    if start is None:
        side = walkers if len(view) == 1 else int(walkers**0.5)
        starts = grid_starts(plane, view, side, np.arange(side ** len(view)))
    else:
        count = min(walkers, _MOST_SHUFFLES) if shuffled and not plan.spec.noise.size else walkers
        starts = np.repeat(start[:, None], count, axis=1)
    count = starts.shape[1]
    steps, _ = drawn_steps(plan.steps, min(_MOST_KEPT // count, 2000))
    across, costs = np.empty((len(steps), len(view), count), np.float32), np.empty((len(steps), count))
    low, high = np.array(view).T[..., None]

    def job(number: int, runs: slice) -> Iterator[None]:
        own = replace(plan, seed=plan.seed + number) if shuffled else plan
        march = March(own, starts[:, runs], swarm=None if start is None else number)
        for index, step in enumerate(steps.tolist()):
            costs[index, runs] = yield from march.costs_at(step)
            unit = (plane.coordinates(march.outcome().places.T).T - low) / (high - low)
            across[index, :, runs] = np.where(costs[index, runs] == np.inf, np.nan, unit)
            yield

    tile = min(plan.tile, -(-count // _MOST_SHUFFLES) if shuffled else _TILE)
    yield from together([job(*each) for each in enumerate(pieces(count, tile))])
    ranks = np.round(np.array([BAND[0], 0.5, BAND[1]]) * (count - 1)).astype(np.intp)
    summary = np.empty((4, len(steps)))
    for some in pieces(len(steps), max(200_000 // count, 1)):
        with np.errstate(all="ignore"):
            summary[:, some] = *np.sort(costs[some])[:, ranks].T, costs[some].mean(axis=1)
        yield 1.0
    return Flock(plane, view, steps, across, costs, *summary)
