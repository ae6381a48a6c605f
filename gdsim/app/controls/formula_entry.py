"""Typing a formula: each key that leaves it valid is an edit, and a mistake is pointed at in place."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, Qt, Signal
from PySide6.QtGui import QColor, QInputMethodEvent, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QWidget

from gdsim.app.session import Session
from gdsim.app.widgets.basic import describe, label, set_kind, stack
from gdsim.errors import FormulaError, InputError
from gdsim.scene.schema import Scene

# From the scene before the first key and the text: the scene wanted, and one to fall back on.
Reading = Callable[[Scene, str], tuple[Scene, Scene]]


class FormulaField(QLineEdit):
    """A line of text that can underline a mistake in place."""

    abandoned = Signal()

    def __init__(self, name: str, tip: str, example: str) -> None:
        super().__init__(maxLength=100_000, placeholderText=example)
        describe(self, name, tip)

    def point_at(self, error: InputError | None) -> None:
        set_kind(self, "alarm" if error else "")
        marks = []
        if isinstance(error, FormulaError):
            alarm = self.palette().brightText().color()
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(alarm)
            style.setBackground(QColor(alarm.red(), alarm.green(), alarm.blue(), 60))
            start = max(min(error.start, len(self.text()) - 1), 0)
            kind = QInputMethodEvent.AttributeType.TextFormat
            marks = [
                QInputMethodEvent.Attribute(
                    kind, start - self.cursorPosition(), max(error.end - start, 1), style
                )
            ]
        # Formats reach a line edit only as an input method's, counted from the cursor.
        QCoreApplication.sendEvent(self, QInputMethodEvent("", marks))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandoned.emit()
            self.clearFocus()
        else:
            super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.property("kind") != "alarm":
            self.clearFocus()


class FormulaEntry(QWidget):
    def __init__(self, session: Session, name: str, tip: str, example: str, read: Reading) -> None:
        super().__init__()
        self._session, self._name, self._read = session, name, read
        self.field = FormulaField(name, tip, example)
        self.mistake = label(kind="alarm", wrap=True)
        self.mistake.hide()
        stack(self.field, self.mistake, spacing=4, on=self)
        self._good = ""
        self._before: Scene | None = None
        self._after: Scene | None = None
        self._typed: set[str] = set()
        self.field.textEdited.connect(self._type)
        self.field.editingFinished.connect(self._finish)
        self.field.abandoned.connect(self._restore)
        session.refused.connect(self._refused)

    def show_text(self, text: str) -> None:
        """Of the formula in the picture."""
        changed, self._good = text != self._good, text
        # The picture of an earlier keystroke must not overwrite the later ones.
        replaced = changed and text not in self._typed
        if self._session.scene is not self._after and (replaced or self._is_taken_back()):
            self._restore()

    def _is_taken_back(self) -> bool:
        """Whether good text was undone or cancelled before its picture came."""
        session = self._session
        final = session.stage is not None and session.stage.scene is session.scene and not session.refusing
        return final and self.field.text() != self._good and self.mistake.isHidden()

    def _restore(self) -> None:
        self._before, self._after, self._typed = None, None, set()
        self.field.setText(self._good)
        self.field.setCursorPosition(0)
        self._point_at(None)

    def _finish(self) -> None:
        self._before = None
        self._typed &= {self.field.text()}

    def _type(self, text: str) -> None:
        # Each key works on the scene as it was, so that half-typed text costs nobody their α or start.
        # That holds until something else is edited, which a slider does without taking the focus.
        if self._before is None or self._session.scene is not self._after:
            self._before = self._session.scene
        try:
            wanted, fallback = self._read(self._before, text)
        except InputError as error:
            self._point_at(error)
        else:
            self._point_at(None)
            self._typed.add(text)
            otherwise = None if fallback is wanted else lambda _: fallback
            self._session.edit(self._name, lambda _: wanted, self._before, otherwise)
        self._after = self._session.scene

    def _refused(self, error: InputError) -> None:
        text = self.field.text()
        # The engine's answer may come only after Enter.
        unanswered = text in self._typed and text != self._good and self.mistake.isHidden()
        if unanswered or (self._before is not None and self.field.hasFocus()):
            self._after = self._session.scene
            self._point_at(error)

    def _point_at(self, error: InputError | None) -> None:
        self.field.point_at(error)
        self.mistake.setText(str(error or ""))
        self.mistake.setVisible(error is not None)
