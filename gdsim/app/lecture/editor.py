"""The panel in which a lecture is written. The slide bar is its live preview."""

import re
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from gdsim.app.lecture.panel import control_titles
from gdsim.app.lecture.show import Show
from gdsim.app.lecture.slides import with_slide_changed
from gdsim.app.widgets.basic import ToolButton, describe, label, push_button, stack
from gdsim.app.widgets.numbers import Field, parse_count
from gdsim.app.widgets.scrolling import Scrolling
from gdsim.errors import InputError
from gdsim.scene.file import MAX_PROSE, MAX_STOPS, MAX_TITLE
from gdsim.scene.run import MAX_STEPS
from gdsim.text import quoted

_WIDTH_IN_LETTERS = 20
_MATHS = "Maths goes between dollars:\n$\\alpha = 0.1$"


def parse_stops(text: str) -> tuple[int, ...]:
    """Steps and ranges of them, as in "1-5, 20, 100"."""
    stops: list[int] = []
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", text)):
        first, dash, last = part.partition("-")
        low, high = parse_count(first or part), parse_count(last if dash else first)
        if not 0 <= low <= high <= MAX_STEPS:
            raise InputError(f"{quoted(part)} is not a step or a rising range of steps, like 20 or 1-5.")
        if len(stops) + high - low >= MAX_STOPS:
            raise InputError(f"A slide has at most {MAX_STOPS:,} stops.")
        stops += range(low, high + 1)
    return tuple(stops)


def _write_stops(stops: object) -> str:
    return ", ".join(map(str, stops)) if isinstance(stops, tuple) else ""


