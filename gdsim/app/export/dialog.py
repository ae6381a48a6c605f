"""One dialog for every export, with a live preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileInfo, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontDatabase, QImage, QKeyEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from gdsim.app.desktop.dialogs import Role, ask
from gdsim.app.desktop.home import last_folder
from gdsim.app.export import Work
from gdsim.app.export.choices import KINDS, Choices
from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import describe, label, push_button, set_kind, stack
from gdsim.app.widgets.progress import ProgressBar
from gdsim.app.widgets.scrolling import Scrolling
from gdsim.app.widgets.tabbing import tab
from gdsim.app.window import Window
from gdsim.arrays import Progress
from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.export import export
from gdsim.export.options import FILMS, Options, numbered
from gdsim.figures.layout import FIGURES, arrange
from gdsim.figures.names import problem_title
from gdsim.figures.painting import painting
from gdsim.scene.problem import DataSpec
from gdsim.text import count, number

_PREVIEW_WIDTH, _PREVIEW_HEIGHT = (1100, 900)


class _Picture(QWidget):
    """An image, as large as fits, over a chequer that shows where it is transparent."""

    image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        area = QRectF(
            QPointF(), QSizeF(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        )
        area.moveCenter(QRectF(self.rect()).center())
        chequer = QBrush(QColor("#d0d4d9"), Qt.BrushStyle.Dense4Pattern)
        chequer.setTransform(QTransform.fromScale(8, 8))
        with QPainter(self) as painter:
            painter.fillRect(area, Qt.GlobalColor.white)
            painter.fillRect(area, chequer)
            pixels = (area.size() * self.devicePixelRatioF()).toSize()
            painter.drawImage(
                area, self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            )
            painter.setPen(self.palette().mid().color())
            painter.drawRect(area.adjusted(0, 0, -1, -1))


class ExportDialog(QDialog):
    def __init__(self, window: Window, in_turn: Callable[[Work], Work]) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._session, self._in_turn, self._studio = window.session, in_turn, Studio()
        self._folder: Path | None = None
        self.choices, self.picture, self.text = Choices(), _Picture(), QPlainTextEdit(readOnly=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._pages = QStackedWidget()
        for page in (self.picture, self.text):
            describe(page, "Preview")
            self._pages.addWidget(page)
        self.choices.setContentsMargins(0, 0, 10, 0)
        side = Scrolling(self.choices, self.fontMetrics().horizontalAdvance("n") * 38)
        self.note, self.bar = label(kind="muted", wrap=True), ProgressBar("Progress of the export")
        self.go = push_button("Export…", "Choose where to write the file.", self._choose_file)
        self.cancel = push_button("Cancel", "No file is changed.", self.reject)
        self.go.setDefault(True)
        buttons = QDialogButtonBox()
        buttons.addButton(self.go, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        foot = stack(self.note, self.bar, buttons, across=True, spacing=10)
        foot.setStretch(0, 1)
        stack(
            stack(side, self._pages, across=True, spacing=12), foot, spacing=12, on=self
        ).setContentsMargins(14, 14, 14, 14)
        self.resize(window.screen().availableSize().boundedTo(QSize(1240, 820)) * 0.95)

        self.previewing, self.writing = Job(self), Job(self)
        self.choices.changed.connect(self._preview)
        self.previewing.finished.connect(self._show_preview)
        self.writing.progressed.connect(self.bar.show_fraction)
        self.writing.ended.connect(lambda: self._set_writing(False))
        self.writing.finished.connect(self._written)
        for refused in (self.choices.refused, self.previewing.failed, self.writing.failed):
            refused.connect(self._refuse)
        self.finished.connect(self.previewing.cancel)
        self._set_writing(False)

    @painting()  # or the first preview takes the interpreter from the dialog that is opening
    def offer(self, kind: str = "", view: str = "") -> None:
        session = self._session
        session.playback.pause()
        self._scene, self._work = session.scene_as_shown, session.document.work
        problem, views, title = self._scene.problem, {}, ""
        if (frame := session.frame) is not None:
            unfocused = replace(frame, view=frame.view.replace(focus=None))
            views = {name: FIGURES[name](frame, 400, 300).title for name in arrange(unfocused, 16, 9)}
            title = problem_title(frame.stage)
        self._private = isinstance(problem, DataSpec) and not problem.data.sample
        last = self.choices.kind
        kind = kind or ("png" if last == "handout" or (view and "text_size" not in KINDS[last][2]) else last)
        self.choices.begin(kind, views, view, title, self._private, self._work.lecture is not None)
        self.open()

    def _preview(self) -> None:
        kind, options, lecture = self.choices.kind, self.choices.options, self._work.lecture
        room = (
            round(_PREVIEW_WIDTH * self.devicePixelRatioF()),
            round(_PREVIEW_HEIGHT * self.devicePixelRatioF()),
        )
        scene = self._scene.with_view(step=None) if kind in FILMS or options.frames else self._scene
        studio, slide = self._studio, self._work.slide

        def draw(progress: Progress) -> QImage | str:
            from gdsim.export.preview import preview, preview_page  # slow, so not on the window's thread

            if kind == "handout" and lecture:
                return preview_page(studio, lecture, slide, options, room, progress)
            return preview(studio, scene, kind, options, room, progress)

        self.previewing.start(self._in_turn(draw))
        set_kind(self.note, "muted")
        self.note.setText(self._about(kind, options))

    def _about(self, kind: str, options: Options) -> str:
        if kind == "handout" and self._work.lecture:
            return f"{count(len(self._work.lecture.slides), 'page')} of A4."
        if kind in FILMS or options.frames:
            return "The preview shows the last step."
        if kind == "py" and self._private:
            return "The script holds the rows of your table that it trains on."
        if "dpi" not in KINDS[kind][2]:
            return ""
        width, height = (number(2.54 * side / options.dpi, 3) for side in (options.width, options.height))
        return f"{width} × {height} cm on paper." + " Drop it on gdsim to reopen the scene." * (kind == "png")

    def _show_preview(self, shown: QImage | str) -> None:
        if isinstance(shown, str):
            self.text.setPlainText(shown)
        else:
            self.picture.image = shown
            self.picture.update()
        self._pages.setCurrentWidget(self.text if isinstance(shown, str) else self.picture)

    def _refuse(self, error: InputError) -> None:
        set_kind(self.note, "alarm")
        self.note.setText(str(error))

    def _choose_file(self) -> None:
        if isinstance(field := QApplication.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()
        kind, options, known = self.choices.kind, self.choices.options, self._session.document.path
        title, suffix, _ = KINDS[kind]
        offered = (self._folder or last_folder()) / f"{known.stem if known else 'descent'}.{suffix}"
        name, _ = QFileDialog.getSaveFileName(self, "Export", str(offered), f"{title} (*.{suffix})")
        if not name:
            return
        path = Path(name if name.lower().endswith(f".{suffix}") else f"{name}.{suffix}")
        # The file dialog has asked only about the name as typed.
        first = numbered(path, 0) if options.frames else path
        answers = {"&Replace": Role.DestructiveRole, "Cancel": Role.RejectRole}
        unasked = first != Path(name) and QFileInfo.exists(str(first))
        if unasked and ask(self, f"{first.name} already exists.", "Replace it?", answers) == Role.RejectRole:
            return
        self._folder = path.parent
        source = self._work.lecture if kind == "handout" and self._work.lecture else self._scene
        self.previewing.cancel()
        self._set_writing(True)
        set_kind(self.note, "muted")
        self.note.setText(f"Writing {path.name}…")
        self.writing.start(self._in_turn(partial(export, source, path, options)))

    def _set_writing(self, writing: bool) -> None:
        self.note.clear()
        self.bar.show_fraction(0)
        self.bar.setVisible(writing)
        self.choices.setEnabled(not writing)
        self.go.setEnabled(not writing)

    def _written(self, files: list[Path]) -> None:
        names = files[0].name if len(files) == 1 else f"{files[0].name} to {files[-1].name}"
        self._session.told.emit(f"Exported {names}.")
        self.accept()

    def reject(self) -> None:
        if self.writing.running:
            self.writing.cancel()
            self._preview()
            self.note.setText("Cancelled. No file was changed.")
        else:
            super().reject()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field only enters its value.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not isinstance(
            self.focusWidget(), QLineEdit
        ):
            super().keyPressEvent(event)
