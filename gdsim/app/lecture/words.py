"""A slide's title, caption, question and answer."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdsim.app.session import Session
from gdsim.app.widgets.scrolling import Scrolling
from gdsim.figures.caption import Caption, prefetch

_POLL_MS = 25
_SMALLEST = 13
_MOST_OF_WINDOW = 0.34


@dataclass(frozen=True)
class _Block:
    part: str
    caption: Caption
    left: float
    top: float


class _Page(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.blocks: list[_Block] = []

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, theme, veiled = QPainter(self), self._session.theme, self._session.document.veiled
        painter.fillRect(event.rect(), QColor(theme.paper))
        for block in self.blocks:
            hidden = block.part == "answer" and veiled
            if block.left:
                colour = theme.rule if hidden else theme.accent if block.part == "question" else theme.ink
                painter.fillRect(QRectF(0, block.top, block.left / 4, block.caption.height), QColor(colour))
            if not hidden:
                block.caption.paint(painter, block.left, block.top)


class Words(Scrolling):
    """The type shrinks to leave room for the views. The answer's place is kept: a reveal moves nothing."""

    def __init__(self, session: Session) -> None:
        page = _Page(session)
        super().__init__(page)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Slide")
        self._session, self._page = session, page
        self.type_size = 17
        self._shown: object = None
        self._timer = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._timer.timeout.connect(self._lay_out)

    @property
    def ready(self) -> bool:
        """Whether all the maths has been typeset."""
        return not self._timer.isActive()

    def refresh(self) -> None:
        document, theme = self._session.document, self._session.theme
        work, parts = document.work, self._parts()
        if work.lecture is None:
            return
        spoken = (text for part, text in parts.items() if part != "answer" or not document.veiled)
        self.setAccessibleDescription("\n".join(spoken))
        shown = (parts, self.type_size, self.width(), self.window().height(), theme)
        if shown != self._shown:
            self._shown = shown
            self._lay_out()
            for slide in work.lecture.slides[work.slide + 1 : work.slide + 2]:
                prefetch("\n".join((slide.title, slide.caption, slide.question, slide.answer)), theme.ink)
        self._page.update()

    def _parts(self) -> dict[str, str]:
        slide = self._session.document.work.current
        texts = {part: getattr(slide, part, "") for part in ("title", "caption", "question", "answer")}
        return {part: text for part, text in texts.items() if text.strip()}

    def _lay_out(self) -> None:
        room, size = self.window().height() * _MOST_OF_WINDOW, self.type_size
        while (height := self._set(size)) > room and size > _SMALLEST:
            size = max(min(size - 1, int(size * (room / height) ** 0.5)), _SMALLEST)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if height > room else policy.ScrollBarAlwaysOff
        )
        self._page.resize(self.width(), int(height))
        self.setFixedHeight(int(min(height, room)))
        if not all(block.caption.ready for block in self._page.blocks):
            self._timer.start()
        self._page.update()

    def _set(self, size: int) -> float:
        """Set the words in this size of type, and give their height."""
        self._page.blocks, top = [], 0.0
        for part, text in self._parts().items():
            left = 0.8 * size * (part in ("question", "answer"))
            caption = Caption(
                text,
                round(size * 1.3) if part == "title" else size,
                self._session.theme.ink,
                self.width() - left - self.verticalScrollBar().sizeHint().width(),
                bold=part in ("title", "question"),
                wait=False,
            )
            self._page.blocks.append(_Block(part, caption, left, top))
            top += caption.height + 0.3 * size
        return top

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()

    def showEvent(self, event: QEvent) -> None:
        self.refresh()
