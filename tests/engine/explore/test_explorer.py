import numpy as np
import pytest

import gdsim
from gdsim import BasinMap, GradientDescent, Momentum, Noise, RunSpec, Scene, SurfaceSpec, Swarm, Sweep
from gdsim.engine.explore.dials import sweepable, with_value
from gdsim.engine.explore.sweep import limit_line
from gdsim.engine.explore.tune import tuned
from gdsim.engine.stage import Stage
from gdsim.engine.studio import Studio
from gdsim.optimizers.base import Optimizer


def bowl(explore, optimizer=None, **run):
    spec = RunSpec(optimizer=optimizer or GradientDescent(alpha=0.1), **{"start": (5, 5), **run})
    return Scene(runs=[spec], explore=explore)


def explored(scene):
    return Studio(9).stage(scene).explored


def test_final_cost_against_alpha_follows_the_closed_form():
    swept = explored(bowl(Sweep(measure="cost", low=0.01, high=0.45), steps=10))
    alphas = swept.dials[0].cells(len(swept.values))
    np.testing.assert_allclose(swept.values, 50 * (1 - 2 * alphas) ** 20, rtol=1e-9)


def test_the_bowl_is_quickest_at_a_half_and_diverges_above_one():
    swept = explored(bowl(Sweep()))
    alphas = swept.dials[0].cells(len(swept.values))
    assert swept.settings_at(swept.best)[0] == pytest.approx(0.5, rel=0.02)
    assert (swept.codes[alphas > 1.01] == gdsim.Basins.DIVERGED).all()
    assert np.isfinite(swept.values[(alphas > 0.01) & (alphas < 0.99)]).all()


def test_the_limit_on_a_map_of_alpha_and_beta_is_one_plus_beta():
    stage = Studio(9).stage(bowl(Sweep(up="optimizer.beta", steps=5), Momentum(alpha=0.1)))
    alphas, betas = limit_line(stage.runs[0], stage.explored.dials)
    np.testing.assert_allclose(alphas, 1 + betas)
    assert stage.explored.dials[0].high > alphas.max()


@pytest.mark.parametrize("name", Optimizer.registry)
def test_every_setting_of_every_rule_sweeps_as_single_runs_do(name):
    scene = bowl(None, Optimizer.named(name)(alpha=0.1), steps=3, schedule=gdsim.Exponential(), start=(2, 1))
    scene = scene.replace(problem=gdsim.FormulaSpec(text="x^2 + 3y^2 + 0.1x^4 + 1"))
    studio = Studio(9)
    for path in sweepable(scene.runs[0]):
        swept = studio.stage(scene.replace(explore=Sweep(across=path, measure="cost"))).explored
        for cell in (30, 300):
            spec = with_value(scene.runs[0], path, swept.settings_at((cell,))[0])
            assert swept.values[cell] == pytest.approx(
                gdsim.simulate(scene.replace(runs=[spec]))[0].costs[-1]
            )


def test_a_setting_that_the_rule_lacks_gives_way():
    sweep = Sweep(across="optimizer.rho", up="optimizer.beta", low=0.5, high=7, steps=2)
    dials = explored(bowl(sweep, gdsim.Adam())).dials
    assert [dial.symbol for dial in dials] == ["α", "β₁"]
    assert explored(bowl(Sweep(across="optimizer.beta", high=7, steps=2), Momentum())).dials[0].high < 1


@pytest.mark.parametrize(("alpha", "steps"), [(0.01, 600), (0.6, 20)])
def test_the_long_run_mean_cost_of_a_swarm_is_the_closed_form(alpha, steps):
    swarm = Swarm(walkers=10_000, origin="start")
    flock = explored(bowl(swarm, GradientDescent(alpha=alpha), noise=Noise(size=0.1), steps=steps))
    assert flock.mean[-1] == pytest.approx(2 * 0.1**2 / 3 / (1 - (1 - 2 * alpha) ** 2), rel=0.03)
    assert len(np.unique(flock.costs[-1])) == 10_000
    assert flock.costs.size <= 4_100_000
    np.testing.assert_allclose(flock.median, np.median(flock.costs, axis=1), rtol=0.01)


def test_walkers_from_a_grid_are_the_single_runs():
    scene = bowl(Swarm(walkers=25), gdsim.Adam(alpha=0.3), noise=Noise(size=0.1), stop=gdsim.Stop(cost=1))
    flock = explored(scene)
    for walker in (0, 7, 24):
        start = tuple(flock.coordinates(0)[:, walker].round(5))
        (run,) = gdsim.simulate(scene.with_run(0, start=start))
        expected = run.costs[np.minimum(flock.steps, run.steps)]
        np.testing.assert_allclose(flock.costs[:, walker], expected, rtol=1e-4)


