import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtGui import QImage

from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.figures.canvas import Canvas, inking
from gdsim.figures.figure import Frame, Style
from gdsim.figures.ink import Ink
from gdsim.figures.layout import FIGURES, arrange
from gdsim.figures.theme import DARK, LIGHT
from gdsim.optimizers.base import Optimizer
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.problem import FormulaSpec, SurfaceSpec
from gdsim.scene.run import Noise, RunSpec
from gdsim.scene.schema import Scene
from gdsim.scene.view import Layers, View
from tests.problems.strategies import formulas
from tests.user import coloured, pixels

pytestmark = pytest.mark.usefixtures("qapp")
EVERYTHING = Layers(field=True, terms=True, curvature=True, probe=True)


def figure_of(scene, name, theme=LIGHT, size=(520, 420)):
    return FIGURES[name](Frame(Studio(61).stage(scene), scene.view, Style(theme)), *size)


def descent(alpha, **settings):
    return RunSpec(optimizer=Optimizer.named("gd")(alpha=alpha), **settings)


def words(figure, step, monkeypatch):
    """All the text that a figure writes."""
    written = []
    monkeypatch.setattr(Ink, "text", lambda ink, x, y, text, *rest, **named: written.append(text))
    Canvas().render(figure, step, 1)
    return written


def draw_all(scene, step):
    frame = Frame(Studio(31).stage(scene), scene.view, Style(DARK))
    return [
        pixels(Canvas().render(FIGURES[name](frame, 360, 300), step, 1)) for name in arrange(frame, 900, 600)
    ]


@pytest.mark.parametrize("name", SURFACES)
def test_every_surface_shows_its_demo_in_every_view(name):
    for picture in draw_all(Scene(problem=SurfaceSpec(name=name)), 10**9):
        assert coloured(picture, DARK.runs[0]).sum() > 40


@pytest.mark.parametrize("name", Optimizer.registry)
def test_every_rule_is_explained_in_its_colours(name):
    run = RunSpec(optimizer=Optimizer.named(name)(), noise=Noise(size=0.05), steps=6, clip=30)
    scene = Scene(
        problem=SurfaceSpec(name="himmelblau"), runs=(run,), view=View(detail="step", layers=EVERYTHING)
    )
    figure = figure_of(scene, "step", size=(800, 400))
    picture = pixels(Canvas().render(figure, 2, 1.5))
    assert coloured(picture, LIGHT.term("gradient"), 30).sum() > 30
    assert coloured(picture[:, -6:], LIGHT.paper).all()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    formulas(),
    st.sampled_from([1e-3, 0.3, 1e3, 1e150]),
    st.sampled_from(["step", "slice", "table"]),
    st.sampled_from(["linear", "log"]),
    st.sampled_from(["cost", "sharpness", "alpha"]),
    st.integers(0, 40),
)
def test_any_formula_is_drawn_or_refused(text, alpha, detail, scale, plot, step):
    view = View(detail=detail, layers=EVERYTHING, cost_scale=scale, height=scale, plot=plot)
    try:
        pictures = draw_all(
            Scene(problem=FormulaSpec(text=text), runs=(descent(alpha, steps=40),), view=view), step
        )
    except InputError:
        return
    assert all(picture.std() > 1 for picture in pictures)


@pytest.mark.parametrize("name", ["surface", "contour", "cost"])
def test_playing_scrubbing_and_printing_give_the_same_picture(name):
    runs = (descent(0.02, steps=90, noise=Noise(size=0.3)), descent(0.9, steps=60), descent(0.1, steps=20))
    figure, canvas = figure_of(Scene(runs=runs), name), Canvas()
    for step in (*range(0, 80, 3), 20, 50):
        played = pixels(canvas.render(figure, step, 1))
    assert np.abs(played - pixels(Canvas().render(figure, 50, 1))).max() <= 8
    printed = QImage(520, 420, QImage.Format.Format_RGB32)
    printed.fill(LIGHT.paper)
    with inking(printed, LIGHT, 1, smooth=True) as ink:
        figure.paint(ink, 50)
    assert np.abs(played - pixels(printed)).mean() < 1.5


