"""Threads may take tiles in any order, and the result must not show it."""

import numpy as np
import pytest

import gdsim
from gdsim.engine.studio import Studio

SCENES = {
    "basins": gdsim.Scene(
        problem=gdsim.FormulaSpec(text="sin(3x)sin(3y) + x^2/9"),
        runs=[gdsim.RunSpec(optimizer=gdsim.Newton(), steps=12)],
        explore=gdsim.BasinMap(size=40),
        view=gdsim.View(range=((-5, 5), (-5, 5))),
    ),
    "sweep": gdsim.Scene(
        problem=gdsim.FormulaSpec(text="tan(x) + y"),
        runs=[
            gdsim.RunSpec(
                optimizer=gdsim.Momentum(alpha=0.22, beta=0, weight_decay=0.75),
                schedule={"name": "step"},
                start=(1e-12, 5),
                noise=gdsim.Noise(size=3),
                stop=gdsim.Stop(step=0.25, cost=0.9),
            )
        ],
        explore=gdsim.Sweep(up="optimizer.beta", steps=12),
    ),
}


def one_by_one(jobs):
    for job in jobs:
        for _ in job:
            yield 0.0


@pytest.mark.parametrize("kind", SCENES)
def test_the_order_of_tiles_changes_nothing(kind, monkeypatch):
    monkeypatch.setattr("gdsim.engine.explore.plan.Plan.tile", 300 if kind == "basins" else 20_000)
    monkeypatch.setattr("gdsim.engine.explore.ends._MOST_ENDS", 30)

    def codes(order):
        monkeypatch.setattr(f"gdsim.engine.explore.{kind}.together", lambda jobs: one_by_one(jobs[::order]))
        with np.errstate(all="ignore"):
            return Studio(31).stage(SCENES[kind]).explored.codes

    forwards = codes(1)
    assert len(np.unique(forwards)) > 1
    np.testing.assert_array_equal(forwards, codes(-1))


def test_tiles_that_find_the_same_ends_give_them_the_same_labels(monkeypatch):
    """Newton's method goes to the nearest whole multiple of π where the start is close to one."""
    monkeypatch.setattr("gdsim.engine.explore.plan.Plan.tile", 100)
    scene = SCENES["basins"].replace(problem=gdsim.FormulaSpec(text="cos(x) + cos(y)"))
    found = gdsim.basins(scene, 40)
    nearest = np.pi * np.round(found.starts / np.pi)
    close = (abs(found.starts - nearest) < 1).all(axis=-1)
    points = np.array([end.w for end in found.ends])
    np.testing.assert_allclose(points[found.codes[close]], nearest[close], atol=1e-6)
    assert len(np.unique(found.codes[close])) == 9
