"""Tables that are dropped, pasted or picked, and the dialog that corrects them."""

import threading
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gdsim.app.data import reading
from gdsim.app.document import Work
from gdsim.data.samples import SAMPLES
from gdsim.scene import file
from gdsim.scene.run import Noise

AREA, PRICE = [50, 80, 120, 65, 200, 95], [151, 238, 365, 190, 602, 280]
HOUSES = "id,area,price\n" + "".join(
    f"{i},{a},{p}\n" for i, (a, p) in enumerate(zip(AREA, PRICE, strict=True), 1)
)
PETS = "a,b,c,kind\n" + "".join(
    f"{i % 7},{i * i % 5},{i % 4 / 2},{('cat', 'dog', 'eel')[i % 3]}\n" for i in range(30)
)


def fitted(user):
    return user.session.stage.problem.in_data_units(user.run.path[-1])


def tick(user, names, name):
    item = names.item(names.names.index(name))
    user.click(names.viewport(), names.visualItemRect(item).center())


def test_a_drop_gives_the_least_squares_line_as_one_edit(user, drop):
    user.session.edit_run("Noise", noise=Noise(size=0.5), steps=3)
    before = user.scene
    assert drop(HOUSES + "7,NA,100\n") is None
    assert_allclose(fitted(user), np.polyfit(AREA, PRICE, 1)[::-1], rtol=1e-6)
    control = user.controls["data"]
    assert control.what.text() == "Predicts price from area."
    assert control.rows.text() == "6 of 7 rows used."
    assert control.left_out.text() == "Skipped 1 row with no value in “area”."
    user.session.document.undo()
    assert user.scene == before


def test_two_labels_get_a_sigmoid_neuron_and_three_a_network(user, drop):
    drop("x,passed\n" + "".join(f"{x * 1.5},{y}\n" for x, y in enumerate([0, 0, 1, 0, 1, 1, 0, 1, 1])))
    assert (user.scene.problem.model, user.run.verdict.kind) == ("logistic", "minimum")
    drop("a,b,and\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    assert user.scene.problem.model == "logistic"
    drop("x,y\n1.5,2\n3,7\n")
    assert (user.scene.problem.model, user.view("fit").figure.shown.classes) == ("linear", ())
    drop("x,class\n" + "".join(f"{i * 7 % 11},{i % 3}\n" for i in range(12)))
    assert (user.scene.problem.model, user.scene.problem.data.classes) == ("network", ("0", "1", "2"))


def test_paste_works_unless_a_field_has_the_focus(user, rest):
    QGuiApplication.clipboard().setText("t\tv\n0,5\t1,5\n2\t4,5\n4\t8,5\n")
    user.type(user.controls["alpha"].editor.field, "", enter=False)
    user.press("Ctrl+V", "Esc")
    rest()
    assert user.scene.problem.kind == "surface"
    user.window.board.setFocus()
    user.press("Ctrl+V")
    rest()
    assert_allclose(fitted(user), [0.5, 2], rtol=1e-6)


def test_every_sample_opens_and_learns(user, sample):
    for name in SAMPLES:
        sample(name)
        assert user.scene.problem.data.name == name
        assert user.run.costs[-1] < 0.7 * user.run.costs[0], name


def test_an_ambiguous_target_is_asked_about(user, drop, rest):
    dialog = drop('heat,rain,litres\n"20,5",0,25.461\n"22,5",3,28.972\n"24,25",1,30.814\n"19,5",7,21.001\n')
    assert "“litres” is ambiguous" in dialog.summary.text()
    assert "--" not in dialog.summary.text()
    assert not dialog.fit.isEnabled()
    assert user.scene.problem.kind == "surface"
    user.choose(dialog.combos["decimal"], "Comma: 1,5")
    rest()
    user.click(dialog.fit)
    assert user.scene.problem.data.targets[:, 0].tolist() == [25461, 28972, 30814, 21001]


def test_a_table_that_cannot_be_read_shows_its_lines_and_can_be_corrected(user, drop, rest):
    dialog = drop("x,y\n" + "1,2\n3,5\n4,6\n" * 5 + "\nu,v,w\n1,2,3\n4,5,7\n2,9,1\n7,1,1\n")
    assert dialog.preview.cells.rows[17] == ("u,v,w",)
    user.type(dialog.skip, "17")
    assert rest() is dialog
    user.click(dialog.fit)
    assert user.scene.problem.data.target_names == ("w",)


def test_what_is_no_table_changes_nothing(user, rest, tmp_path):
    before = user.scene
    (tmp_path / "empty.csv").touch()
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)) * 9)
    for path in (tmp_path, tmp_path / "missing.csv", tmp_path / "empty.csv", tmp_path / "noise.bin"):
        user.drop(path)
        assert rest() is None
        assert path.name in user.status
    assert user.scene is before


