"""PageUp and PageDown are the clicker's, wherever the focus is. They never change a control."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QSlider, QWidget

from gdsim.app.lecture.show import Show
from gdsim.app.widgets.numbers import Field
from gdsim.app.window import Window

_KEYS = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Clicker(QObject):
    """The window's shortcuts take the plain keys. This takes those that get past them."""

    def __init__(self, window: Window, show: Show) -> None:
        super().__init__(window)
        self._window, self._show = window, show
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def click(self, act: Callable[[], None]) -> None:
        """A press drops a half-typed number, which leaving the field would enter."""
        field = QApplication.focusWidget()
        if isinstance(field, Field) and field.isModified():
            escape = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Escape, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(field, escape)
        self._window.board.setFocus()
        act()

    def _turns_from(self, widget: QWidget) -> bool:
        """Whether it is in an open list or the like, which stops the window's shortcuts during a lecture."""
        owner = widget.window().parentWidget()
        return (
            owner is not None
            and owner.window() is self._window
            and not QApplication.activeModalWidget()
            and (self._window.presenting or self._show.slide is not None)
        )

    def _holds_a_value(self, widget: QWidget) -> bool:
        """A list in a dialog is only scrolled by these keys."""
        in_window = widget.window() is self._window
        return isinstance(widget, QComboBox | QSlider) or (
            in_window and isinstance(widget, QAbstractItemView)
        )

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None and (self._turns_from(new) or self._holds_a_value(new)):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (
            isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _KEYS
        ):
            return False
        if isinstance(watched, QWidget) and self._turns_from(watched):
            if popup := QApplication.activePopupWidget():
                popup.close()
            self.click(self._show.advance if event.key() == Qt.Key.Key_PageDown else self._show.back)
        return True
