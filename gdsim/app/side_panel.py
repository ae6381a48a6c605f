"""The controls at the left: problem, optimizer, α, noise and start, and the rest under More."""

from PySide6.QtCore import QTimer

from gdsim.app.controls import data, more, run
from gdsim.app.controls.base import Control, Group
from gdsim.app.controls.batch import BatchControl
from gdsim.app.controls.formula import ConstantsControl, FormulaControl
from gdsim.app.controls.picker import PickerControl
from gdsim.app.controls.plane import PlaneControl
from gdsim.app.controls.runs import RunsControl
from gdsim.app.session import Session
from gdsim.app.widgets.basic import ToolButton, label, stack
from gdsim.app.widgets.scrolling import Scrolling

_WIDTH_IN_LETTERS = 21

Controls = dict[str, type[Control]]

PROBLEM: Controls = {
    "surface": PickerControl,
    "formula": FormulaControl,
    "constants": ConstantsControl,
    "data": data.DataControl,
    "model": data.ModelControl,
    "loss": data.LossControl,
    "scale": data.ScaleControl,
    "notes": data.NotesControl,
}
RUN: Controls = {
    "runs": RunsControl,
    "optimizer": run.OptimizerControl,
    "alpha": run.AlphaControl,
    "noise": run.NoiseControl,
    "start": run.StartControl,
    "batch": BatchControl,
    "plane": PlaneControl,
}
MORE: Controls = {
    "model-settings": data.ModelSettingsControl,
    "steps": more.StepsControl,
    "settings": more.OptimizerSettingsControl,
    "schedule": more.ScheduleControl,
    "clip": more.ClipControl,
    "noise-kind": more.NoiseKindControl,
    "stop": more.StopControl,
    "what-if": more.WhatIfControl,
}
# By the names that a slide uses to ask for them.
CONTROLS = PROBLEM | RUN | MORE


class SidePanel(Scrolling):
    def __init__(self, session: Session) -> None:
        body = Group()
        super().__init__(body, _WIDTH_IN_LETTERS * body.font().pixelSize())
        self.controls = {name: kind(session) for name, kind in CONTROLS.items()}
        self.more = Group()
        stack(*(self.controls[name] for name in MORE), spacing=8, on=self.more)
        self.more.hide()
        self.more_button = ToolButton(
            "forward", "More settings", "Steps, schedule, stop rules and more.", self._click_more, "More", 14
        )
        # Features add their buttons here, such as the one that opens data.
        self.problem_links = stack(label("Problem", "heading"), None, across=True, spacing=0)
        column = stack(self.problem_links, *(self.controls[name] for name in PROBLEM), spacing=8, on=body)
        column.addSpacing(8)
        for widget in (*(self.controls[name] for name in RUN), self.more_button, self.more):
            column.addWidget(widget)
        column.addStretch(1)
        column.setContentsMargins(14, 10, 14, 10)
        # Long names in a control must squeeze it, and not push the panel's edge out of sight.
        body.setMinimumWidth(1)

    def _click_more(self) -> None:
        self.toggle_more()
        if not self.more.isHidden():
            QTimer.singleShot(0, self, self._scroll_to_more)  # once it has been laid out

    def _scroll_to_more(self) -> None:
        """Or, in a low window, the click would seem to do nothing."""
        self.ensureVisible(0, self.more.y(), 0, self.height() // 3)

    def toggle_more(self) -> None:
        self.more.setVisible(self.more.isHidden())
        self.more_button.set_picture("forward" if self.more.isHidden() else "down")