def test_with_batches_each_walker_has_its_own_order_of_rows():
    problem = gdsim.DataSpec(data=gdsim.open_data("iris", target=4, features=[3]))
    scene = bowl(Swarm(walkers=20, origin="start"), batch_size=5, steps=10).replace(problem=problem)
    costs = explored(scene).costs
    assert len(np.unique(costs[-1])) == 20
    np.testing.assert_allclose(costs[:, 0], gdsim.simulate(scene)[0].costs)


def test_tuning_keeps_an_alpha_near_overflow_that_nothing_beats():
    (run,) = tuned(gdsim.simulate(bowl(None, GradientDescent(alpha=1.7e308), start=(0, 0), steps=5)))
    assert run.optimizer.alpha == 1.7e308


def test_tuning_finds_the_textbook_alpha_under_one_budget():
    runs = [RunSpec(steps=10, start=(5, 5)), RunSpec(optimizer=gdsim.Adam(), steps=60), RunSpec(ghost=True)]
    scene = Scene(problem=gdsim.FormulaSpec(text="x^2 + 9y^2"), runs=runs)
    descent, adam, ghost = tuned(gdsim.simulate(scene))
    assert descent.optimizer.alpha == pytest.approx(2 / (2 + 18), rel=0.05)
    assert (descent.steps, adam.steps, ghost) == (60, 60, runs[2])


def test_a_map_is_coarse_first_and_kept_while_edits_leave_it_alone():
    studio, scene = Studio(9), bowl(BasinMap(size=200), GradientDescent(alpha=0.3))
    maps = [u.explored for u in studio.refine(scene) if isinstance(u, Stage) and u.explored]
    assert len(maps[0].labels) < len(maps[-1].labels) == 200
    assert studio.stage(scene.with_run(0, start=(1, 1)).with_view(height="log")).explored is maps[-1]
    other = scene.with_run(0, optimizer=GradientDescent(alpha=0.2))
    assert next(u for u in studio.refine(other) if isinstance(u, Stage)).explored is not None
    assert (studio.stage(other).explored.steps == gdsim.basins(other, 200).steps).all()
    assert studio.stage(scene.replace(explore=None)).explored is None


@pytest.mark.parametrize("explore", [BasinMap(size=9), Sweep(up="noise.size"), Swarm(origin="start")])
def test_an_exploration_is_saved(explore, tmp_path):
    scene = Scene(problem=SurfaceSpec(name="beale"), explore=explore)
    gdsim.save(scene, tmp_path / "a.gdsim")
    assert gdsim.load(tmp_path / "a.gdsim") == scene


def test_the_steps_of_a_sweep_follow_the_closed_form():
    swept = explored(bowl(Sweep(low=0.01, high=0.95)))
    shrink = abs(1 - 2 * swept.dials[0].cells(len(swept.values)))
    np.testing.assert_array_equal(swept.values, np.ceil(np.log(1e-3) / np.log(shrink)))


@pytest.mark.parametrize(
    ("text", "rule", "run"),
    [
        ("x^2 + 9y^2", Momentum(), {}),
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", gdsim.Adam(), {}),
        ("x^4 + y^4", GradientDescent(), {}),
        ("|x| + |y|", GradientDescent(), {"schedule": gdsim.Exponential()}),
        ("(x - 2y)^2", Momentum(beta=0.5), {}),
        ("x^2 + 9y^2", GradientDescent(), {"stop": gdsim.Stop(gradient=1e-6)}),
    ],
)
def test_a_sweep_counts_the_steps_that_the_verdict_gives(text, rule, run):
    scene = bowl(Sweep(), rule, start=(2, 1.5), steps=600, **run).replace(
        problem=gdsim.FormulaSpec(text=text)
    )
    swept = explored(scene)
    cells = np.flatnonzero(np.isfinite(swept.values))
    for cell in cells[np.linspace(0, len(cells) - 1, 8).astype(int)]:
        spec = with_value(scene.runs[0], "optimizer.alpha", swept.settings_at((cell,))[0])
        verdict = gdsim.simulate(scene.replace(runs=[spec]))[0].verdict
        assert (verdict.kind, f" after {swept.values[cell]:.0f} step" in verdict.sentence) == (
            "minimum",
            True,
        )
