"""Long work on a thread of its own, watched and cancelled from the GUI thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from gdsim.arrays import Progress
from gdsim.errors import InputError
from gdsim.figures.painting import give_way

_POLL_MS = 15


class _CancelledError(Exception):
    """Raised by `progress`, inside the work."""


class _Task:
    """All that the thread shares with its job. It holds no Qt object, so it may outlive the window."""

    def __init__(self, work: Callable[[Progress], object]) -> None:
        self.fraction = 0.0
        self.cancelled = threading.Event()
        self.outcome: Future[Any] = Future()
        self.thread = threading.Thread(target=self._run, args=(work,), name="gdsim job", daemon=True)
        self.thread.start()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self.outcome.set_result(work(self._report))
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, fraction: float) -> None:
        give_way()
        if self.cancelled.is_set():
            raise _CancelledError
        self.fraction = fraction


class Job(QObject):
    """Runs one piece of work at a time: a new one displaces the last. Destroying it cancels the work."""

    progressed = Signal(float)  # the fraction done, many times a second
    finished = Signal(object)  # what the work returned
    failed = Signal(object)  # InputError
    ended = Signal()  # before `finished` or `failed`, and on `cancel`

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        tasks: list[_Task] = []
        self._tasks = tasks
        # Polled, so that the thread never touches an object that may be gone.
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self.destroyed.connect(lambda: _abandon(tasks))

    @property
    def running(self) -> bool:
        return bool(self._tasks)

    def start(self, work: Callable[[Progress], object]) -> None:
        """`work` must hold no widget. It is cancelled by an exception out of its `progress`."""
        _abandon(self._tasks)
        self._tasks.append(_Task(work))
        self._timer.start()

    def cancel(self) -> None:
        if self.running:
            self._end()

    def wait(self, seconds: float = 60) -> None:
        """Block until the work is done, or for `seconds` at most, and deliver what there is."""
        if self.running:
            self._tasks[0].thread.join(seconds)
            self._poll()

    def _poll(self) -> None:
        task = self._tasks[0]
        if not task.outcome.done():
            self.progressed.emit(task.fraction)
            return
        self._end()
        try:
            result = task.outcome.result()
        except InputError as error:
            self.failed.emit(error)
        else:
            self.finished.emit(result)

    def _end(self) -> None:
        _abandon(self._tasks)
        self._timer.stop()
        self.ended.emit()


def _abandon(tasks: list[_Task]) -> None:
    while tasks:
        tasks.pop().cancelled.set()
