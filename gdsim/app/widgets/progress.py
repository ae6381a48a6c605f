"""A bar for the fraction of some work that is done."""

from PySide6.QtWidgets import QProgressBar

from gdsim.app.widgets.basic import describe

_NOTCHES = 1000


class ProgressBar(QProgressBar):
    def __init__(self, name: str = "Progress") -> None:
        super().__init__(textVisible=False, maximum=_NOTCHES)
        describe(self, name)

    def show_fraction(self, fraction: float) -> None:
        # Left to itself it repaints at once, and with it every view that is waiting to be drawn.
        self.setUpdatesEnabled(False)
        self.setValue(round(_NOTCHES * fraction))
        self.setUpdatesEnabled(True)
