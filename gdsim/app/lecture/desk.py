"""Holds the lecture's parts. Each is made when it is first needed, so none of them delays start-up."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gdsim.app.lecture.show import Show
from gdsim.app.window import Window
from gdsim.figures.painting import leading_to_painting

if TYPE_CHECKING:
    from gdsim.app.lecture.bar import SlideBar
    from gdsim.app.lecture.editor import SlideEditor
    from gdsim.app.lecture.gallery import Gallery
    from gdsim.app.lecture.presenter import Presenter


class Desk(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.show = Show(window.session)
        window.session.document.changed.connect(self._bring_bar)

    @cached_property
    def bar(self) -> "SlideBar":
        from gdsim.app.lecture.bar import SlideBar

        bar = SlideBar(self._window, self.show)
        bar.setProperty("presented", True)
        self._window.column.insertWidget(0, bar)
        bar.refresh()
        return bar

    @cached_property
    def editor(self) -> "SlideEditor":
        from gdsim.app.lecture.editor import SlideEditor

        editor = SlideEditor(self.show)
        editor.hide()
        editor.closed.connect(self._window.side.show)
        editor.closed.connect(self._window.board.setFocus)
        self._window.row.addWidget(editor)
        return editor

    @cached_property
    def presenter(self) -> "Presenter":
        from gdsim.app.lecture.presenter import Presenter

        presenter = Presenter(self._window)
        presenter.resized.connect(self.bar.set_presenting)
        return presenter

    @cached_property
    def gallery(self) -> "Gallery":
        from gdsim.app.lecture.gallery import Gallery

        return Gallery(self._window)

    @property
    def editing(self) -> bool:
        return "editor" in vars(self) and self.editor.isVisible()

    def toggle_editor(self) -> None:
        if self.editing:
            self.editor.hide()
        else:
            self._open_editor()

    def add_slide(self) -> None:
        self.show.add()
        if not self._window.presenting:
            self._open_editor()

    def _open_editor(self) -> None:
        """In a narrow window it takes the side panel's room."""
        window = self._window
        if window.width() < window.side.width() + window.column.minimumSize().width() + self.editor.width():
            window.side.hide()
        self.editor.show()
        self.editor.title.setFocus()

    def present(self) -> None:
        if self.editing:
            self.editor.hide()
        self.presenter.enter()

    def _bring_bar(self) -> None:
        if self.show.slide is not None and "bar" not in vars(self):
            with leading_to_painting():
                _ = self.bar
