"""A dialog never opens over another, nor a question inside a drop."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdsim.scene import file
from gdsim.scene.problem import FormulaSpec
from gdsim.scene.schema import Scene
from tests.teacher import answering, bowl


@pytest.fixture
def unreadable(tmp_path):
    (tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\n", encoding="utf-8")
    return tmp_path / "words.csv"


@pytest.fixture
def unsaved(user):
    user.session.edit("Formula", lambda _: Scene(problem=FormulaSpec(text="x^4 + y^2")))
    user.wait()


@pytest.mark.parametrize("command", ["shortcuts", "export", "lessons"])
def test_columns_wait_for_another_dialog(user, loader, rest, unreadable, command):
    user.window.open(unreadable)
    user.command(command)
    other = QApplication.activeModalWidget()
    assert rest() is None and QApplication.activeModalWidget() is other
    other.reject()
    user.until(lambda: loader.dialog)
    assert QApplication.activeModalWidget() is loader.dialog


@pytest.mark.parametrize(("answer", "opens"), [("Cancel", True), ("&Don't save", False)])
def test_columns_wait_for_a_question_and_go_with_the_work(user, loader, unsaved, unreadable, answer, opens):
    covered = []

    def answer_late():
        question = QApplication.activeModalWidget()
        loader.job.wait()
        QTest.qWait(60)
        covered.append(loader.dialog)
        next(button for button in question.buttons() if button.text() == answer).click()

    user.window.open(unreadable)
    QTimer.singleShot(0, answer_late)
    user.command("new")
    user.until(lambda: not user.window.interruptions.waiting)
    assert (covered, loader.dialog is not None) == ([None], opens)


def test_a_drop_returns_before_its_question_is_asked(user, unsaved, tmp_path):
    file.save(bowl(0.25), tmp_path / "other.gdsim")
    with answering(user, "Don't save") as asked:
        user.let_fall(tmp_path / "other.gdsim")
        assert not asked
        user.wait()
    assert user.scene == bowl(0.25)
