"""Verdicts on surfaces whose stationary points are known by construction, however they are placed."""

import math
from dataclasses import dataclass

import numpy as np
import pytest

from tests.engine.runs import RULES, formula, run_of

# The verdict at U = V = 0.
AT_THE_ORIGIN = {
    "U^2 + 7V^2": "minimum",
    "U^2 - V^2": "saddle",
    "-U^2 - 3V^2": "maximum",
    "U^4 + V^4": "minimum",
    "-U^4 - V^4": "maximum",
    "U^2 + V^4": "minimum",
    "U^4 + 0*V": "minimum",
    "(V - U^2)^2": "minimum",
    "abs(U) + V^2": "minimum",
    "U^2 - V^4": "flat",
    "U^2 - V^8": "flat",
    "U^2 + V^3": "flat",
    "U^2 + V^5": "flat",
    "U^3 - 3U*V^2": "flat",
    "0*U + 0*V + 1": "flat",
    "(V - U^2)*(V - 2U^2)": "flat",
    "(U^2 - 2V^2)^2 - 0.001(U^2 + V^2)^2": "flat",  # below zero only in four narrow wedges
}
# Sums of squares: the distance from the valley of minima, and the kind of the origin if it is off it.
VALLEYS = {
    "U^2*V^2": (lambda u, v: min(abs(u), abs(v)), None),
    "(U*V - 1)^2": (lambda u, v: abs(u * v - 1) / math.hypot(u, v, 1e-9), "saddle"),
    "(U^2 + V^2 - 1)^2": (lambda u, v: abs(math.hypot(u, v) - 1), "maximum"),
}


@dataclass
class Placed:
    """A surface in U and V, shifted, turned and stretched."""

    text: str
    centre: np.ndarray
    axes: np.ndarray
    width: float
    height: float

    @staticmethod
    def at_random(shape, seed):
        rng = np.random.default_rng(seed)
        width, height = (10 ** rng.uniform(-6, 6, 2)).tolist()
        centre, angle = width * rng.normal(size=2) * 10.0 ** (3 * (seed % 3)), rng.uniform(0, 6)
        axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        (x, y), text = centre.tolist(), shape
        for name, (a, b) in zip("UV", axes.tolist(), strict=True):
            text = text.replace(name, f"((({a!r})*(x - ({x!r})) + ({b!r})*(y - ({y!r})))/{width!r})")
        return Placed(f"{height!r}*(5 + ({text}))", centre, axes, width, height)

    def run(self, start, steps, rule="gd"):
        rates = dict.fromkeys(("gd", "momentum", "nesterov"), 0.04 * self.width**2 / self.height)
        alpha = rates.get(rule, 0.03 * self.width if rule in RULES[:11] and rule != "adadelta" else 1)
        return run_of(self.text, tuple(self.centre + self.width * (start @ self.axes)), alpha, steps, rule)

    def end_of(self, run):
        return self.axes @ (run.path[-1] - self.centre) / self.width


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("x^4", "minimum"),
        ("-x^4", "maximum"),
        ("x^3", "flat"),
        ("0*x + 2", "flat"),
        ("relu(x)^2", "flat"),
        ("relu(abs(x) - 1)", "flat"),
    ],
)
def test_one_weight_with_no_curvature(text, kind):
    assert run_of(text, (0,), 0.1, 10).verdict.kind == kind


@pytest.mark.parametrize(("power", "kind"), [(3, "flat"), (4, "minimum"), (6, "minimum")])
def test_rounding_in_a_multiplied_out_power_is_not_taken_for_a_slope(power, kind):
    for root in (1, 2, 3, 7, 10):
        terms = [f"({math.comb(power, k) * (-root) ** (power - k)})*x^{k}" for k in range(power + 1)]
        assert run_of(" + ".join(terms), (root,), 0, 1).verdict.kind == kind, root


@pytest.mark.parametrize(("shape", "kind"), AT_THE_ORIGIN.items())
def test_a_start_on_a_stationary_point(shape, kind):
    assert run_of(shape.replace("U", "(x)").replace("V", "(y)"), (0, 0), 0.1, 5).verdict.kind == kind
    assert [Placed.at_random(shape, seed).run(np.zeros(2), 5).verdict.kind for seed in range(3)] == [kind] * 3


@pytest.mark.parametrize("shape", VALLEYS)
def test_every_rule_is_judged_truly_in_a_valley_of_minima(shape):
    gap, origin = VALLEYS[shape]
    for seed, rule in enumerate(RULES):
        placed, start = Placed.at_random(shape, seed % 3), np.array([1.3, 0.4])
        run = placed.run(start, 400 if rule in RULES[:11] else 30, rule)
        end, kind = placed.end_of(run), run.verdict.kind
        if kind == "minimum":
            assert gap(*end) < 0.03 * np.hypot(*(end - start)), rule
        elif kind in ("saddle", "maximum"):
            assert (kind, np.hypot(*end) < 0.01) == (origin, True), rule
        elif gap(*end) < 1e-6 and np.ptp(run.path[-5:], axis=0).max() < 1e-6 * placed.width:
            assert (kind, np.hypot(*end) < 0.01) == ("flat", True), rule  # where two valleys cross


@pytest.mark.parametrize(
    ("text", "start", "alpha"),
    [("(x-1)^2*(y-2)^2", (3, 3), 0.05), ("((x-1e6)*(y-1e6) - 1)^2", (1e6 + 1, 1e6 + 2), 0.1)],
)
def test_a_shifted_valley_is_a_minimum(text, start, alpha):
    assert run_of(text, start, alpha, 300).verdict.kind == "minimum"


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("x^2 - exp(-y^2)", (1, 50)),  # the slope in y has underflowed
        ("(x + y)^2 + exp(x - y)", (-30, 31)),  # it is lost beside the other term
        ("abs(x - 2y) + (2x + y)^3", (0, 0)),
        ("abs(x - 2y) - (2x + y)^2", (0, 0)),
    ],
)
def test_a_floor_that_falls_too_gently_to_follow_is_no_minimum(text, start):
    assert run_of(text, start, 0.1, 200).verdict.kind == "flat"


def test_a_small_surface_in_a_large_view_is_no_plateau():
    text = "(1e5x)^2 - (1e5y)^2"
    assert np.ptp(formula(text).demo.view[0]) > 1
    assert "without end" in run_of(text, (1e-5, 1e-5), 1e-12, 30).verdict.sentence


def test_a_crawl_down_a_bowl_does_not_fall_without_end():
    assert "without end" not in run_of("x^2", (5,), 3e-16, 20).verdict.sentence


def test_the_steps_to_arrive_count_the_last_swing_of_a_long_run():
    # With momentum on x² the error obeys e ← (1 + β − 2α)e − βe₋₁.
    errors = [1.0, 1.0]
    for _ in range(3000):
        errors.append((1.99 - 0.6) * errors[-1] - 0.99 * errors[-2])
    steps = np.flatnonzero(np.abs(errors) > 1e-3)[-1]
    run = run_of("x^2", (1,), 0.3, 50_000, "momentum", beta=0.99)
    assert run.verdict.sentence == f"Reached a minimum at 0 after {steps:,} steps."
