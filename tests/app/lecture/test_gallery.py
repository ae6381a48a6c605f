"""The built-in lessons in the window."""

import pytest
from PySide6.QtWidgets import QToolButton

from gdsim.scene import lessons
from gdsim.scene.file import Lecture, Slide, read, save
from tests.teacher import LECTURE, UNCOMPUTABLE, alpha_of, answering, open_file, set_alpha
from tests.user import pixels


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "lessons"
    folder.mkdir()
    monkeypatch.setattr(lessons, "FOLDER", folder)
    save(Lecture(slides=(Slide(scene=UNCOMPUTABLE),)), folder / "broken.gdsim")
    save(LECTURE, folder / "sizes.gdsim")
    return folder


def test_a_lesson_is_two_clicks_from_the_first_screen(teach):
    user = teach(None)
    user.click(next(each for each in user.window.side.findChildren(QToolButton) if each.text() == "Lessons"))
    gallery = user.desk.gallery
    user.until(lambda: gallery.drawn == 2)
    item = gallery.list.item(1)
    assert item.text() == "Step sizes"
    assert pixels(item.icon().pixmap(gallery.list.iconSize()).toImage()).std() > 20
    user.click(gallery.list.viewport(), gallery.list.visualItemRect(item).center())
    assert (user.document.work.lecture, gallery.isVisible()) == (LECTURE, False)
    assert user.window.windowTitle().startswith("Step sizes")


def test_the_gallery_opens_over_the_middle_of_the_window(teach):
    user = teach(None)
    user.window.move(400, 200)
    user.command("lessons")
    assert abs(user.desk.gallery.geometry().center().x() - user.window.geometry().center().x()) < 50


def test_playing_with_a_lesson_is_not_work_but_a_formula_of_ones_own_is(teach, folder):
    user = teach(None)
    open_file(user, folder / "sizes.gdsim")
    set_alpha(user, "0.3")
    user.press("Alt+Left", "Ctrl+D")
    assert not user.document.modified
    user.type(user.controls["formula"].entry.field, "x^4 + y^2")
    user.press("Ctrl+PgDown")
    assert user.document.modified


def test_saving_never_overwrites_a_lesson(teach, folder, tmp_path):
    user = teach(None)
    open_file(user, folder / "sizes.gdsim")
    set_alpha(user, "0.3")
    answers = folder / "sizes", "Replace", "Update the slides", "Save elsewhere…", tmp_path / "copy.gdsim"
    with answering(user, *answers):
        user.press("Ctrl+S")
    assert read(folder / "sizes.gdsim") == LECTURE
    assert alpha_of(read(tmp_path / "copy.gdsim").slides[0].scene) == 0.3