class SlideEditor(QWidget):
    closed = Signal()

    def __init__(self, show: Show) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH_IN_LETTERS * self.font().pixelSize())
        self._show, self._document = show, show.session.document
        self._gesture = object()
        self.add = ToolButton(
            "add", "Add a slide", "Add the scene on the screen as the next slide.", show.add
        )
        self.up = ToolButton("up", "Move the slide up", act=partial(show.move, -1))
        self.down = ToolButton("down", "Move the slide down", act=partial(show.move, 1))
        self.delete = ToolButton("remove", "Delete the slide", act=show.delete)
        self.done = ToolButton("close", "Close the slide editor", act=self.hide)
        self.name = self._line("Lecture title", "It heads the handout.")
        self.name.textEdited.connect(self._rename)
        self.list = QListWidget()
        self.list.setObjectName("runs")  # for the look of that list
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(6 * self.fontMetrics().height())
        self.list.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Ignored)
        describe(self.list, "Slides", "Choose the slide to show and edit.")
        self.list.currentRowChanged.connect(show.go)
        self.title = self._line("Title", _MATHS)
        self.title.textEdited.connect(lambda text: self._write("title", text))
        self.prose = {
            "caption": self._prose("caption", _MATHS, 4),
            "question": self._prose("question", "Optional: something to ask the class.", 2),
            "answer": self._prose("answer", "Hidden until you reveal it.", 2),
        }
        self.stops = Field(
            "Clicker stops", "The steps at which PageDown stops.", parse_stops, _write_stops, optional=True
        )
        self.stops.setPlaceholderText("Like 1-3, 20")
        self.stops.entered.connect(lambda stops: self._change("Clicker stops", stops=stops or ()))
        self.stops.refused.connect(show.session.refused)
        self.stop_here = ToolButton("add", "Add a stop", "Add a stop at the playhead.", self._stop_here)
        self.controls = QPushButton()
        self.controls.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.controls.setSizePolicy(self.sizePolicy().Policy.Ignored, self.sizePolicy().Policy.Fixed)
        describe(self.controls, "Controls while presenting", "All other controls are hidden then.")
        self.controls.setMenu(self._controls_menu())
        self.keep = push_button(
            "Update from the screen", "Put the scene and playhead as shown into this slide.", show.update
        )
        self._assemble()
        self._document.changed.connect(self._refresh)
        self._document.arrived.connect(self._preview)

    def _assemble(self) -> None:
        body = QWidget()
        tools = (self.add, self.delete, self.up, self.down, self.done)
        heading = stack(label("Slides", "heading"), None, *tools, across=True, spacing=0)
        column = stack(heading, self.name, self.list, self.keep, spacing=6, on=body)
        column.setStretchFactor(self.list, 1)
        for text, field in (("Title", self.title), *self.prose.items()):
            column.addLayout(stack(label(text.capitalize()), field, spacing=2))
        stops = stack(self.stops, self.stop_here, across=True, spacing=2)
        column.addLayout(stack(label("Clicker stops"), stops, spacing=2))
        column.addLayout(stack(label("Controls while presenting"), self.controls, spacing=2))
        column.setContentsMargins(12, 10, 12, 10)
        stack(Scrolling(body, self.width()), on=self)

    def _line(self, name: str, tip: str) -> QLineEdit:
        field = QLineEdit(maxLength=MAX_TITLE, placeholderText=name)
        describe(field, name, tip)
        field.installEventFilter(self)
        return field

    def _prose(self, part: str, tip: str, lines: int) -> QPlainTextEdit:
        field = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=tip)
        field.setFixedHeight(lines * field.fontMetrics().lineSpacing() + 14)
        describe(field, part.capitalize(), tip)
        field.textChanged.connect(lambda: self._write(part, field.toPlainText()))
        field.installEventFilter(self)
        return field

    def _controls_menu(self) -> QMenu:
        menu = QMenu(self)
        for name, title in control_titles().items():
            action = menu.addAction(title)
            action.setCheckable(True)
            action.setData(name)
            action.triggered.connect(self._choose_controls)
        return menu

    def _choose_controls(self) -> None:
        chosen = tuple(action.data() for action in self.controls.menu().actions() if action.isChecked())
        self._change("Slide's controls", controls=chosen)

    def _stop_here(self) -> None:
        if (slide := self._show.slide) is not None:
            self._change("Add stop", stops=(*slide.stops, self._show.session.playback.step))

    def _rename(self, title: str) -> None:
        if (lecture := self._document.work.lecture) is not None:
            renamed = lecture.replace(title=title)
            self._show.edit("Lecture title", lambda work: replace(work, lecture=renamed), self._gesture)

    def _write(self, part: str, text: str) -> None:
        if len(text) > MAX_PROSE:
            self._refresh()
            self._show.session.refused.emit(InputError(f"The {part} can have at most {MAX_PROSE:,} letters."))
        else:
            self._change(part.capitalize(), self._gesture, **{part: text})

    def _change(self, name: str, gesture: object = None, **changes: object) -> None:
        if self._show.slide is not None:
            self._show.edit(name, lambda work: with_slide_changed(work, **changes), gesture)

    def _preview(self) -> None:
        """Whoever writes a slide sees its answer."""
        if self.isVisible():
            self._document.reveal()

    def _refresh(self) -> None:
        work = self._document.work
        lecture, slide = work.lecture, work.current
        if lecture is None or slide is None:
            self.hide()
            return
        if not self.isVisible():
            return
        self.list.blockSignals(True)
        while self.list.count() > len(lecture.slides):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(lecture.slides) - self.list.count()))
        tweaks = work.tweaks
        for index, each in enumerate(lecture.slides):
            words = " ".join((each.title or each.question or each.caption)[:80].split()) or "Untitled"
            self.list.item(index).setText(f"{index + 1}  {words}{'  (changed)' * (index in tweaks)}")
        self.list.setCurrentRow(work.slide)
        self.list.blockSignals(False)
        for line, text in ((self.name, lecture.title), (self.title, slide.title)):
            if line.text() != text:
                line.setText(text)
                line.setCursorPosition(0)
        for part, field in self.prose.items():
            if field.toPlainText() != getattr(slide, part):
                field.blockSignals(True)
                field.setPlainText(getattr(slide, part))
                field.blockSignals(False)
        self.stops.set_value(slide.stops)
        actions = self.controls.menu().actions()
        for action in actions:
            action.setChecked(action.data() in slide.controls)
        chosen = ", ".join(action.text() for action in actions if action.isChecked()) or "None"
        self.controls.setText(
            self.fontMetrics().elidedText(chosen, Qt.TextElideMode.ElideRight, self.width() - 80)
        )
        self.up.setEnabled(work.slide > 0)
        self.down.setEnabled(work.slide + 1 < len(lecture.slides))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._gesture = object()
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Typing is part of the lecture's one history.
            return event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._preview()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():
            self.closed.emit()
            if (slide := self._show.slide) is not None and slide.asks:
                self._show.restart()
