from concurrent.futures import Future
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from gdsim.figures import painting
from gdsim.figures.graphics import renderer
from gdsim.figures.typeset import typeset
from gdsim.scene.problem import FormulaSpec, SurfaceSpec
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene
from gdsim.scene.view import Camera, Layers, View
from tests.user import coloured

RIGHT = Qt.MouseButton.RightButton


@pytest.mark.parametrize("name", ["contour", "surface"])
def test_the_start_is_clicked_and_dragged(user, name):
    view, starts = user.view(name), []
    user.click(view, user.at(name, 3, 4))
    assert user.run.path[0] == pytest.approx([3, 4], abs=0.12)
    route = [user.at(name, *place) for place in ((3, 4), (1, 5), (-2, 3))]
    user.drag(view, *route, each=lambda: starts.append(user.run.path[0]))
    assert np.array(starts) == pytest.approx(np.array([(1, 5), (-2, 3)]), abs=0.12)
    assert user.scene.view.camera == Camera()
    user.press("Ctrl+Z")
    assert user.run.path[0] == pytest.approx([3, 4], abs=0.12)


def test_the_start_is_clicked_on_a_curve(open_window):
    user = open_window(Scene(problem=SurfaceSpec(name="parabola")))
    user.click(user.view("curve"), user.at("curve", -10))
    assert user.run.path[0] == pytest.approx([-10], abs=0.05)


def test_a_start_in_a_hole_is_refused(open_window):
    user = open_window(
        Scene(problem=FormulaSpec(text="x - log(x) + y^2"), view=View(range=((-3, 3), (-3, 3))))
    )
    before = user.scene
    user.click(user.view("contour"), user.at("contour", -2, 0))
    assert user.scene == before
    assert "start" in user.status


def test_the_surface_orbits_zooms_pans_and_resets(user):
    view, first = user.view("surface"), user.look("surface")
    user.drag(view, QPoint(40, 200), QPoint(100, 210), QPoint(160, 220))
    assert user.scene.view.camera.azimuth < Camera().azimuth - 20
    assert (user.look("surface") != first).any(axis=-1).mean() > 0.1
    user.scroll(view, QPoint(200, 200), 2)
    assert user.scene.view.camera.zoom > 1.1
    before = user.at("surface", 0, 0)
    user.drag(view, QPoint(200, 200), QPoint(230, 220), button=RIGHT)
    assert (user.at("surface", 0, 0) - before - QPoint(30, 20)).manhattanLength() < 10
    user.press("Ctrl+0")
    assert (user.look("surface") == first).all()


def test_zooming_and_panning_sample_the_surface_again(user):
    view, pointer = user.view("contour"), user.at("contour", 2, 3)
    user.scroll(view, pointer, 5)
    assert (user.at("contour", 2, 3) - pointer).manhattanLength() <= 2
    user.drag(view, pointer, pointer + QPoint(40, -25), button=RIGHT)
    assert (user.at("contour", 2, 3) - pointer - QPoint(40, -25)).manhattanLength() <= 2
    landscape = user.session.stage.landscape
    (left, right), (bottom, _) = landscape.range
    assert right - left < 7
    assert landscape.costs[0, 0] == pytest.approx(left**2 + bottom**2)


def test_the_pointer_reads_the_cost(user):
    view = user.view("contour")
    x, y = view.figure.place(np.array([[3.0, 4.0]]))[0]
    assert view.figure.read_out(x, y) == "x = 3,  y = 4,  cost = 25,  slope = 10"


def test_both_views_show_low_ground_darker_than_high(user):
    assert renderer() is not None, "These tests need a display with OpenGL, such as Xvfb."
    for name in ("surface", "contour"):
        picture, low, high = user.look(name), user.at(name, 1.2, 1), user.at(name, 6, 6)
        assert picture[low.y(), low.x(), 0] < 160 < 200 < picture[high.y(), high.x(), 0] < 255


def test_without_opengl_everything_still_works(open_window, monkeypatch):
    with_opengl = open_window().look("surface")
    monkeypatch.setenv("GDSIM_OPENGL", "0")
    user = open_window()
    assert 0 < np.abs(user.look("surface") - with_opengl).mean() < 3
    user.click(user.view("surface"), user.at("surface", 3, 4))
    assert user.run.path[0] == pytest.approx([3, 4], abs=0.12)


def test_any_view_can_fill_the_window(user):
    user.click(user.view("contour").fill_button)
    assert list(user.window.board.views) == ["contour"]
    assert user.view("contour").size() == user.window.board.size()
    user.press("Esc")
    assert len(user.window.board.views) == 3


