"""Many steps at once are made in Python's floats, and must equal the same steps singly to the bit."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gdsim.engine.stepper import Stepper
from gdsim.optimizers.base import Optimizer
from gdsim.optimizers.descent import GradientDescent
from gdsim.optimizers.schedules import Exponential
from gdsim.scene.run import Branch, Noise, RunSpec
from tests.engine.runs import formula

STEPS = 150
FIRST_ORDER = [kind for kind in Optimizer.registry.values() if kind.takes_batches]
COSTS = {
    "x^4 - 3x^2 + k x; k = 0.7": [0.3],
    "9(y - x^2)^2 + (1 - x)^2": [-1.2, 1],
    "cosh(x - 1) + |x + y| + y^4/4 + sigmoid(z) z^2 + sin(x z)/5": [1, 2, -1],
}
SETTINGS = [
    {},
    {"noise": Noise(size=0.01), "schedule": Exponential(gamma=0.99)},
    {"noise": Noise(size=0.1, on="gradient"), "branches": (Branch(at=200, alpha=0.002),)},
]


def unrolls_alike(text, start, spec):
    """Whether there was a loop to compare."""
    whole, singly = (Stepper(formula(text), spec, 3, np.array(start, float), 0.01) for _ in range(2))
    for _ in range(2):
        path, expected = np.empty((2, STEPS, len(start)))
        whole.advance(STEPS, path)
        for step in range(STEPS):
            singly.advance(1, expected[step:])
        assert_array_equal(path, expected)
        assert_array_equal(whole.previous, singly.previous)
        for item, same in zip(whole.state, singly.state, strict=True):
            assert_array_equal(item, same, strict=True)
    return whole._loop is not None


@pytest.mark.parametrize("kind", FIRST_ORDER)
def test_every_first_order_rule(kind):
    for text, start in COSTS.items():
        for decay, settings in zip((0, 0, 0.1), SETTINGS, strict=True):
            assert unrolls_alike(text, start, RunSpec(optimizer=kind(weight_decay=decay), **settings))


@pytest.mark.parametrize("kind", FIRST_ORDER)
@pytest.mark.parametrize(
    ("text", "start"), [("y/x", [0, 1]), ("x^2 + y^2", [0, 1]), ("sqrt(x)", [0.1]), ("-x^8", [1e30])]
)
def test_poles_holes_and_overflow(kind, text, start):
    bare = {"epsilon": 0} if "epsilon" in kind.model_fields else {}
    assert unrolls_alike(text, start, RunSpec(optimizer=kind(**bare)))


@pytest.mark.parametrize(
    "move",
    [
        lambda g, t: -np.tanh(g),
        lambda g, t: -g / np.linalg.norm(g),
        lambda g, t: -g[::-1].copy(),
        lambda g, t: -g if t % 2 else -2 * g,
        lambda g, t: -g if t > 5 else -2 * g,
        lambda g, t: -(g**3),
        lambda g, t: -g * np.array([1.0, 2.0]),
    ],
)
def test_a_rule_that_asks_more_of_arrays_gets_them(monkeypatch, move):
    monkeypatch.setattr(GradientDescent, "update", lambda _, w, g, s, alpha, t, __: (alpha * move(g, t), s))
    assert not unrolls_alike("x^2 + 2y^2", [0.5, 0.3], RunSpec())


def test_clipping_gets_arrays():
    assert not unrolls_alike("x^2 + 2y^2", [5, 3], RunSpec(clip=1))
