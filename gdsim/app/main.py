"""Starts the application."""

import gc
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gdsim.app.memory import Collector


def application() -> QApplication:
    """The process's application, set up to share the interpreter with a busy engine."""
    app = QApplication.instance() or QApplication(["gdsim"])
    assert isinstance(app, QApplication)
    if gc.isenabled():
        app.setApplicationName("gdsim")
        app.setOrganizationName("gdsim")
        app.setDesktopFileName("gdsim")
        # Qt gives the interpreter up many times a frame, and each time would wait 5 ms to get it back.
        sys.setswitchinterval(2e-4)
        Collector(app)
    return app


def launch(path: Path | None) -> int:
    app = application()
    # Imported with the collector off, which would otherwise sweep the growing heap again and again.
    from gdsim.app.desktop.startup import first_window

    window = first_window(app, path)
    window.show()
    # What start-up made lives for ever: leaving it out keeps later collections short.
    gc.freeze()
    return app.exec()
