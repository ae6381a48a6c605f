"""A formula as a problem to minimise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from gdsim.arrays import Array, Interval, read_only
from gdsim.problems.base import Demo, Optimum, Problem
from gdsim.problems.formula.compiled import compile_formula
from gdsim.problems.formula.definition import Formula, parse
from gdsim.problems.formula.framing import choose_demo
from gdsim.problems.formula.graph import degrees, in_order, never_negative
from gdsim.problems.formula.latex import name_latex
from gdsim.problems.formula.origins import origins_of
from gdsim.problems.formula.stationary import minima_in, quadratic_centre

_KINKED = ("abs", "min", "max", "relu", "sqrt", "power")


@dataclass(frozen=True)
class Constant:
    """A named number in a formula, and its slider."""

    name: str
    label: str
    value: float
    interval: Interval
    log: bool = False


def _slider(name: str, value: float) -> Constant:
    """Both ways from zero to a round number at least three times the value."""
    size = min(max(abs(value), 1e-300), 1e300) if value else 1.0
    decade = math.floor(math.log10(size))
    ends = (float(f"{factor}e{decade}") for factor in (5, 10, 20, 50))
    reach = max(next(end for end in ends if end >= 3 * size), abs(value))
    return Constant(name, name, value, (-reach, reach))


class FormulaProblem(Problem):
    def __init__(self, formula: Formula, constants: Sequence[Constant], title: str) -> None:
        self.formula = formula
        self.text = formula.text
        self.title = title
        self.weights = formula.names
        self.constants = tuple(constants)
        self._compiled = compile_formula(formula, formula.names)
        self._values = tuple(formula.constants.values())
        self.quadratic = self._compiled.degree <= 2

    def cost(self, w: Array) -> Array:
        return self._compiled.value(w, self._values)

    def gradient(self, w: Array) -> Array:
        return self._compiled.gradient(w, self._values)

    @property
    def gradient_of_floats(self) -> Callable[..., Sequence[float]]:
        return self._compiled.gradient_of_floats(self._values)

    def hessian(self, w: Array) -> Array:
        return self._compiled.hessian(w, self._values)

    def expansion(self, w: Array) -> Array:
        return self._compiled.expansion(w, self._values)

    @property
    def latex(self) -> str:
        names = [name_latex(name) for name in self.weights]
        if len(names) > 4:
            names[1:-1] = [r"\ldots"]
        return f"f({', '.join(names)}) = {self.formula.latex}"

    @cached_property
    def demo(self) -> Demo:
        return choose_demo(self, partial(origins_of, self.formula))

    @cached_property
    def minima(self) -> Array:
        if not self.quadratic:
            kinked = any(item.op in _KINKED for item in in_order([self.formula.graph]))
            return read_only(minima_in(self, self.demo.view, kinked))
        centre = quadratic_centre(self, len(self.weights))
        isolated = [centre[0]] if centre and centre[1][0] > 0 else []
        return read_only(np.array(isolated).reshape(-1, len(self.weights)))

    @cached_property
    def optimum(self) -> Optimum | None:
        if self.quadratic:
            centre = quadratic_centre(self, len(self.weights))
            return self._optimum_at(centre[0]) if centre and centre[1][0] >= 0 else None
        graph = self.formula.graph
        if min(self._values, default=0) < 0 or not never_negative(graph, degrees(graph, self.weights)):
            return None
        if not len(self.minima):
            return None
        # A sum of squares can do no better than zero, give or take the rounding of the weights.
        w = self.minima[0]
        with np.errstate(all="ignore"):
            is_zero = self.cost(w) <= np.nan_to_num(1e-30 * np.abs(self.hessian(w)).max() * (w @ w), posinf=0)
        return self._optimum_at(w) if is_zero else None

    @np.errstate(all="ignore")
    def _optimum_at(self, w: Array) -> Optimum | None:
        cost = float(self.cost(w))
        return Optimum(tuple((w + 0.0).tolist()), cost) if math.isfinite(cost) else None


@lru_cache(maxsize=64)
def formula_problem(text: str) -> FormulaProblem:
    formula = parse(text)
    sliders = [_slider(name, value) for name, value in formula.constants.items()]
    return FormulaProblem(formula, sliders, text.strip())
