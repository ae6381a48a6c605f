"""Everything that can be done to the window. Controls are found by walking it, so new ones are covered."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from gdsim.app.controls.formula_entry import FormulaField
from gdsim.app.data.fit_view import FitView
from gdsim.problems.surfaces import SURFACES
from tests.app.random_user import belongings
from tests.user import LEFT, PLAIN, User

_CONTROLS = QAbstractButton | QComboBox | QLineEdit | QPlainTextEdit | QSlider | QAbstractItemView
_BUTTONS = [LEFT] * 4 + [Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton]
_KEYS = ["Esc", "Esc", "Tab", "Shift+Tab", "Return", "Space", "PgDown", "PgUp", "Up", "Down", "End", "Ctrl+Z"]
# How often each is done.
ACTIONS = {
    "command": 22,
    "control": 20,
    "setting": 16,
    "pointer": 12,
    "wheel": 3,
    "key": 5,
    "history": 5,
    "play": 3,
    "surface": 2,
    "formula": 5,
    "file": 4,
    "paste": 1,
    "point": 2,
    "slide": 3,
    "resize": 1,
    "interrupted_drag": 2,
    "export": 1,
}


class Hands(User):
    """Never waits for the engine. Each action takes its choices from `dice`, and is written in `diary`."""

    def __init__(self, window, folder, dice):
        super().__init__(window)
        self.folder, self.dice, self.diary = folder, dice, []

    def wait(self):
        QApplication.processEvents()

    def note(self, *words):
        self.diary.append(" ".join(map(str, words)))

    @property
    def dialog(self):
        """What keeps the mouse and the keys from the window, if anything does."""
        return QApplication.activePopupWidget() or QApplication.activeModalWidget()

    def act(self, action):
        if self.dialog is None:
            getattr(self, f"do_{action}")()
        elif self.dice.random() < 0.15:
            self.note("close", type(self.dialog).__name__)
            self.dialog.close()
        else:
            self.do_control()
        self.wait()
        if self.window.isVisible() and not (front := self.dialog or self.window).isActiveWindow():
            front.activateWindow()  # as a window manager would

    def answer(self):
        """Called by a timer, for the menus and questions that block their caller."""
        dialog = self.dialog
        if isinstance(dialog, QMessageBox):
            button = self.dice.choice(dialog.buttons())
            self.note("  answer", button.text())
            button.click()
        elif isinstance(dialog, QMenu):
            entry = self.dice.choice(dialog.actions())
            self.note("  menu", entry.text())
            dialog.setActiveAction(entry)
            usable = entry.isEnabled() and not entry.isSeparator()
            QTest.keyClick(dialog, Qt.Key.Key_Return if usable else Qt.Key.Key_Escape)

    def name_file(self, choose):
        name = "" if self.dice.random() < 0.15 else str(choose(self.dice))
        self.note("  file", name)
        return name, ""

    def do_command(self):
        command, action = self.dice.choice(list(self.window.commands))
        self.note("command", command.name)
        if action.shortcuts() and self.dice.random() < 0.3:
            self.press(action.shortcut())
        else:
            action.trigger()

    def _one_of(self, *names):
        name = self.dice.choice(names)
        self.note("command", name)
        self.command(name)

    def do_history(self):
        for _ in range(self.dice.choice([1, 1, 2, 5])):
            self._one_of("undo", "undo", "redo")

    def do_play(self):
        self._one_of("play", "play", "start", "detail-step", "detail-slice", "detail-table")

    def do_slide(self):
        self._one_of(*["advance", "next-slide"] * 3, "retreat", "previous-slide", "present", "edit-slides")

    def do_export(self):
        self._one_of("export")

    def do_key(self):
        key = self.dice.choice(_KEYS)
        self.note("key", key)
        self.press(QKeySequence(key))

    def do_setting(self):
        if self.window.side.more.isHidden():
            self.window.side.toggle_more()
        self.do_control(self.window.side)

    def do_control(self, within=None):
        found = [
            widget
            for widget in (within or self.dialog or self.window).findChildren(QWidget)
            if isinstance(widget, _CONTROLS) and not isinstance(widget, QHeaderView)
            if widget.isVisible() and widget.isEnabled()
        ]
        if found:
            self._work(self.dice.choice(found))

    def _work(self, widget):
        dice, name = self.dice, widget.accessibleName() or type(widget).__name__
        if isinstance(widget, QLineEdit | QPlainTextEdit):
            text = (belongings.formula if isinstance(widget, FormulaField) else belongings.number)(dice)
            self._write(widget, text, name)
        elif isinstance(widget, QComboBox):
            if widget.count():
                text = widget.itemText(dice.randrange(widget.count()))
                self.note("choose", name, text)
                self.choose(widget, text)
        elif isinstance(widget, QSlider):
            points = [self._spot(widget, 0.1) for _ in range(3)]
            self.note("slide", name, [round(point.x() / widget.width(), 2) for point in points])
            self.drag(widget, *points)
        elif isinstance(widget, QAbstractItemView):
            spots = [self._spot(widget.viewport()) for _ in range(4)]
            at = max(spots, key=lambda spot: widget.indexAt(spot).isValid())
            self.note("click", name, widget.indexAt(at).row())
            self.click(widget.viewport(), at)
        else:
            self.note("click", name)
            self.click(widget, QPoint(8, widget.height() // 2))

    def _write(self, field, text, name):
        ending = self.dice.choice(["Return"] * 6 + ["Tab", "Esc", ""])
        self.note("type", name, repr(text), ending)
        field.setFocus()
        field.selectAll()
        if not text:
            QTest.keyClick(field, Qt.Key.Key_Backspace)
        for letter in text:  # QTest types only ASCII
            QApplication.sendEvent(field, QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter))
        if ending:
            QTest.keyClick(field, QKeySequence(ending)[0].key())

    def do_formula(self):
        fields = [field for field in self.window.findChildren(FormulaField) if field.isVisible()]
        if fields:
            self._work(fields[0])

    def do_surface(self):
        picker = self.controls["surface"]
        if picker.isVisible():
            self.click(picker.button)
            row, surfaces = self.dice.randrange(len(SURFACES)), picker.gallery.list
            self.note("surface", list(SURFACES)[row])
            surfaces.scrollToItem(surfaces.item(row))
            self.click(surfaces.viewport(), surfaces.visualItemRect(surfaces.item(row)).center())

    def _spot(self, widget, beyond=0.0):
        x, y = (self.dice.uniform(-beyond, 1 + beyond) for _ in "xy")
        return QPoint(max(int(x * widget.width()), 1), int(y * widget.height()))

    def _view(self):
        return self.dice.choice(list(self.window.board.views.values()))

    def _grip(self, view):
        """Often on something that can be dragged."""
        handle = getattr(view.figure, "start_handle", None)
        if handle is not None and self.dice.random() < 0.3:
            return QPoint(*(round(along * view.scale) for along in handle))
        spots = [self._spot(view) for _ in range(60 if isinstance(view, FitView) and view.editing else 1)]
        on_rows = (at for at in spots[1:] if view.figure.row_at(*(at.toPointF() / view.scale).toTuple()))
        return next(on_rows, spots[0]) if self.dice.random() < 0.6 else spots[0]

    def do_pointer(self, view=None):
        view, button = view or self._view(), self.dice.choice(_BUTTONS)
        points = [self._grip(view), *(self._spot(view, 0.3) for _ in range(self.dice.choice([0, 0, 1, 3])))]
        self.note("pointer", view.name, button.name, [point.toTuple() for point in points])
        self.hover(view, points[0])
        self.drag(view, *points, button=button)

    def do_interrupted_drag(self):
        """The other hand is on the keys, so that the view may change or go under the pointer."""
        view = self._view()
        self.note("hold", view.name)
        QTest.mousePress(view, LEFT, PLAIN, self._grip(view))
        QTest.mouseMove(view, self._spot(view))
        self.dice.choice([self.do_history, self.do_slide, self.do_command, self.do_file])()
        self.session.settle(0.2)
        self.note("let go")
        if self.window.isVisible():
            QTest.mouseMove(view, self._spot(view))
        QTest.mouseRelease(view, LEFT, PLAIN, self._spot(view))

    def do_point(self):
        if view := self.window.board.views.get("fit"):
            if not view.editing:
                self._one_of("edit-points")
            self.do_pointer(view)

    def do_wheel(self):
        view, notches = self._view(), self.dice.choice([1, -1, 3, -3, 40, -40, 150, -400])
        self.note("wheel", view.name, notches)
        self.scroll(view, self._spot(view), notches)

    def do_file(self):
        path = self.folder.to_open(self.dice)
        self.note("drop", path.name)
        self.drop(path)

    def do_paste(self):
        name = self.dice.choice(list(belongings.TABLES))
        self.note("paste", name)
        QGuiApplication.clipboard().setText(belongings.TABLES[name])
        self.command("paste-table")

    def do_resize(self):
        size = self.dice.choice([(1, 1), (1024, 768), (1500, 420), (700, 1000), *[(800, 520)] * 4])
        self.note("resize", size)
        self.window.resize(*size)
