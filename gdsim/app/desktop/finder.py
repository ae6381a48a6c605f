"""macOS names a double-clicked file in an event, not on the command line."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent

from gdsim.app.window import Window


class Finder(QObject):
    """An event filter for the application."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._window.open_later(Path(event.file()))
            return True
        return False
