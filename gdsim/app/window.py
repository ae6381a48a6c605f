"""The main window. It holds the parts; features add what can be done with them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QMainWindow, QSlider, QWidget

from gdsim.app.actions import Actions
from gdsim.app.appearance import dress
from gdsim.app.curtain import Curtain
from gdsim.app.interruptions import Interruptions
from gdsim.app.session import Session
from gdsim.app.side_panel import SidePanel
from gdsim.app.status import StatusLine
from gdsim.app.transport import Transport
from gdsim.app.views.board import Board
from gdsim.app.widgets.basic import stack
from gdsim.app.widgets.numbers import Slider
from gdsim.app.widgets.tabbing import tab
from gdsim.errors import InputError
from gdsim.figures.painting import painting
from gdsim.scene.lessons import is_lesson

Key = Qt.Key
_ARROWS = (Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End)
# Only Tab gives these widgets the focus, and whoever used it expects their usual keys.
_OWN_KEYS: dict[type[QWidget], tuple[Qt.Key, ...]] = {
    QAbstractButton: (Key.Key_Space,),
    QSlider: _ARROWS,
    QComboBox: (Key.Key_Space, *_ARROWS),
    QAbstractItemView: _ARROWS,
}


class Window(QMainWindow):
    opened = Signal(object)  # the Path that an opener has taken
    escaped = Signal()  # Esc while presenting
    closed = Signal()

    def __init__(self, session: Session) -> None:
        dress(session.theme)
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session
        session.setParent(self)
        self.commands = Actions(self)
        self.interruptions = Interruptions(self)
        # By suffix, with "" for all others. An opener raises `InputError` if it cannot.
        self.openers: dict[str, Callable[[Path], None]] = {}
        self.may_discard: Callable[[], bool] = lambda: True
        self.presenting = False
        self.menu_view = "all"  # the view whose own menu is open
        self.side = SidePanel(session)
        self.board = Board(session)
        Curtain(session, self.board)
        self.transport = Transport(session)
        self.status = StatusLine(session)
        self.column = stack(self.board, self.transport, self.status, spacing=0)
        self.column.setStretchFactor(self.board, 1)
        self.setCentralWidget(QWidget())
        self.row = stack(self.side, self.column, across=True, spacing=0, on=self.centralWidget())
        self.board.menu_wanted.connect(self._show_view_menu)
        self.board.setFocus()
        session.theme_changed.connect(lambda: dress(session.theme))
        session.document.changed.connect(self._entitle)
        session.document.changed.connect(lambda: session.playback.veil(session.document.veiled))
        self._playhead_left: int | None = None
        session.document.leaving.connect(self._note_playhead)
        session.document.returned.connect(lambda: session.playback.place(self._playhead_left))
        session.document.arrived.connect(self._place_playhead)
        session.document.arrived.connect(self._end_drags)
        self._entitle()

    def open(self, path: Path) -> None:
        path = path.absolute()
        try:
            self.openers.get(path.suffix.lower(), self.openers.get("", self.openers[".gdsim"]))(path)
        except InputError as error:
            self.session.refused.emit(error)
        else:
            self.opened.emit(path)

    def open_later(self, path: Path) -> None:
        """For a file that another program hands over, which a question must not keep waiting."""
        self.interruptions.add(partial(self.open, path))

    def _note_playhead(self) -> None:
        self._playhead_left = self.session.playback.position

    def _place_playhead(self) -> None:
        work = self.session.document.work
        self.session.playback.place(work.current.opening if work.current else work.scene.view.step)

    def _end_drags(self) -> None:
        """A drag does not carry over to another slide or file."""
        for slider in self.findChildren(Slider):
            if slider.isSliderDown():
                slider.let_go()

    def _entitle(self) -> None:
        document = self.session.document
        path, lecture = document.path, document.work.lecture
        name = "" if path is None else lecture.title if lecture and is_lesson(path) else path.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – gdsim" if name else "gdsim[*]")
        self.setWindowModified(document.modified)

    def _show_view_menu(self, name: str, where: QPoint) -> None:
        menu = self.commands.menu_of_view(name)
        self.menu_view = name
        menu.exec(where)
        self.menu_view = "all"
        menu.deleteLater()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            with painting():
                return super().event(event)
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            focus = self.focusWidget()
            if any(isinstance(focus, kind) and event.key() in keys for kind, keys in _OWN_KEYS.items()):
                event.accept()
                return True
        elif event.type() == QEvent.Type.WindowActivate and self.focusWidget() is None:
            # Or Qt gives the focus to the first button, which would then take Space.
            self.board.setFocus()
        return super().event(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.presenting:
            self.escaped.emit()
        elif self.status.busy:
            self.session.cancel()
        else:
            self.session.edit_view("Show all views", focus=None)
            self.board.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_later(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.may_discard():
            self.interruptions.clear()
            self.closed.emit()
            self.session.close()
        else:
            event.ignore()
