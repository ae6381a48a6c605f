"""The few controls that a slide asks for while it is presented."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QBoxLayout, QWidget

from gdsim.app.controls.base import Group
from gdsim.app.side_panel import CONTROLS
from gdsim.app.transport import Transport
from gdsim.app.widgets.basic import stack
from gdsim.app.widgets.scrolling import Scrolling
from gdsim.app.window import Window

_PLAYBACK = "playback"
_TITLES = {
    "alpha": "Learning rate α",
    "batch": "Batch size",
    "settings": "Optimizer settings",
    "clip": "Gradient clipping",
    "noise-kind": "Kind of noise",
    "stop": "Stop rules",
    "scale": "Scaling",
    "notes": "Notes on the data",
    _PLAYBACK: "Playback bar",
}
# Those that are a line or two tall. A few of them fit under the views, which then keep the full width.
_LOW = {"surface", "optimizer", "alpha", "noise", "start", "batch", "steps", "clip", "scale", "loss", "plane"}
_MOST_IN_A_ROW = 3
_WIDTH_IN_LETTERS = 19


def control_titles() -> dict[str, str]:
    """By the names that a slide may use."""
    return {name: _TITLES.get(name, name.replace("-", " ").capitalize()) for name in (*CONTROLS, _PLAYBACK)}


def large_type(size: int) -> str:
    """A style sheet for controls that were laid out for the window's own type."""
    knob, groove = round(size * 0.4) * 2, round(size / 8) * 2
    return f"""
    * {{ font-size: {size}px; }}
    QCheckBox::indicator {{ width: {knob}px; height: {knob}px; }}
    QSlider {{ min-height: {knob + 8}px; }}
    QSlider::groove:horizontal {{ height: {groove}px; }}
    QSlider::handle:horizontal {{
        width: {knob}px; margin: -{(knob + 4 - groove) // 2}px 0; border-radius: {knob // 2 + 2}px;
    }}
    """


def _enlarge(parent: QWidget, factor: float) -> None:
    """Widths and icons that were measured for the window's own type, each once."""
    for widget in parent.findChildren(QWidget):
        if widget.property("enlarged") or widget.window() is not parent.window():
            continue
        widget.setProperty("enlarged", True)
        if widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(round(widget.minimumWidth() * factor))
        else:
            widget.setMinimumWidth(round(widget.minimumWidth() * factor))
        if isinstance(widget, QAbstractButton | QAbstractItemView):
            widget.setIconSize(widget.iconSize() * factor)


class SlideControls:
    """Owns the widgets that it last made. Unknown names are ignored."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._shown: object = None
        self.widgets: list[QWidget] = []
        self.controls: dict[str, QWidget] = {}

    def show(self, names: tuple[str, ...], size: int) -> None:
        if self._shown != (names, size):
            self.clear()
            self._shown = (names, size)
            self._make(names, size)
        # Some controls make new fields as the scene changes.
        for widget in self.widgets:
            _enlarge(widget, size / self._window.font().pixelSize())

    def clear(self) -> None:
        for widget in self.widgets:
            widget.hide()
            widget.deleteLater()
        self._shown, self.widgets, self.controls = None, [], {}

    def _make(self, names: tuple[str, ...], size: int) -> None:
        window = self._window
        if _PLAYBACK in names:
            self._add(window.column, Transport(window.session), size)
        self.controls = {name: CONTROLS[name](window.session) for name in names if name in CONTROLS}
        if not self.controls:
            return
        across, group = len(self.controls) <= _MOST_IN_A_ROW and self.controls.keys() <= _LOW, Group()
        layout = stack(*self.controls.values(), across=across, spacing=size, on=group)
        layout.setContentsMargins(size, size // 2, size, 0)
        if across:
            self._spread(layout, size)
            self._add(window.column, group, size)
        else:
            layout.addStretch(1)
            self._add(window.row, Scrolling(group, size * _WIDTH_IN_LETTERS), size)

    def _add(self, layout: QBoxLayout, widget: QWidget, size: int) -> None:
        """Above the status line, or first in a layout that does not hold it."""
        widget.setStyleSheet(large_type(size))
        layout.insertWidget(max(layout.indexOf(self._window.status), 0), widget)
        self.widgets.append(widget)
        _enlarge(widget, size / self._window.font().pixelSize())
        widget.show()
        self._window.session.playback.changed.emit()  # the playback bar measures its counter again

    def _spread(self, layout: QBoxLayout, size: int) -> None:
        for control in self.controls.values():
            control.setMaximumWidth(32 * size)
            layout.setStretchFactor(control, 100)
            layout.setAlignment(control, Qt.AlignmentFlag.AlignTop)
        layout.addStretch(1)
