import math

import numpy as np
import pytest
from hypothesis import given, settings

from gdsim.problems.formula import formula_problem
from tests.engine.runs import run_of
from tests.problems.strategies import formulas


@pytest.mark.parametrize(
    ("text", "minima", "widest"),
    [
        ("(x-100)^2 + (y+40)^2", [(100, -40)], 20),
        ("x^2 + 1e-20(y-1)^2", [(0, 1)], 20),
        ("x - log(x) + y^2", [(1, 0)], 10),
        ("x log(x) + y log(y)", [(1 / math.e, 1 / math.e)], 4),
        ("x^4 - 1e-4x^2", [(-(5e-5**0.5),), (5e-5**0.5,)], 0.1),
        ("-exp(-100(x^2 + y^2))", [(0, 0)], 1),
        ("x^3 - 3x + y^2", [(1, 0)], 10),
        ("(x-1000)^4 + (y-2)^2", [(1000, 2)], 20),
        ("|x - 30| + |y|", [(30, 0)], 20),
        ("x^2 - |x|", [(-0.5,), (0.5,)], 5),
        ("1e6 + x^4 + y^2", [(0, 0)], 20),
        ("x + 1/x", [(1,)], 10),
        ("1e-30((1-x)^2 + 100(y-x^2)^2)", [(1, 1)], 10),
        ("1e30((1-x)^2 + 100(y-x^2)^2)", [(1, 1)], 10),
        ("cosh(a-1) + cosh(b-2) + cosh(c-3) + cosh(d-4)", [(1, 2, 3, 4)], 20),
        ("cosh(x - 300)", [(300,)], 20),
        ("cosh(x - k) + y^2; k = 1e5", [(1e5, 0)], 20),
        ("cosh(2x - 3y - 100) + cosh(x + y - 300)", [(200, 100)], 20),
        ("1 - exp(-(x - 40)^2 - (y - 25)^2)", [(40, 25)], 10),
        ("(x - 300)exp(x - 300)", [(299,)], 10),
        ("x^-12 - 2x^-6", [(1,)], 2),
        ("4((3.4/x)^12 - (3.4/x)^6)", [(3.4 * 2 ** (1 / 6),)], 4),
        ("1/x^8 + x^2", [(4**0.1,)], 3),
    ],
)
def test_view_holds_the_minima_closely(text, minima, widest):
    problem = formula_problem(text)
    np.testing.assert_allclose(sorted(problem.minima.tolist()), minima, rtol=1e-14, atol=1e-16)
    low, high = np.array(problem.demo.view).T
    assert ((low < minima) & (minima < high)).all()
    assert high - low == pytest.approx(high[0] - low[0])
    assert high[0] - low[0] <= widest


@pytest.mark.parametrize(
    "text",
    [
        *("x + y", "x^2 - y^2", "(x - y)^2", "(x^2 + y^2 - 1)^2", "(x y - 1)^2", "x^3", "tan(x)", "relu(x)"),
        *("exp(x) + y^2", "log(|x|)", "-1/(x^2 + y^2)", "sqrt(1 - x^2 - y^2)", "sigmoid(x)"),
    ],
)
def test_valleys_poles_and_plateaus_are_not_marked(text):
    problem = formula_problem(text)
    assert len(problem.minima) == 0
    assert np.isfinite(problem.cost(np.array(problem.demo.start)))
    assert np.ptp(problem.demo.view[0]) <= 20


@pytest.mark.parametrize("text", ["sin(x)cos(y)", "sin(x/100) + cos(y/100)", "sin(50x)"])
def test_a_pattern_is_shown_for_a_few_periods(text):
    assert 4 <= len(formula_problem(text).minima) <= 25


@pytest.mark.parametrize(
    ("text", "minimum"),
    [
        ("cosh(x - 300)", [300]),
        ("x^-12 - 2x^-6", [1]),
        ("(x - 5)^-12 - 2(x - 5)^-6", [6]),
        ("cosh(x) + y^2", [0, 0]),
        ("exp(x + 3y - 0.1) + exp(x - 3y - 0.1) + exp(-x - 0.1)", [-math.log(2) / 2, 0]),
        ("-cos(x)cos(y)exp(-(x - pi)^2 - (y - pi)^2)", [math.pi, math.pi]),
    ],
)
def test_plain_descent_gets_there_from_the_start_beside_a_wall_or_a_plain(text, minimum):
    run = run_of(text)
    assert run.verdict.kind == "minimum"
    assert run.path[-1] == pytest.approx(minimum, abs=0.01)


@pytest.mark.parametrize(("text", "middle"), [("sigmoid(x - 50)", [50]), ("(x-100)^2 (y-200)^2", [100, 200])])
def test_with_no_single_minimum_the_view_follows_the_shift(text, middle):
    assert np.mean(formula_problem(text).demo.view, axis=1) == pytest.approx(middle)


def test_rounding_marks_no_minima_along_a_distant_valley():
    assert len(formula_problem("((x - 1e6)(y - 1e6) - 1)^2").minima) == 0


def test_start_is_inside_a_distant_domain():
    assert formula_problem("log(x - 100)").demo.start[0] > 100


@pytest.mark.parametrize(
    "text", ["|x - y|", "(x + y - 1)^4", "(y - x^2)^2", "(y - sin(x))^2", "(x^2 - 2)^3 + y"]
)
def test_a_valley_gets_a_view_of_its_own_size(text):
    problem = formula_problem(text)
    assert len(problem.minima) == 0
    assert 1 <= np.ptp(problem.demo.view[0]) <= 20


def test_inflections_are_not_minima():
    assert formula_problem("(x^2 - 2)^3").minima.tolist() == [[0]]


def test_start_is_above_the_basin():
    assert formula_problem("x^3 - 3x + y^2").demo.start[0] > -1


def test_view_holds_still_while_a_constant_moves():
    assert len({formula_problem(f"x^2 + k y^2; k = {k}").demo.view for k in (-3, 0, 0.1, 10, 50)}) == 1


@pytest.mark.parametrize(
    ("text", "quadratic", "lowest"),
    [
        ("x^2 + x y + y^2/k - 3x; k = 1", True, -3),
        ("(x - y - 1)^2 + 2", True, 2),
        ("x^2 + y", True, None),
        ("x^2 - y^2", True, None),
        ("(x^2 - 2)^2", False, 0),
        ("x^2 + k x^4; k = -0.01", False, None),
        ("x^3 - 3x", False, None),
        ("x^2 + |x|", False, 0),
    ],
)
def test_optimum_only_where_certain(text, quadratic, lowest):
    problem = formula_problem(text)
    assert problem.quadratic == quadratic
    assert (problem.optimum and problem.optimum.cost) == pytest.approx(lowest)


@pytest.mark.parametrize("value", [0, 10, -0.003, 5e-324, 1.7e308])
def test_slider_holds_its_value(value):
    (constant,) = formula_problem(f"k x^2; k = {value}").constants
    low, high = constant.interval
    assert -math.inf < low <= constant.value == value <= high < math.inf


@settings(derandomize=True, deadline=None, max_examples=40)
@given(formulas(kinks=True))
def test_marked_minima_are_lower_than_their_surroundings(text):
    problem = formula_problem(text)
    angles = np.linspace(0, 2 * np.pi, 32)
    ring = 1e-6 * np.ptp(problem.demo.view[0]) * np.array([np.cos(angles), np.sin(angles)])
    with np.errstate(all="ignore"):
        for w in problem.minima:
            assert problem.cost(w[:, None] + ring).min() >= problem.cost(w) - 1e-13
