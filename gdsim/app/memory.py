"""Collects garbage on the GUI thread alone, and gives memory back when the window comes to rest."""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 2000
_RESTING_SECONDS = 0.1  # of the processor's time in that while
_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def give_back() -> None:
    """glibc keeps the most that it has ever held, unless it is asked."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        if tune := getattr(_LIBC, "mallopt", None):
            tune(_M_ARENA_MAX, 1)  # else threads get heaps of their own, and each has its own slack
        # Python's own turns would destroy Qt objects on whichever thread set them off, which crashes.
        gc.disable()
        self._worked = False
        timer = QTimer(self, interval=_EVERY_MS)
        timer.timeout.connect(self._collect)
        timer.start()
        self._processor_seconds = time.process_time()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 700:
            gc.collect(2 if old > 4 else 1 if middle > 4 else 0)
        before, self._processor_seconds = self._processor_seconds, time.process_time()
        works = self._processor_seconds - before > _RESTING_SECONDS
        if self._worked and not works:
            give_back()
        self._worked = works
