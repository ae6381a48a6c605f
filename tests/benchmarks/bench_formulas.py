"""Compiling and evaluating formulas, beside SymPy and hand-written NumPy."""

import numpy as np
import sympy

from gdsim.problems.formula import formula_problem
from gdsim.problems.surfaces import surface_problem
from tests.benchmarks.timing import Row, best


def himmelblau_gradient(w):
    x, y = w
    a, b = x * x + y - 11, x + y * y - 7
    return np.array([4 * x * a + 2 * b, 2 * a + 4 * y * b])


def rosenbrock_gradient(w):
    x, y = w
    a = y - x * x
    return np.array([-400 * x * a - 2 * (1 - x), 200 * a])


def fresh_text(rng):
    a, b, c = rng.uniform(1, 3, 3).round(6)
    return f"(x^2 + y - {a})^2 + exp(-{b}*y^2)*sin({c}*x) + log(1 + x^2*y^2)"


def compile_ours(text):
    problem, w = formula_problem(text), np.ones(2)
    return problem.cost(w), problem.gradient(w), problem.hessian(w)


def compile_sympy(text):
    cost, names = sympy.sympify(text), sympy.symbols("x y")
    parts = cost, [cost.diff(name) for name in names], sympy.hessian(cost, names)
    return [sympy.lambdify(names, part, "numpy", cse=True)(1.0, 1.0) for part in parts]


def microseconds(function, w, calls):
    def repeat():
        for _ in range(calls):
            function(w)

    return 1000 * best(repeat, 25) / calls


def rows(seed):
    rng = np.random.default_rng(seed)
    ours, peer = best(lambda: compile_ours(fresh_text(rng))), best(lambda: compile_sympy(fresh_text(rng)))
    yield Row("Text to cost, gradient and Hessian", ours, "SymPy", peer)
    yield Row("Text to view, start and minima", best(lambda: formula_problem(fresh_text(rng)).minima))
    ks = iter(rng.uniform(9, 13, 1000).tolist())
    for what, text in [("quadratic", "x^2 + k*y^2"), ("quartic", "(x^2 + y - k)^2 + (x + y^2 - 7)^2")]:
        taken = best(lambda text=text: formula_problem(f"{text}; k = {next(ks)}").minima)
        yield Row(f"A new constant of a {what} to view, start and minima", taken)
    for what, name, by_hand, shape, calls in [
        ("Rosenbrock's gradient at a point", "rosenbrock", rosenbrock_gradient, (2,), 1000),
        ("Himmelblau's gradient at 8,192 points", "himmelblau", himmelblau_gradient, (2, 8192), 20),
    ]:
        w = rng.uniform(-2, 2, shape)
        ours, peer = microseconds(surface_problem(name).gradient, w, calls), microseconds(by_hand, w, calls)
        yield Row(what, ours, "hand-written NumPy", peer, unit="µs")
