"""What the window remembers from one launch to the next: theme, place and layout."""

from functools import partial

from PySide6.QtCore import QByteArray, QObject, QSize
from PySide6.QtGui import QGuiApplication

from gdsim.app.actions import Command
from gdsim.app.appearance import system_theme
from gdsim.app.desktop.home import settings
from gdsim.app.window import Window
from gdsim.figures.theme import THEMES, Theme

_COMFORTABLE = QSize(1280, 800)  # on a smaller screen, the first window takes all the room
_FRAME = QSize(16, 48)
_THEME_TITLES = {"system": "As the system", "light": "Light", "dark": "Dark"}


def _theme_choice() -> str:
    name = str(settings().value("theme"))
    return name if name in THEMES else "system"


def preferred_theme() -> Theme:
    return THEMES.get(_theme_choice()) or system_theme()


class Preferences(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        stored = settings()
        geometry = stored.value("geometry")
        if not (isinstance(geometry, QByteArray) and window.restoreGeometry(geometry)):
            room = window.screen().availableSize()
            window.resize((room * 0.88).expandedTo(_COMFORTABLE.boundedTo(room - _FRAME)))
        if stored.value("more", False, bool):
            window.side.toggle_more()
        for name, title in _THEME_TITLES.items():
            chosen = partial(lambda name: _theme_choice() == name, name)
            window.commands.add(
                Command(f"theme-{name}", title, partial(self._choose, name), "View/Theme", 8, checked=chosen)
            )
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        window.closed.connect(self._remember)

    def _choose(self, name: str) -> None:
        settings().setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        self._window.session.set_theme(preferred_theme())

    def _remember(self) -> None:
        stored = settings()
        stored.setValue("more", not self._window.side.more.isHidden())
        if not self._window.presenting:
            stored.setValue("geometry", self._window.saveGeometry())
