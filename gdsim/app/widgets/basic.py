"""Stock widgets as a lecture needs them."""

from collections.abc import Callable, Collection, Iterable
from html import escape

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLabel, QLayout, QPushButton, QToolButton, QWidget

from gdsim.app.icons import icon


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """Always plain text, since much of what is shown comes from users' files."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def set_kind(widget: QWidget, kind: str) -> None:
    if widget.property("kind") != kind:
        widget.setProperty("kind", kind)
        widget.style().polish(widget)


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<span>{escape(tip or name)}</span>")


def stack(
    *items: QWidget | QLayout | None, across: bool = False, spacing: int = 6, on: QWidget | None = None
) -> QBoxLayout:
    """A layout without margins. None is a stretch."""
    layout = QBoxLayout(QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom, on)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def clear(layout: QLayout, keep: Collection[QWidget]) -> None:
    """Empty a layout. The widgets to `keep` stay as they are, so a drag or typing in one goes on."""
    while layout.count():
        item = layout.takeAt(0)
        if item and (widget := item.widget()) and widget not in keep:
            # Not at once: it may be in the middle of the signal that brought us here.
            widget.hide()
            widget.deleteLater()


def push_button(text: str, tip: str, act: Callable[[], object]) -> QPushButton:
    """A click does not take the focus, so that Space still plays afterwards."""
    button = QPushButton(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(button, text, tip)
    button.clicked.connect(lambda: act())
    return button


class ToolButton(QToolButton):
    """An icon that follows the theme, or with `text` a link."""

    def __init__(
        self,
        picture: str,
        name: str,
        tip: str = "",
        act: Callable[[], object] | None = None,
        text: str = "",
        size: int = 18,
    ) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(size, size))
        self.setText(text)
        describe(self, name, tip)
        if text:
            self.setProperty("kind", "link")
            self.setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonTextBesideIcon
                if picture
                else Qt.ToolButtonStyle.ToolButtonTextOnly
            )
        self.set_picture(picture)
        if act is not None:
            self.clicked.connect(lambda: act())

    def set_picture(self, picture: str) -> None:
        self._picture = picture
        if picture:
            # Not the present colour: Qt greys an icon by itself, and only for as long as it is disabled.
            ink = self.palette().color(QPalette.ColorGroup.Active, QPalette.ColorRole.ButtonText)
            self.setIcon(icon(picture, ink.name()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_picture"):
            self.set_picture(self._picture)
        super().changeEvent(event)


class Combo(QComboBox):
    """A choice of values. A wheel that scrolls past it does not change it."""

    chosen = Signal(object)

    def __init__(self, name: str, tip: str = "", choices: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=6)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        describe(self, name, tip)
        self._choices: list[tuple[object, str]] = []
        self.set_choices(choices)
        self.activated.connect(lambda index: self.chosen.emit(self._choices[index][0]))

    def set_choices(self, choices: Iterable[tuple[object, str]]) -> None:
        choices = list(choices)
        if choices != self._choices:
            self._choices = choices
            self.clear()
            self.addItems([text for _, text in choices])

    def set_value(self, value: object) -> None:
        self.setCurrentIndex(
            next((index for index, choice in enumerate(self._choices) if choice[0] == value), -1)
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
