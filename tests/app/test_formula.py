from unittest.mock import patch

import pytest
from PySide6.QtCore import QPoint

from tests.user import pixels


@pytest.fixture
def formula(user):
    return user.controls["formula"].entry


def test_a_typed_formula_is_run_and_typeset(user, formula):
    user.type(formula.field, "(x-1)^2 + 3(y+2)^2")
    assert user.run.path[-1] == pytest.approx([1, -2], abs=0.01)
    assert formula.field.text() == "(x-1)^2 + 3(y+2)^2"
    typeset = user.controls["formula"].maths
    user.until(lambda: typeset.ready)
    assert sum(piece.width for piece in typeset.lines.lines[0]) > 150
    user.press("Ctrl+Z")
    assert formula.field.text() == "x^2 + y^2"


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_formula_that_is_taken_back_before_its_picture_leaves_the_field(user, formula, cancelled):
    session = user.session
    formula.field.selectAll()
    with patch.object(session.worker, "request"):  # as when the engine is slow
        formula.field.insert("x^4")
    assert session.scene.problem.text == "x^4"
    session.cancel() if cancelled else session.document.undo()
    session.settle()
    assert session.stage.problem.text == formula.field.text() == "x^2 + y^2"


def test_a_mistake_is_pointed_at_and_the_last_good_picture_stays(user, formula):
    user.type(formula.field, "x^2 + y^4", enter=False)
    picture = user.look("contour")
    formula.field.insert(" + foo(x)")
    user.wait()
    assert "foo" in formula.mistake.text()
    assert (user.look("contour") == picture).all()
    marked = pixels(formula.field.grab().toImage())[6:-6, 6:-6]
    reddish = (marked[..., 0] - marked[..., 2] > 25) & (marked[..., 0] > 220)
    metrics = formula.field.fontMetrics()
    assert abs(reddish.any(axis=0).argmax() - metrics.horizontalAdvance("x^2 + y^4 + ")) < 12
    user.press("Esc")
    assert formula.field.text() == "x^2 + y^4"
    assert not formula.mistake.isVisible()


@pytest.mark.parametrize(
    "text", ["9^9^9^9 * x", "x+" * 5000 + "y", "3 + 4", "__import__('os')"], ids=range(4)
)
def test_hostile_text_is_refused_with_a_cause(user, formula, text):
    before = user.scene
    user.click(formula.field)
    formula.field.selectAll()
    formula.field.insert(text)
    user.wait()
    assert len(formula.mistake.text()) > 15
    assert user.scene == before


def test_half_typed_text_does_not_cost_the_settings(user, formula):
    user.type(user.controls["alpha"].editor.field, "0.03")
    user.type(user.controls["start"].fields[0], "2")
    user.type(formula.field, "x^2 + 10y^2")
    assert (user.run.alpha, *user.run.path[0]) == (0.03, 2, 5)


def test_a_start_outside_the_new_domain_gives_way(user, formula):
    user.type(user.controls["start"].fields[0], "-3")
    user.type(formula.field, "x - log(x) + y^2")
    assert user.scene.problem.text == "x - log(x) + y^2"
    assert user.run.path[0, 0] > 0


def test_a_constant_becomes_a_slider_that_moves_nothing_else(user, formula):
    user.type(formula.field, "x^2 + k*y^2; k = 3")
    alpha, start, view = user.run.alpha, user.run.path[0], user.session.stage.landscape.range
    slider = user.controls["constants"].sliders["k"].slider
    user.drag(slider, slider.rect().center() + QPoint(20, 0), slider.rect().center() + QPoint(40, 0))
    k = float(formula.field.text().rpartition("=")[2])
    assert k != 3
    assert user.run.costs[0] == pytest.approx(start[0] ** 2 + k * start[1] ** 2)
    assert (user.run.alpha, user.session.stage.landscape.range) == (alpha, view)


def test_one_variable_gets_a_curve(user, formula):
    user.type(formula.field, "(w-2)^2")
    assert set(user.window.board.views) == {"curve", "cost"}
