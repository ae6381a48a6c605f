from PySide6.QtCore import QCoreApplication, QEvent, QPoint
from PySide6.QtTest import QTest

from gdsim.app.lecture.panel import control_titles
from gdsim.scene.file import Lecture, Slide
from gdsim.scene.problem import DataSpec
from gdsim.scene.schema import Scene
from gdsim.scene.sources import open_data
from tests.teacher import alpha_of
from tests.user import pixels


def test_presenting_shows_only_the_slide_and_its_controls_and_esc_undoes_it(teach):
    user = teach()
    window, size, scale = user.window, user.window.size(), user.view("contour").scale
    user.press("F2", "F5")
    presenter = user.desk.presenter
    assert window.isFullScreen()
    gone = (window.side, window.menuBar(), window.transport, user.desk.editor, user.view("contour").tools)
    assert not any(widget.isVisible() for widget in gone)
    assert user.view("contour").scale > scale
    user.type(presenter.controls.controls["alpha"].editor.field, "0.25")
    assert (user.run.alpha, presenter.blank.isVisible()) == (0.25, False)
    user.press("Ctrl+PgDown")
    assert list(presenter.controls.controls) == ["noise"]
    user.press("Esc")
    user.until(lambda: window.size() == size)
    assert not window.isFullScreen()
    assert all(widget.isVisible() for widget in gone if widget is not user.desk.editor)
    assert (user.view("contour").scale, presenter.controls.widgets) == (scale, [])


def test_large_type_does_not_cut_the_names_of_the_weights(teach):
    user = teach()
    user.press("F5")
    user.command("sample-plane")
    user.until(lambda: user.session.stage.problem.rows)
    user.press("Esc")
    assert [name.text() for name in user.controls["start"].names] == ["bias", "x1", "x2"]


def test_blank_is_black_and_the_next_press_only_lifts_it(teach):
    user = teach()
    user.press("F5")
    for key, lift in (("B", "PgDown"), (".", "."), ("B", "Esc"), ("B", "+")):
        user.press(key)
        assert not pixels(user.window.grab().toImage()).any()
        user.press(lift)
        assert not user.desk.presenter.blank.isVisible()
        assert (user.step, alpha_of(user.scene), user.window.presenting) == (0, 0.1, True)


def test_the_spotlight_follows_the_pointer(teach):
    user = teach()
    user.press("F5")
    user.until(lambda: user.desk.bar.words.ready)
    plain = pixels(user.window.grab().toImage())
    user.press("L")
    for lit, dim in ((20, 600), (600, 20)):
        QTest.mouseMove(user.window.windowHandle(), QPoint(lit, 4))
        user.wait()
        shown = pixels(user.window.grab().toImage())
        assert (shown[4, lit] == plain[4, lit]).all()
        assert (shown[4, dim] < plain[4, dim] / 2).all()
    user.press("Esc")
    assert not user.desk.presenter.spotlight.isVisible()


def test_every_control_can_be_presented_and_put_away(teach):
    scenes = Scene(), Scene(problem=DataSpec(data=open_data("line"))), Scene()
    names = tuple(control_titles()), tuple(reversed(control_titles())), ()
    slides = tuple(Slide(scene=scene, controls=each) for scene, each in zip(scenes, names, strict=True))
    user = teach(Lecture(slides=slides))
    user.press("F5", "PgDown")
    assert user.desk.presenter.controls.controls["loss"].isVisible()
    assert user.window.size() == user.window.screen().size()
    user.press("PgDown")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.press("+", "Home", "Esc")
    user.command("theme-dark")
    assert user.desk.presenter.controls.widgets == []
