"""Tab follows the layout, also through controls that were made late."""

from PySide6.QtWidgets import QApplication, QSpacerItem, QWidgetItem
from shiboken6 import getAllValidWrappers

from gdsim.scene.problem import FormulaSpec
from gdsim.scene.schema import Scene


def tabbed(user, first, presses):
    first.setFocus()
    user.until(first.hasFocus)
    names = []
    for _ in range(presses):
        user.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    return names


def test_in_the_side_panel(open_window):
    user = open_window(Scene(problem=FormulaSpec(text="x^2 + k*y^2; k = 2")))
    user.click(user.window.side.more_button)
    assert tabbed(user, user.controls["formula"].entry.field, 3) == ["k slider", "k", "Add a run"]
    assert tabbed(user, user.window.side.more_button, 4) == [
        "Steps",
        "Weight decay slider",
        "Weight decay",
        "Schedule",
    ]


def test_in_the_export_dialog(user):
    user.command("export")
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    assert tabbed(user, dialog.choices.heading, 2) == ["Pixels per inch", "Step"]
    assert tabbed(user, dialog.go, 2)[-1] in ("Format", "View")  # the buttons' order is the system's


def test_no_wrapper_of_a_layouts_item_is_left_to_go_stale(user):
    user.press("Tab", "F5", "Esc")
    assert not [each for each in getAllValidWrappers() if isinstance(each, QWidgetItem | QSpacerItem)]
