"""A slider's drag lasts as long as its setting does, and no longer."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from gdsim.app.document import Work
from gdsim.app.widgets.numbers import Slider
from gdsim.optimizers.adam import Adam
from gdsim.optimizers.descent import Momentum, Nesterov
from gdsim.scene.problem import FormulaSpec, SurfaceSpec
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene
from tests.teacher import LECTURE
from tests.user import LEFT, PLAIN


def along(slider, share):
    return QPoint(max(round(share * slider.width()), 1), slider.height() // 2)


def test_no_slider_is_lost_by_its_own_drag(open_window):
    user = open_window(Scene(problem=SurfaceSpec(name="ravine"), runs=(RunSpec(optimizer=Adam(), steps=5),)))
    user.click(user.window.side.more_button)
    sliders = [each for each in user.window.findChildren(Slider) if each.isVisible()]
    assert len(sliders) >= 6
    for slider in sliders:
        held = []
        points = [along(slider, share) for share in (0.5, 0, 1, 0.3)]
        user.drag(slider, *points, each=lambda s=slider, held=held: held.append(s.isSliderDown()))
        assert held == [True] * 3, slider.accessibleName()


def test_a_constant_is_dragged_on_while_a_typed_formula_arrives(open_window):
    user = open_window(Scene(problem=FormulaSpec(text="x^2 + k*y^2; k = 1")))
    slider = user.controls["constants"].sliders["k"].slider
    QTest.mousePress(slider, LEFT, PLAIN, along(slider, 0.7))
    user.controls["formula"].entry.field.selectAll()
    user.controls["formula"].entry.field.insert("m*x^2 + k*y^2; k = 1; m = 2")
    user.wait()
    assert slider.isVisible() and slider.isSliderDown()
    QTest.mouseMove(slider, along(slider, 1))
    QTest.mouseRelease(slider, LEFT, PLAIN, along(slider, 1))
    assert list(user.controls["constants"].sliders) == ["k", "m"]
    assert user.scene.problem.text == "m*x^2 + k*y^2; k = 5; m = 2"


def test_a_setting_is_dragged_on_while_undo_changes_the_optimizer(open_window):
    user = open_window(Scene(runs=(RunSpec(optimizer=Momentum()),)))
    user.click(user.window.side.more_button)
    user.choose(user.controls["optimizer"].combo, Nesterov.title)
    slider = user.controls["settings"].form.editors["beta"].slider
    QTest.mousePress(slider, LEFT, PLAIN, along(slider, 0.5))
    user.press("Ctrl+Z", "Ctrl+Z")
    QTest.mouseMove(slider, along(slider, 0))
    QTest.mouseRelease(slider, LEFT, PLAIN, along(slider, 0))
    assert user.session.spec.optimizer == Momentum(beta=0)


def test_a_drag_ends_with_its_slide(user):
    user.session.load(Work(LECTURE.slides[0].scene, LECTURE), None)
    user.wait()
    slider = user.controls["alpha"].editor.slider
    QTest.mousePress(slider, LEFT, PLAIN, along(slider, 0.3))
    user.press("Ctrl+PgDown")
    QTest.mouseMove(slider, along(slider, 0.4))
    QTest.mouseRelease(slider, LEFT, PLAIN, along(slider, 0.4))
    assert user.session.document.work.scene is LECTURE.slides[1].scene


def test_a_dialog_ends_a_drag(user):
    slider = user.controls["alpha"].editor.slider
    QTest.mousePress(slider, LEFT, PLAIN, along(slider, 0.3))
    user.press("F1")
    assert not slider.isSliderDown()
    QTest.mouseRelease(slider, LEFT, PLAIN, along(slider, 0.3))