def test_the_first_row_and_the_sheet_can_be_corrected(user, rest, tmp_path):
    book = openpyxl.Workbook()
    for sheet, scale in ((book.active, 1), (book.create_sheet("Later"), 10)):
        for row in ((7, 3), (2, 5), (9, 4), (4, 4)):
            sheet.append([scale * value for value in row])
    book.create_sheet("Blank")
    book.save(tmp_path / "book.xlsx")
    user.drop(tmp_path / "book.xlsx")
    rest()
    user.click(user.controls["data"].columns)
    dialog = rest()
    user.choose(dialog.combos["sheet"], "Blank")
    assert not rest().fit.isEnabled()
    for name, choice in (("sheet", "Later"), ("header", "Names")):
        user.choose(dialog.combos[name], choice)
        rest()
    user.click(dialog.fit)
    data = user.scene.problem.data
    assert (data.feature_names, data.features[:, 0].tolist()) == (("70",), [20, 90, 40])


@pytest.mark.parametrize("name", ["sheets.xls", "sheets.ods"])
def test_old_and_open_workbooks_are_dropped_and_their_sheets_chosen(user, rest, name):
    """Written by xlwt and odfpy: a sheet of prose, one under a title, and one with more columns."""
    user.drop(Path(__file__).with_name(name))
    assert rest() is None
    data = user.scene.problem.data
    assert (data.feature_names, data.targets[:, 0].tolist()) == (("area", "rooms"), [170, 281, 410, 222, 305])
    assert user.status == "Read the sheet “2024”. Columns… offers the others."
    user.click(user.controls["data"].columns)
    dialog = rest()
    assert dialog.combos["sheet"].currentText() == "2024 (found)"
    user.choose(dialog.combos["sheet"], "Read me")
    assert not rest().fit.isEnabled()
    user.choose(dialog.combos["sheet"], "2023")
    user.click(rest().fit)
    assert_allclose(fitted(user), np.polyfit([50, 80, 120, 65], [151, 238, 365.5, 190], 1)[::-1], rtol=1e-6)


def test_columns_and_classes_are_picked_with_the_mouse(user, drop, rest):
    drop(PETS)
    user.session.edit_view("Plane", plane=(20, 30))
    user.command("columns")
    dialog = rest()
    for names, name in ((dialog.picker.features, "c"), (dialog.picker.classes, "eel")):
        tick(user, names, name)
        rest()
    assert dialog.summary.text() == "20 of 30 rows used. Skipped 10 rows of other classes."
    user.choose(dialog.picker.swap, "Positive: cat")
    rest()
    user.click(dialog.fit)
    spec = user.scene.problem
    assert (spec.data.feature_names, spec.data.classes, spec.model) == (
        ("a", "b"),
        ("dog", "cat"),
        "logistic",
    )

    user.command("columns")
    dialog = rest()
    user.click(dialog.picker.several)
    tick(user, dialog.picker.targets, "kind")
    assert rest().summary.text() == "Choose a target."
    for name in "ca":
        tick(user, dialog.picker.targets, name)
        rest()
    user.click(dialog.fit)
    spec = user.scene.problem
    assert (spec.data.target_names, spec.data.feature_names, spec.model) == (("a", "c"), ("b",), "network")


def test_a_line_is_ticked_by_its_box_its_text_or_the_space_bar(user, drop, rest):
    drop(PETS)
    user.command("columns")
    features = rest().picker.features
    box = features.visualItemRect(features.item(1)).topLeft() + QPoint(9, 9)
    for chosen in (("a", "c"), ("a", "b", "c"), ("a", "c")):
        user.click(features.viewport(), box)
        assert rest().reading.data.feature_names == chosen
    features.setCurrentRow(0)
    QTest.keyClick(features, Qt.Key.Key_Space)
    assert rest().reading.data.feature_names == ("c",)
    tick(user, features, "c")
    assert rest().summary.text() == "Choose at least one feature."


def test_columns_work_on_a_scene_from_a_file(user, drop, rest, tmp_path):
    drop("u,v,w\n1,2,3\n4,5,7\n2,9,1\n7,1,1\n3,NA,2\n")
    file.save(user.scene, tmp_path / "kept.gdsim")
    drop(HOUSES)
    user.session.load(Work(file.scene_of(file.read(tmp_path / "kept.gdsim"))), None)
    user.command("columns")
    dialog = rest()
    assert not dialog.skip.isVisible()
    tick(user, dialog.picker.targets, "u")
    rest()
    user.click(dialog.fit)
    data = user.scene.problem.data
    assert (data.targets[:, 0].tolist(), data.feature_names, data.rows_skipped) == ([1, 4, 2, 7], ("v",), 1)


def test_columns_that_the_model_refuses_come_back_with_the_cause(user, drop):
    dialog = drop("x,y\n1e150,2\n3e150,5\n7e150,1\n")
    assert "between 1e-100 and 1e100" in dialog.summary.text()
    assert user.scene.problem.kind == "surface"


@pytest.mark.parametrize("how", ["button", "key"])
def test_a_long_read_leaves_the_window_live_and_can_be_cancelled(user, loader, monkeypatch, tmp_path, how):
    stopped = threading.Event()

    def endless(path, options, progress):
        try:
            while not stopped.wait(0.002):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(reading, "read_table", endless)
    before = user.scene
    user.drop(tmp_path / "<b>large.csv")
    user.until(loader.notice.isVisible)
    assert loader.notice.text.text() == "Reading <b>large.csv…"
    user.click(loader.notice.cancel) if how == "button" else user.press("Esc")
    assert stopped.wait(10)
    assert not loader.notice.isVisible()
    assert user.scene is before