def test_a_path_behind_a_hill_is_hidden():
    def seen(y):
        hill = FormulaSpec(text="exp(-4y^2) + 0.001x")
        view = View(range=((-2, 2), (-2, 2))).model_dump() | {"camera": {"azimuth": -90, "elevation": 12}}
        scene = Scene(problem=hill, runs=(descent(50, start=(1.5, y), steps=1),), view=view)
        (trail,) = figure_of(scene, "surface").trails
        return len(trail.segments)

    assert seen(-1.8) > 0
    assert seen(1.8) == 0


@pytest.mark.parametrize("name", [name for name, surface in SURFACES.items() if len(surface.view) == 2])
def test_no_hill_hides_a_demo(name):
    figure = figure_of(Scene().with_problem(SurfaceSpec(name=name)), "surface")
    route = figure.route(figure.frame.track)[0]
    seen = figure.unobscured(route[np.isfinite(route).all(axis=1)])
    assert seen[-1]
    assert seen.mean() > 0.95


def test_only_a_camera_that_nobody_moved_follows_the_surface():
    plateau, bowl = Scene().with_problem(SurfaceSpec(name="plateau")), SurfaceSpec(name="bowl")
    assert plateau.view.camera != plateau.with_problem(bowl).view.camera == Scene().view.camera
    turned = plateau.with_view(camera=plateau.view.camera.turned(10))
    assert turned.with_problem(bowl).view.camera == turned.view.camera


def test_the_pointer_may_leave_a_log_axis_that_ends_near_overflow():
    scene = Scene(runs=(descent(0.1, noise=Noise(size=1e99)),), view=View(cost_scale="log"))
    axes = figure_of(scene, "cost").axes
    assert axes.values_at(axes.area.left(), -1000) == (0, np.inf)


def test_long_steps_follow_the_surface():
    figure = figure_of(Scene(runs=(descent(0.95, steps=3),)), "surface")
    unit, _, iterates = figure.route(figure.stage.tracks[0])
    x, y = (unit[:, :2] * 14 - 7).T
    assert np.nanmax(np.abs(unit[:, 2] * 98 - (x**2 + y**2))) < 0.05
    assert np.nanmin(unit[:, 2]) < 0.01
    assert iterates.sum() == 4


def test_contours_keep_equal_aspect():
    area = figure_of(Scene(), "contour", size=(900, 400)).area
    assert area.width() == pytest.approx(area.height())


def test_holes_are_left_empty():
    scene = Scene(problem=FormulaSpec(text="sqrt(x) + y^2"), view=View(range=((-2, 2), (-2, 2))))
    figure = figure_of(scene, "contour")
    blank = pixels(Canvas().render(figure, 0, 1)).min(axis=-1) > 210
    for x, share in ((-1, 1), (1, 0)):
        across, down = figure.place(np.array([[x, -0.7]]))[0].astype(int)
        assert blank[down - 8 : down + 8, across - 8 : across + 8].mean() == share


def test_the_figures_say_what_the_closed_form_does(monkeypatch):
    # From (3, 4) on x² + y² at α = 0.1 the gradient is (6, 8), and the cost falls from 25 to 16.
    scene = Scene(runs=(descent(0.1, start=(3, 4)),), view=View(layers=EVERYTHING, probe_angle=90))
    assert {"Predicted fall 10", "Real fall 9"} <= set(words(figure_of(scene, "slice"), 0, monkeypatch))
    assert "w = (3, 4) − 0.1 × (6, 8) = (2.4, 3.2)" in "".join(
        words(figure_of(scene, "step"), 0, monkeypatch)
    )
    assert {"slope +8, uphill", "λ = 2", "Condition number 1"} <= set(
        words(figure_of(scene, "contour"), 0, monkeypatch)
    )
    assert "|1|2.4|3.2|16|8|0.1|" in "|".join(
        words(figure_of(scene, "table", size=(700, 300)), 0, monkeypatch)
    )


def test_a_diverging_run_is_named_where_it_leaves(monkeypatch):
    for name in ("surface", "contour"):
        assert "α = 1.1: diverged" in words(figure_of(Scene(runs=(descent(1.1),)), name), 20, monkeypatch)


def test_a_run_that_diverges_for_long_stays_on_its_line():
    figure = figure_of(Scene(runs=(descent(1.5, start=(-2, 1), steps=900),)), "contour")
    x, y = np.array([figure.axes.values_at(*end) for end in figure.trails[0].segments.reshape(-1, 2)]).T
    assert np.abs(x + 2 * y).max() < 0.01
