"""The facts of a run that a verdict rests on, and the phrases that quote them."""

from functools import cached_property

import numpy as np

from gdsim.arrays import Array
from gdsim.engine import remedies
from gdsim.engine.arrival import radius_of
from gdsim.engine.curvature import stability_limit
from gdsim.engine.nearby import WithDecay
from gdsim.engine.run import Run
from gdsim.engine.sampling import costs_of, length
from gdsim.engine.trend import Trend
from gdsim.problems.models.base import DataProblem
from gdsim.text import count, number, point


class Case:
    def __init__(self, run: Run) -> None:
        self.run, self.problem, self.w = run, run.problem, run.path[-1]
        self.surface = WithDecay(run.problem, run.spec.optimizer.penalty())
        self.start_cost, self.cost = run.costs_at(np.array([0, run.steps])).tolist()
        self.alpha = remedies.final_alpha(run)
        self.noisy = bool(run.spec.noise.size or run.batches)
        self.after = f"after {count(run.steps, 'step')}"
        self.radius = float(radius_of(run.problem, run.path[0], self.w))

    @cached_property
    def trend(self) -> Trend:
        return Trend(self.run)

    def place(self, w: Array, grain: float = 0.0) -> str:
        scaled = isinstance(self.problem, DataProblem) and self.problem.standardised
        return ("standardised weights " if scaled else "") + point(np.where(abs(w) < grain, 0, w))

    def alpha_is_spent(self) -> bool:
        first, last = self.run.alphas_at(np.array([0, self.run.steps]))
        return bool(last == 0 or (last < 1e-3 * self.alpha and last < first))

    def must_diverge(self) -> bool:
        limit = stability_limit(self.run) if self.problem.quadratic else None
        return limit is not None and self.alpha > limit.value * (1 + 1e-12)

    def over_limit(self) -> str:
        alpha, limit = self.alpha, stability_limit(self.run)
        if limit is None or alpha < limit.value * (1 - 1e-12):
            return ""
        digits = next((n for n in range(4, 12) if number(alpha, n) != number(limit.value, n)), 0)
        start = f"α = {number(alpha, digits or 4)} is {'above' if digits else 'exactly'}"
        value = number(limit.value, digits or 4)
        if limit.at is None:
            return f"{start} this surface's limit of {value}"
        place = self.place(limit.at, 1e-9 * length(limit.at - self.run.path[0]))
        return f"{start} the limit of {value} for the minimum at {place}"

    def lower_minimum(self, w: Array) -> str:
        if self.problem.rows or self.surface.decay or not len(self.problem.minima):
            return ""
        best = self.problem.minima[0]
        here, there = costs_of(self.problem, np.array([w, best]))
        lower = here - there > 1e-3 * abs(self.start_cost - here) + 1e-9 * abs(here)
        return (
            f"There is a lower one at {self.place(best, 1e-6 * self.radius)}."
            if lower and length(best - w) > 10 * self.radius
            else ""
        )
