"""What all the runs of an exploration have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from gdsim.arrays import Array
from gdsim.engine.nearby import WithDecay
from gdsim.engine.run import Run
from gdsim.engine.sampling import view_widths
from gdsim.engine.stepper import Stepper
from gdsim.engine.streams import Batches
from gdsim.problems.base import Problem
from gdsim.scene.run import RunSpec

Varied = Mapping[str, Array]

# A run has settled when a step is shorter than this share of the width of the problem's own view.
SETTLED = 1e-6
# A demonstration is over once it looks finished, which is long before it has settled.
PATIENCE = 1000

_TILE_NUMBERS = 66_000  # in one array of weights: a rule's few arrays then stay in the cache
_TILE_WORK = 1_000_000
_SEARCH_PROBES = 12  # about how many evaluations a step of a line search or of Newton's method is worth
_MOST_WORK = 6e9  # the most that the window spends on one exploration, in array elements


@dataclass(frozen=True)
class Plan:
    """Equal plans give equal runs from equal starts."""

    problem: Problem
    spec: RunSpec  # with no start
    seed: int
    alpha: float
    steps: int

    @staticmethod
    def of(run: Run) -> "Plan":
        spec = run.spec.replace(start=None, ghost=False, optimizer=run.spec.optimizer.replace(alpha=None))
        return Plan(run.problem, spec, run.seed, run.alpha, run.planned_steps)

    def lasting(self, steps: int | None) -> "Plan":
        return replace(self, steps=steps or self.steps)

    def patient(self) -> "Plan":
        """With time to settle, unless the run's length was chosen."""
        chosen = self.spec.steps is not None or self.spec.stop.epochs is not None
        return self if chosen else self.lasting(max(self.steps, PATIENCE))

    @property
    def batches(self) -> Batches | None:
        return Batches.of(self.problem, self.spec, self.seed)

    @property
    def tolerance(self) -> float:
        return SETTLED * float(view_widths(self.problem).min())

    @property
    def work(self) -> int:
        """About how many array elements one step of one run passes over."""
        size = len(self.problem.weights)
        work = max(self.problem.work, size, self.batches.size * size if self.batches else 0)
        return work if self.spec.optimizer.takes_batches else _SEARCH_PROBES * max(work, size * size)

    @property
    def tile(self) -> int:
        """How many runs to step together."""
        numbers = _TILE_NUMBERS if self.spec.optimizer.takes_batches else _TILE_NUMBERS // 4
        return max(1, min(numbers // max(len(self.problem.weights), 2), _TILE_WORK // self.work))

    @property
    def affordable(self) -> float:
        """How many runs the window can wait for. Only data limits them."""
        return _MOST_WORK / (self.work * max(self.steps, 1)) if self.problem.rows else np.inf

    def is_shaken(self, varied: Varied) -> bool:
        return bool(self.spec.noise.size or "noise.size" in varied or self.batches)

    def objective(self, starts: Array, varied: Varied) -> WithDecay:
        return WithDecay(self.problem, self.stepper(starts, varied).spec.optimizer.penalty())

    def stepper(self, starts: Array, varied: Varied | None = None, swarm: int | None = None) -> Stepper:
        return Stepper(self.problem, self.spec, self.seed, starts, self.alpha, varied, swarm)


def some_of(varied: Varied, runs: "slice | np.ndarray") -> Varied:
    return {path: values[runs] for path, values in varied.items()}
