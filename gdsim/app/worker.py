"""The thread that computes stages. The newest scene wins."""

import logging
import threading
import time

from PySide6.QtCore import QObject, Qt, Signal

from gdsim.engine.stage import Stage
from gdsim.engine.studio import Busy, Studio
from gdsim.errors import InputError
from gdsim.figures.painting import give_way
from gdsim.scene.schema import Scene

log = logging.getLogger(__name__)

# A request may finish its first picture for this long before a newer one displaces it. Without that,
# a drag that asks faster than pictures are made would never show one.
_GRACE_SECONDS = 0.15
_BUSY_AFTER_SECONDS = 0.2
_BUSY_EVERY_SECONDS = 0.1


class Worker(QObject):
    """Its signals arrive on the GUI thread, in order."""

    staged = Signal(object)  # Stage
    busy = Signal(object)  # Busy, or None when the work has ended
    failed = Signal(object, object)  # Scene, InputError
    _posted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._wanted: Scene | None = None
        self._working = False
        self._cancelled = False
        self._closed = False
        self._mail: list[Stage | Busy | tuple[Scene, InputError] | None] = []
        self._posted.connect(self.deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name="gdsim engine", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        """Nothing is being computed, and all that was has been delivered."""
        with self._changed:
            return not (self._working or self._wanted is not None or self._mail)

    def request(self, scene: Scene) -> None:
        with self._changed:
            self._wanted = scene
            self._changed.notify_all()

    def cancel(self) -> None:
        """Deliver what there is, without waiting: nothing more is heard of the work in hand."""
        with self._changed:
            self._wanted, self._cancelled = None, True
            self._mail.append(None)
        self.deliver()

    def close(self) -> None:
        with self._changed:
            self._closed = self._cancelled = True
            self._changed.notify_all()
        self._thread.join()
        self._mail.clear()

    def wait(self, seconds: float) -> None:
        """Block until there is something to deliver or nothing left to do, then deliver."""
        with self._changed:
            self._changed.wait_for(lambda: self._mail or self.idle or self._closed, seconds)
        self.deliver()

    def deliver(self) -> None:
        with self._changed:
            mail, self._mail = self._mail, []
        newest = next((item for item in reversed(mail) if isinstance(item, Stage)), None)
        for item in mail:
            if isinstance(item, tuple):
                self.failed.emit(*item)
            elif not isinstance(item, Stage):
                self.busy.emit(item)
            elif item is newest:
                self.staged.emit(item)

    def _post(self, item: Stage | Busy | tuple[Scene, InputError] | None) -> None:
        with self._changed:
            if self._cancelled:
                return
            self._mail.append(item)
            self._changed.notify_all()
        self._posted.emit()

    def _serve(self) -> None:
        studio = Studio()
        while True:
            with self._changed:
                self._working = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._wanted is not None or self._closed)
                scene, self._wanted = self._wanted, None
                if scene is None or self._closed:
                    return
                self._working, self._cancelled = True, False
            try:
                self._compute(studio, scene)
            except InputError as error:
                self._post((scene, error))
            except Exception as error:
                log.exception("The engine failed.")
                studio = Studio()
                self._post(
                    (scene, InputError(f"This could not be computed ({type(error).__name__}: {error})."))
                )
            self._post(None)

    def _compute(self, studio: Studio, scene: Scene) -> None:
        began = time.perf_counter()
        next_report, shown = began + _BUSY_AFTER_SECONDS, False
        for update in studio.refine(scene):
            now = time.perf_counter()
            if isinstance(update, Stage):
                self._post(update)
                shown = True
            elif now > next_report:
                self._post(update)
                next_report = now + _BUSY_EVERY_SECONDS
            give_way()
            displaced = self._wanted is not None and (shown or now > began + _GRACE_SECONDS)
            if displaced or self._cancelled:
                return
