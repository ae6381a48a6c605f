"""The built-in lessons, by their pictures."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QListWidgetItem

from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import describe, label, stack
from gdsim.app.widgets.thumbnails import add_captions, set_picture, thumbnail_grid
from gdsim.app.window import Window
from gdsim.arrays import Progress
from gdsim.engine.stage import Stage
from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.figures.thumbnail import thumbnail
from gdsim.scene.explore import BasinMap
from gdsim.scene.file import Lecture
from gdsim.scene.lessons import lesson, lesson_names, lesson_path
from gdsim.text import count

_THUMBNAIL = QSize(172, 108)
_GAP = 14
_COLUMNS = 6


def _read_all(progress: Progress) -> dict[Path, Lecture]:
    lessons = {}
    for name in lesson_names():
        progress(0)
        with suppress(InputError):
            lessons[lesson_path(name)] = lesson(name)
    return lessons


def _stage(lecture: Lecture, progress: Progress) -> Stage:
    """Of the slide with the most runs, among those that have no answer to give away."""
    slide = min(lecture.slides, key=lambda slide: (slide.asks, -len(slide.scene.runs)))
    scene = slide.scene
    if isinstance(scene.explore, BasinMap):
        scene = scene.replace(explore=scene.explore.replace(size=_THUMBNAIL.height()))
    return Studio(61).stage(scene, progress)


class Gallery(QDialog):
    """It opens at once. The lessons are read and computed on a thread, and only while it is on show."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self._window, self._theme = window, window.session.theme
        self._lessons: list[tuple[Path, Lecture]] = []
        self.drawn = 0
        self._cell = _THUMBNAIL + QSize(_GAP, _GAP + 2 * self.fontMetrics().height())
        self.list = thumbnail_grid(_THUMBNAIL, self._cell)
        describe(self.list, "Lessons", "Click a lesson, or choose one with the arrow keys and Enter.")
        self.list.setToolTip("")
        self.description = label(kind="muted", wrap=True)
        self.description.setContentsMargins(14, 0, 14, 6)
        self.description.setFixedHeight(2 * self.fontMetrics().height() + 16)
        stack(self.list, self.description, on=self)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self._reader, self._painter = Job(self), Job(self)
        self._reader.finished.connect(self._list)
        self._painter.finished.connect(self._draw)
        self._painter.failed.connect(self._draw_next)
        room = window.screen().availableSize() - QSize(60, 80)
        columns = min(_COLUMNS, room.width() // self._cell.width())
        rows = max(-(-len(lesson_names()) // columns), 1)
        height = rows * self._cell.height() + self.description.height() + _GAP
        self.resize(columns * self._cell.width() + 2 * _GAP, min(height, room.height()))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # which centres it
        if self._theme is not self._window.session.theme:
            self._theme, self.drawn = self._window.session.theme, 0
        if self._lessons:
            self._compute()
        else:
            self._reader.start(_read_all)

    def hideEvent(self, event: QEvent) -> None:
        self._reader.cancel()
        self._painter.cancel()

    def _list(self, lessons: dict[Path, Lecture]) -> None:
        self._lessons = list(lessons.items())
        add_captions(self.list, [each.title or path.stem for path, each in self._lessons], self._theme.panel)
        self.list.setCurrentRow(0)
        self._compute()

    def _compute(self) -> None:
        if self.drawn < len(self._lessons):
            self._painter.start(partial(_stage, self._lessons[self.drawn][1]))

    def _draw(self, stage: Stage) -> None:
        focus = stage.scene.view.focus
        view = "fit" if stage.problem.rows and focus in (None, "fit") else "surface"
        size = _THUMBNAIL * self.devicePixelRatioF()
        picture = thumbnail(stage, self._theme, size, "contour" if focus == "contour" else view)
        set_picture(self.list.item(self.drawn), picture)
        self._draw_next()

    def _draw_next(self) -> None:
        self.drawn += 1
        self._compute()

    def _describe(self, row: int) -> None:
        lecture = self._lessons[row][1]
        self.description.setText(f"{lecture.description}  ({count(len(lecture.slides), 'slide')})".strip())

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self.accept()
            self._window.activateWindow()
            self._window.board.setFocus(Qt.FocusReason.OtherFocusReason)
            self._window.open(self._lessons[self.list.row(item)][0])
