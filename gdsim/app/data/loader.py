"""Brings tables into the window without holding it up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakSet

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication

from gdsim.app.data import changes
from gdsim.app.data.notice import Notice
from gdsim.app.data.reading import Picks, Reading, Source, for_the_window, of_sample, of_scene, read
from gdsim.app.edits import with_new_problem
from gdsim.app.jobs import Job
from gdsim.app.session import Session
from gdsim.arrays import Progress
from gdsim.data.contents import ReadOptions
from gdsim.data.dataset import Dataset
from gdsim.errors import InputError
from gdsim.scene.problem import DataSpec
from gdsim.scene.schema import Scene
from gdsim.text import quoted

if TYPE_CHECKING:
    from gdsim.app.data.dialog import ColumnsDialog
    from gdsim.app.window import Window

_BEFORE_SHOWING_SECONDS = 1.0


class Loader(QObject):
    """A child of the session, where controls find it."""

    def __init__(self, session: Session, window: "Window") -> None:
        super().__init__(session)
        self.session, self._window = session, window
        self.job = Job(self)
        self.notice = Notice(self.job, window)
        self.dialog: ColumnsDialog | None = None
        self._then: Callable[[Reading], None] = self._take
        self._last: Reading | None = None  # only one table is kept, since they can be large
        self._chosen_from_last: WeakSet[Dataset] = WeakSet()
        self._opened: Scene | None = None
        self._question: tuple[Reading, bool] | None = None  # for the dialog, once it may open
        self.job.finished.connect(lambda reading: self._then(reading))
        self.job.failed.connect(session.refused)
        session.worker.failed.connect(self._refused)
        session.worker.staged.connect(self._prepared)
        session.worker.busy.connect(self._prepared)
        session.document.leaving.connect(self._abandon)

    @classmethod
    def of(cls, session: Session) -> "Loader":
        loader = session.findChild(cls)
        assert loader is not None
        return loader

    @property
    def _spec(self) -> DataSpec | None:
        problem = self.session.scene.problem
        return problem if isinstance(problem, DataSpec) else None

    def open_file(self, path: Path) -> None:
        self._read(path.name, path)
        if not self._window.isVisible():
            # Named on the command line: the window should open on it, not on another picture first.
            self.job.wait(_BEFORE_SHOWING_SECONDS)

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if text.strip():
            self._read("Pasted table", text)
        else:
            self.session.refused.emit(InputError("There is no text to paste. Copy some cells first."))

    def open_sample(self, name: str) -> None:
        seed = self.session.scene.seed
        self._start(name, lambda _: of_sample(name, seed, Picks()), self._take)

    def show_columns(self) -> None:
        spec, seed, last = self._spec, self.session.scene.seed, self._last
        if spec is None:
            return
        work = partial(of_scene, spec.data, seed)
        if last is not None and spec.data in self._chosen_from_last:
            work = partial(last.choosing, Picks.of(spec.data))
        self._start(spec.data.name, lambda _: work(), partial(self._ask, anew=False))

    def _read(self, name: str, source: Source) -> None:
        self._start(name, partial(read, name, source, ReadOptions(), Picks()), self._take)

    def _start(self, name: str, work: Callable[[Progress], Reading], then: Callable[[Reading], None]) -> None:
        present = self._spec.data if self._spec else None
        self._then, self._question = then, None
        self.job.start(lambda progress: work(progress).compared_with(present))
        self.notice.announce(f"Reading {name}")

    def _take(self, reading: Reading) -> None:
        if reading.data is not None:
            self._fit(reading, anew=True)
            return
        self.session.refused.emit(InputError(reading.mistake))
        if reading.table or reading.lines or reading.sheets:
            self._ask(reading, anew=True)

    def _abandon(self) -> None:
        self._question = None
        self.job.cancel()

    def _ask(self, reading: Reading, anew: bool) -> None:
        self._question = (reading, anew)
        self._window.interruptions.add(self._open_dialog)

    def _open_dialog(self) -> None:
        from gdsim.app.data.dialog import ColumnsDialog

        if self._question is None:
            return
        (reading, anew), self._question = self._question, None
        self.dialog = ColumnsDialog(reading, self._spec.data if self._spec else None, self._window)
        self.dialog.chosen.connect(partial(self._fit, anew=anew))
        self.dialog.finished.connect(self._forget_dialog)
        self.dialog.open()

    def _forget_dialog(self) -> None:
        if self.dialog is not None:
            self.dialog.deleteLater()
            self.dialog = None

    def _fit(self, reading: Reading, anew: bool) -> None:
        data, present, session = reading.data, self._spec, self.session
        assert data is not None and reading.table is not None
        if self._last is None or self._last.table is not reading.table:
            self._chosen_from_last = WeakSet()
        self._last = reading
        self._chosen_from_last.add(data)
        if anew or present is None:
            session.edit("Open data", lambda scene: changes.with_table(scene, changes.first_fit(data)))
        elif data != present.data:
            session.edit("Columns", lambda scene: with_new_problem(scene, changes.for_columns(present, data)))
        else:
            return
        self._opened = session.scene
        session.playback.place(None)
        if not session.worker.idle:
            # The engine reports no progress until it has been over the rows.
            self.notice.announce(f"Preparing {data.name}", cancellable=False)
        notes, sheet = reading.table.notes, reading.table.options.sheet
        if len(reading.sheets) > 1 and reading.options.sheet is None:
            notes = (f"Read the sheet {quoted(str(sheet))}. Columns… offers the others.", *notes)
        if anew and notes:
            session.told.emit(for_the_window(" ".join(notes)))

    def _prepared(self) -> None:
        if not self.job.running:
            self.notice.withdraw()

    def _refused(self, scene: Scene, error: InputError) -> None:
        """A table can be read, and still be more than its model can take."""
        if scene is self._opened and self._last is not None:
            self._ask(self._last.refused(str(error)), anew=True)