def test_the_window_fits_a_small_projector(open_window):
    user = open_window(size=(1024, 768))
    user.click(user.window.side.more_button)
    user.press("E")
    assert user.window.size().toTuple() == (1024, 768)
    assert user.view("step").width() == user.window.board.width()
    assert user.window.side.widget().width() <= user.window.side.viewport().width()


@pytest.mark.parametrize(
    ("key", "name"), [("G", "contour"), ("C", "contour"), ("A", "surface"), ("O", "surface")]
)
def test_a_layer_comes_and_goes(user, key, name):
    user.press("Home", "Right")
    plain = user.look(name)
    user.press(key)
    assert (user.look(name) != plain).any(axis=-1).sum() > 150
    user.press(key)
    assert np.abs(user.look(name) - plain).max() <= 2


def test_fog_hides_what_the_walker_has_not_been_near(open_window):
    user = open_window(Scene(view=View(layers=Layers(fog=True), step=0)))
    near, far = user.at("contour", -4.5, 5.4), user.at("contour", 0.5, 0.5)
    fog = coloured(user.look("contour"), user.session.theme.rule, 1)
    assert (fog[near.y(), near.x()], fog[far.y(), far.x()]) == (False, True)
    user.press("End")
    assert not coloured(user.look("contour"), user.session.theme.rule, 1)[far.y(), far.x()]


def test_the_probe_is_turned_by_its_tip(open_window):
    user = open_window(Scene(runs=(RunSpec(start=(2, 0)),), view=View(layers=Layers(probe=True), step=0)))
    user.drag(user.view("contour"), user.at("contour", 2 + 0.13 * 14, 0), user.at("contour", 2, 5))
    assert user.scene.view.probe_angle == 90
    assert user.run.path[0].tolist() == [2, 0]


def test_the_table_follows_and_moves_the_playhead(user):
    user.press("I", "Home")
    table = user.view("table")
    first = user.look("table")
    user.click(table, QPoint(200, round((table.figure.room.top() + 23 * 3.5) * table.scale)))
    assert user.step == 2
    assert (user.look("table") != first).any()


def test_views_that_are_put_off_catch_up(user, monkeypatch):
    def switch(name):
        user.session.edit("Surface", lambda scene: scene.replace(problem=SurfaceSpec(name=name)))
        user.session.settle()

    switch("beale")
    expected = user.look("contour")
    switch("booth")
    user.look("contour")
    monkeypatch.setattr(painting, "_BUDGET_SECONDS", -1)
    switch("beale")
    contour = user.view("contour")
    user.until(lambda: contour.behind)
    user.until(lambda: not contour.behind)
    np.testing.assert_array_equal(user.look("contour"), expected)


def test_steady_repaints_do_not_put_a_view_off_for_ever(user, monkeypatch):
    contour = user.view("contour")
    contour._next_turn.setInterval(50)  # longer than between two repaints, on any computer
    monkeypatch.setattr(painting, "_BUDGET_SECONDS", -1)
    user.session.edit("Surface", lambda scene: scene.replace(problem=SurfaceSpec(name="beale")))
    user.until(lambda: contour.behind)
    user.until(lambda: contour.repaint() or not contour.behind, seconds=10)


def test_a_view_that_has_gone_takes_no_pointer(user):
    surface, middle = user.view("surface"), user.at("surface", 0, 0)
    user.session.edit("Formula", lambda scene: scene.replace(problem=FormulaSpec(text="x^2")))
    user.wait()
    scene = user.scene
    user.drag(surface, middle, middle + QPoint(40, 0))
    assert user.scene is scene
    user.command("undo")
    user.click(surface, user.at("surface", 3, 4))
    assert user.run.path[0] == pytest.approx([3, 4], abs=0.12)


def test_a_view_that_comes_back_has_no_greyed_button(user):
    button = user.view("surface").fill_button
    before = button.grab().toImage()
    user.session.edit("Formula", lambda scene: scene.replace(problem=FormulaSpec(text="x^2")))
    user.wait()
    user.command("undo")
    assert button.grab().toImage() == before


def test_the_step_view_does_not_wait_for_its_maths(user, monkeypatch):
    user.command("detail-step")
    user.look("step")
    held = Future()
    monkeypatch.setattr(held, "result", partial(held.result, 0))
    monkeypatch.setattr("gdsim.figures.step.typeset", lambda *_: held)
    user.choose(user.controls["optimizer"].combo, "Adam")
    view = user.view("step")
    user.until(lambda: view.figure.style.draft and not view.behind)
    assert not view.finished
    held.set_result(typeset("x", "#000000").result())
    user.until(lambda: view.finished)
