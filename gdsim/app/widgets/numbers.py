"""Fields and sliders for numbers, which read the same in any locale."""

import math
import re
from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from gdsim.app.widgets.basic import describe, set_kind, stack
from gdsim.arrays import Interval
from gdsim.errors import InputError
from gdsim.text import parse_number, quoted, rounded

_NOTCHES = 1000
_HANDLE = 16


def parse_count(text: str) -> int:
    """A whole number, also as 1e6, 1,000,000 or 1.000.000."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,. '_]\d{3})+", text.strip(), re.ASCII)
    value = parse_number(re.sub(r"\D", "", text) if grouped else text)
    if value != int(value):
        raise InputError(f"{quoted(text.strip())} is not a whole number.")
    return int(value)


def plain_number(value: object) -> str:
    """Short, but never so short as to hide a digit that a user typed."""
    return (
        f"{value:.12g}".replace("e-0", "e-")
        if isinstance(value, float)
        else ""
        if value is None
        else str(value)
    )


class Field(QLineEdit):
    """Text that stands for a value. Enter or leaving it commits, and Esc goes back."""

    entered = Signal(object)
    refused = Signal(object)  # InputError

    def __init__(
        self,
        name: str,
        tip: str = "",
        parse: Callable[[str], object] = parse_number,
        write: Callable[[object], str] = plain_number,
        optional: bool = False,
    ) -> None:
        super().__init__(maxLength=200_000)
        describe(self, name, tip)
        self._parse, self._write, self._optional = parse, write, optional
        self._shown = ""
        self.editingFinished.connect(self._commit)

    def set_value(self, value: object) -> None:
        shown = self._write(value)
        # What is being typed stays, unless the value has changed under it.
        if shown != self._shown or not self.isModified():
            self._shown = shown
            self._restore()

    def _restore(self) -> None:
        if self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)
        self.setModified(False)
        set_kind(self, "")

    def _commit(self) -> None:
        text = self.text()
        if not self.isModified():
            return
        try:
            value = None if self._optional and not text.strip() else self._parse(text)
        except InputError as error:
            self.refused.emit(error)
            if self.hasFocus():
                set_kind(self, "alarm")
            else:
                self._restore()
            return
        self._restore()
        self.entered.emit(value)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                event.accept()
                return True
            if event.key() == Qt.Key.Key_Space and not self.isModified():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self._restore()
            return
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.isModified():
            # Hand the arrow keys and Undo back to the window.
            event.accept()
            self.clearFocus()


class Slider(QSlider):
    """Follows the pointer from wherever it is pressed. A drag is one `gesture`."""

    slid = Signal(int, object)  # position, gesture

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, name, tip)
        self.setMinimumHeight(22)
        self.mark: float | None = None  # a share of the way along
        self._position = 0
        self._gesture = object()

    def show_position(self, position: int) -> None:
        """During a drag, the handle stays with the pointer until it is let go."""
        self._position = position
        if not self.isSliderDown():
            self.setValue(position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = object()
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - _HANDLE / 2) / max(self.width() - _HANDLE, 1)
            self.setValue(round(min(max(share, 0), 1) * self.maximum()))
            self.slid.emit(self.value(), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.let_go()

    def let_go(self) -> None:
        """End the drag, though the button may still be down."""
        self.setSliderDown(False)
        self.setValue(self._position)

    def event(self, event: QEvent) -> bool:
        # After these the release would go unheard.
        if event.type() in (QEvent.Type.Hide, QEvent.Type.WindowBlocked) and self.isSliderDown():
            self.let_go()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.value()
        super().keyPressEvent(event)
        if self.value() != before:
            self.slid.emit(self.value(), None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mark is not None and 0 <= self.mark <= 1:
            x = _HANDLE / 2 + self.mark * (self.width() - _HANDLE)
            painter = QPainter(self)
            painter.setPen(QPen(self.palette().brightText(), 2))
            painter.drawLine(QPointF(x, 2), QPointF(x, self.height() - 2))


class NumberSlider(QWidget):
    """A slider for the usual values, and a field for any."""

    changed = Signal(object, object)  # value, gesture

    def __init__(
        self,
        name: str,
        tip: str,
        interval: Interval,
        log: bool = False,
        whole: bool = False,
        optional: bool = False,
    ) -> None:
        super().__init__()
        self.interval, self._log, self._whole = interval, log, whole
        self.slider = Slider(f"{name} slider", tip)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(10)
        self.field = Field(name, tip, parse_count if whole else parse_number, optional=optional)
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000000") + 14)
        stack(self.slider, self.field, across=True, on=self)
        self.slider.slid.connect(
            lambda notch, gesture: self.changed.emit(self._value_at(notch / _NOTCHES), gesture)
        )
        self.field.entered.connect(lambda value: self.changed.emit(value, None))

    def set_value(self, value: float | None) -> None:
        self.field.set_value(value)
        if value is not None:
            self.slider.show_position(round(min(max(self._share(value), 0), 1) * _NOTCHES))

    def set_mark(self, value: float | None) -> None:
        mark = None if value is None else self._share(value)
        if mark != self.slider.mark:
            self.slider.mark = mark
            self.slider.update()

    def _share(self, value: float) -> float:
        low, high = self.interval
        if self._log:
            return (math.log(max(value, 1e-300)) - math.log(low)) / (math.log(high) - math.log(low))
        return (value - low) / (high - low)

    def _value_at(self, share: float) -> float:
        """Rounded to what a teacher would say aloud."""
        low, high = self.interval
        if self._log:
            value = float(f"{low * (high / low) ** share:.2g}")
        else:
            value = rounded(low + share * (high - low), (high - low) * 1.01)
        value = min(max(value, low), high)
        return round(value) if self._whole else float(value)
