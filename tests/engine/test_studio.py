import numpy as np
import pytest

from gdsim.engine.stage import Stage, drawn_steps
from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.optimizers.descent import GradientDescent
from gdsim.scene.problem import FormulaSpec, SurfaceSpec
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene
from gdsim.scene.view import View

SQUARE = View(range=((-2.01, 2), (-2.01, 2)))


def landscape(text, view=SQUARE):
    return Studio().stage(Scene(problem=FormulaSpec(text=text), view=view)).landscape


def test_an_edit_recomputes_only_what_it_touches():
    studio, scene = Studio(), Scene(runs=(RunSpec(), RunSpec(steps=7)))
    first = studio.stage(scene)
    edited = studio.stage(scene.with_run(1, steps=9))
    assert edited.landscape is first.landscape
    assert edited.tracks[0] is first.tracks[0]
    assert edited.runs[1].steps == 9
    assert studio.stage(edited.scene.with_view(range=SQUARE.range)).tracks == edited.tracks


def test_an_abandoned_run_goes_on_where_it_was(monkeypatch):
    # So that no computer is quick enough to finish before the first picture.
    monkeypatch.setattr("gdsim.engine.studio._FIRST_SECONDS", 0.002)
    monkeypatch.setattr("gdsim.engine.studio._SLICE_SECONDS", 0.001)
    studio, scene = Studio(), Scene(runs=(RunSpec(optimizer=GradientDescent(alpha=1e-6), steps=300_000),))
    early = next(update for update in studio.refine(scene) if isinstance(update, Stage))
    assert not early.runs[0].finished
    (run,) = studio.stage(scene.with_view(range=SQUARE.range)).runs
    assert np.shares_memory(run.path, early.runs[0].path)
    assert run.path[-1, 1] == pytest.approx(5 * (1 - 2e-6) ** 300_000, rel=1e-9)


def test_a_long_run_is_drawn_from_few_steps_and_still_bounces():
    steps, stride = drawn_steps(1_000_000, 3000)
    assert len(steps) <= 3003
    assert steps[:1000].tolist() == list(range(1000))
    assert steps[-1] == 1_000_000
    assert np.diff(steps).max() <= stride
    assert 0.3 < (steps[-500:] % 2).mean() < 0.7


@pytest.mark.parametrize("text", ["1/x + y^2", "1/(x^2+y^2)", "tan(x) + y^2", "1/(x-0.3)^2 + y^2"])
def test_a_pole_is_a_hole(text):
    land = landscape(text)
    assert 0 < np.isnan(land.costs).mean() < 0.2
    assert land.tone(np.nanmedian(land.costs)) > 0.2


@pytest.mark.parametrize(
    "text", ["exp(3x*y)", "exp(-200(x^2+y^2))", "-sqrt(abs(x)) + y^2", "sign(x) + y^2", "x^8 + y^8"]
)
def test_a_steep_but_finite_surface_has_none(text):
    assert np.isfinite(landscape(text).costs).all()


def test_rosenbrocks_valley_gets_contour_levels_and_height():
    land = Studio().stage(Scene(problem=SurfaceSpec(name="rosenbrock"))).landscape
    # Along the valley's floor the cost is (1 − x)², which is 4 at x = −1.
    assert land.tone(4) * 16 > 3
    assert land.height("auto")(100) > 0.2 > land.height("linear")(100)


def test_a_slice_through_the_minimum_holds_a_planar_path():
    formula = FormulaSpec(text="(a-1)^2 + (b-2)^2 + 4(c-3)^2")
    scene = Scene(problem=formula, runs=(RunSpec(start=(0, 0, 0)),))
    stage = Studio().stage(scene)
    plane, path = stage.landscape.plane, stage.runs[0].path
    assert pytest.approx(path, abs=1e-9) == plane.lift(plane.coordinates(path).T).T
    assert sum(float(label.split("(")[1].split("%")[0]) for label in plane.labels) == pytest.approx(100)
    land = Studio().stage(scene.with_view(plane=(2, 0), range=((0, 1), (0, 1)))).landscape
    assert land.plane.labels == ("c", "a")
    assert land.costs[0, 0] == pytest.approx(37)
    with pytest.raises(InputError, match="two different weights"):
        Studio().stage(scene.with_view(plane=(0, 3)))
