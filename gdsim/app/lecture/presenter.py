"""Presenter mode: the same window, full screen, with large type and nothing but the slide."""

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from gdsim.app.desktop.home import settings
from gdsim.app.lecture.covers import Blank, Spotlight
from gdsim.app.lecture.panel import SlideControls, large_type
from gdsim.app.window import Window

_LINES = 33  # of captions that the screen could hold
_LETTERS = 46  # across it, at the least
_LEAST_SCALE = 1.15
_FIGURE_UNIT = 22  # the captions' type, in the figures' units


class Presenter(QObject):
    resized = Signal(object)  # the size of the captions' type, or None on leaving

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.controls = SlideControls(window)
        self.spotlight, self.blank = Spotlight(window), Blank(window, window.board)
        self.type_size = 0
        self._geometry = QByteArray()
        self._hidden: list[QWidget] = []
        self._status_height = window.status.maximumHeight()
        window.escaped.connect(self.leave)
        window.session.changed.connect(self._follow)

    @property
    def display(self) -> QScreen:
        """The chosen display if it is plugged in, else the one that the window is on."""
        chosen = settings().value("display")
        return next(
            (each for each in QGuiApplication.screens() if each.name() == chosen), self._window.screen()
        )

    def enter(self) -> None:
        window, display = self._window, self.display
        if window.presenting:
            return
        window.presenting, self._geometry = True, window.saveGeometry()
        # Also what other features have put beside or under the views.
        widgets = [window.menuBar()] + [
            widget
            for widget in window.findChildren(QWidget)
            if max(window.row.indexOf(widget), window.column.indexOf(widget)) >= 0
        ]
        self._hidden = [
            widget
            for widget in widgets
            if not (
                widget.isHidden() or widget in (window.board, window.status) or widget.property("presented")
            )
        ]
        for widget in self._hidden:
            widget.hide()
        window.board.setFocus()
        window.installEventFilter(self)
        window.board.installEventFilter(self)
        if display is not window.screen():
            window.showNormal()
            window.windowHandle().setScreen(display)
        window.setGeometry(display.geometry())
        window.showFullScreen()
        self._fit()

    def leave(self) -> None:
        window = self._window
        if not window.presenting:
            return
        window.presenting, self.type_size = False, 0
        window.removeEventFilter(self)
        window.board.removeEventFilter(self)
        window.board.setFocus()
        self.spotlight.hide()
        self.blank.hide()
        self.controls.clear()
        window.status.setStyleSheet("")
        window.status.setContentsMargins(0, 0, 0, 0)
        window.status.setFixedHeight(self._status_height)
        for widget in self._hidden:
            widget.show()
        window.board.fixed_scale = None
        self.resized.emit(None)
        window.showNormal()
        window.restoreGeometry(self._geometry)
        window.board.arrange()
        self._show_tools()

    def toggle_spotlight(self) -> None:
        self.spotlight.raise_()
        self.spotlight.setVisible(self.spotlight.isHidden())

    def go_blank(self) -> None:
        self._window.session.playback.pause()
        self.blank.raise_()
        self.blank.show()
        self.blank.setFocus(Qt.FocusReason.OtherFocusReason)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        window = self._window
        for cover in (self.spotlight, self.blank):
            cover.setGeometry(window.rect())
        size = round(min(window.height() / _LINES, window.width() / _LETTERS))
        if size != self.type_size:
            self.type_size = size
            window.status.setStyleSheet(large_type(self._control_size))
            window.status.setFixedHeight(round(2.6 * self._control_size) + 4)
            window.status.setContentsMargins(max(self._control_size - 16, 0), 0, size // 4, 0)
            self.resized.emit(size)
        self._magnify()
        self._follow()

    @property
    def _control_size(self) -> int:
        return round(0.8 * self.type_size)

    def _magnify(self) -> None:
        """The figures' type keeps its size from slide to slide, whatever room the words leave them."""
        board = self._window.board
        board.fixed_scale = max(self.type_size / _FIGURE_UNIT, _LEAST_SCALE)
        board.arrange()

    def _follow(self) -> None:
        if self._window.presenting and self.type_size:
            slide = self._window.session.document.work.current
            self.controls.show(slide.controls if slide else (), self._control_size)
        self._show_tools()

    def _show_tools(self) -> None:
        for view in self._window.board.views.values():
            view.tools.setHidden(self._window.presenting)
