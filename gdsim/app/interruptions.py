"""What the user did not just ask for waits until no dialog, question or menu is open."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

_POLL_MS = 40


class Interruptions(QObject):
    """Takes whatever may open a dialog, and lets one at a time go ahead."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[Callable[[], object]] = []
        # Polled, because the system's own file dialogs send no event when they close.
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._next)

    @property
    def waiting(self) -> bool:
        return bool(self._waiting)

    def add(self, act: Callable[[], object]) -> None:
        """It never runs inside the caller."""
        self._waiting.append(act)
        self._timer.start(0)

    def clear(self) -> None:
        self._waiting.clear()

    def _next(self) -> None:
        if not self._waiting:
            return
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            self._timer.start(_POLL_MS)
            return
        try:
            self._waiting.pop(0)()
        finally:
            self._timer.start(0)
