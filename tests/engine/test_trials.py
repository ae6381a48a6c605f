"""The automatic α of rules that are apt to bounce."""

import numpy as np
import pytest

import gdsim
from gdsim.engine.trials import usual_alpha
from gdsim.problems.surfaces import surface_problem
from tests.engine.runs import fit, run_of


@pytest.mark.parametrize("rule", ["adagrad", "nadam"])
def test_a_run_rests_in_a_well_rather_than_bouncing_among_them(rule):
    run = run_of(surface_problem("ackley"), rule=rule)
    assert run.verdict.kind == "minimum"
    assert run.path[-1] == pytest.approx(run.path[-1].round(), abs=0.06)  # the wells are near whole numbers


@pytest.mark.parametrize(
    ("name", "rule"),
    [("rosenbrock", "adadelta"), ("beale", "adadelta"), ("beale", "lion"), ("flat-bottom", "lion")],
)
def test_a_run_gets_low_without_bouncing(name, rule):
    run = run_of(surface_problem(name), rule=rule)
    assert run.verdict.kind == "descending"
    assert run.costs[-1] < 3e-3 * run.costs[0]  # the least cost of each is zero


@pytest.mark.parametrize(
    ("name", "model", "rule"),
    [
        ("blobs", {"model": "logistic"}, "rmsprop"),
        ("saturation", {"model": "formula", "formula": "a*(1 - exp(-b*x))"}, "adadelta"),
    ],
)
def test_the_alpha_holds_for_the_whole_of_a_long_fit(name, model, rule):
    run = run_of(fit(gdsim.open_data(name), **model), rule=rule)
    first, last = (np.linalg.norm(run.problem.gradient(w.copy())) for w in run.path[[0, -1]])
    assert (run.steps > 1000, run.verdict.kind) == (True, "minimum")
    assert last < 1e-3 * first


def test_lion_cannot_rest_at_a_fixed_alpha_and_is_offered_a_decay():
    run = run_of(surface_problem("parabola"), rule="lion")
    assert abs(np.diff(run.path[:, 0])) == pytest.approx(run.alpha)
    assert run.verdict.remedy.label == "Let α decay to zero"


def test_a_chaotic_run_is_not_chosen_for_its_luck():
    """With α near 1 NAdam hops among Ackley's wells, and rounding decides whether it is last seen low."""
    problem = surface_problem("ackley")
    for nudge in range(12):
        start = tuple(np.multiply(problem.demo.start, 1 + nudge * 2.0**-52))
        assert usual_alpha(problem, gdsim.RunSpec(optimizer=gdsim.NAdam(), start=start)) < 0.15
