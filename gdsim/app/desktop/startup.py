"""The window of a launched program, with what only a whole process may have."""

import signal
import sys
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gdsim.app.desktop.faults import Faults
from gdsim.app.desktop.finder import Finder
from gdsim.app.desktop.preferences import preferred_theme
from gdsim.app.desktop.recovery import Recovery
from gdsim.app.features import make_window
from gdsim.app.window import Window
from gdsim.figures.graphics import renderer
from gdsim.scene.schema import Scene

_AFTER_FIRST_PICTURE_MS = 150
_ENGINE_SECONDS = 0.3


def first_window(app: QApplication, path: Path | None) -> Window:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or Ctrl+C in a terminal would be an error to survive
    window = make_window(Scene(), preferred_theme())
    Faults(window.session)
    if sys.platform == "darwin":
        # A filter on the application hears every event, which only macOS has a need to pay for.
        app.installEventFilter(Finder(window))
    else:
        app.setWindowIcon(QIcon(str(files("gdsim.resources") / "icons" / "gdsim.png")))
    if path is not None:
        window.open(path)
    window.session.settle(_ENGINE_SECONDS)
    # Start OpenGL before the event loop does the typesetter: side by side, each would slow the other.
    renderer()
    recovery = window.findChild(Recovery)
    assert recovery is not None
    QTimer.singleShot(_AFTER_FIRST_PICTURE_MS, recovery, lambda: window.interruptions.add(recovery.offer))
    return window
