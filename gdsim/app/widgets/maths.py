"""Typeset maths that never makes the window wait."""

from concurrent.futures import Future

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdsim.figures.maths_lines import MathsLines, pieces_of
from gdsim.figures.typeset import Maths, typeset

_POLL_MS = 10
_USUAL_TYPE = 15


class MathsLabel(QWidget):
    """Keeps the last formula until the next is ready, and breaks or shrinks one that is too wide."""

    _latex = ""

    def __init__(self, size: float = 17, least_height: int = 0, most_lines: int = 1) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(least_height)
        self._size, self._least_height, self._most_lines = size, least_height, most_lines
        self._asked: tuple[str, str] | None = None
        self._pending: list[Future[bytes]] = []
        self._pieces: list[Maths] = []
        self.lines: MathsLines | None = None
        # Polled, so that the other thread never touches a widget that may be gone.
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._collect)

    def set_latex(self, latex: str, spoken: str = "") -> None:
        self._latex = latex
        self.setAccessibleName(spoken or latex)
        if self._asked != self._wanted:
            self._timer.start()

    @property
    def ready(self) -> bool:
        return not self._timer.isActive()

    @property
    def _wanted(self) -> tuple[str, str]:
        return self._latex, self.palette().windowText().color().name()

    def _collect(self) -> None:
        if self._pending:
            if not all(job.done() for job in self._pending):
                return
            failed = any(job.exception() for job in self._pending)
            self._pieces = [] if failed else [Maths(job.result(), self._size) for job in self._pending]
            self._pending = []
            self._fit()
            self.update()
        if self._asked == self._wanted:
            self._timer.stop()
        else:
            latex, colour = self._asked = self._wanted
            pieces = pieces_of(latex) if self._most_lines > 1 else [latex]
            self._pending = [typeset(piece, colour) for piece in pieces]

    def _fit(self) -> None:
        """Sizes are for the window's usual type, and follow a larger one."""
        grown = max(self.font().pixelSize() / _USUAL_TYPE, 1)
        self.lines = MathsLines(self._pieces, self.width(), grown, self._most_lines) if self._pieces else None
        self.setFixedHeight(max(self._least_height, int(self.lines.height) + 2 if self.lines else 0))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._latex:
            self._timer.start()
        elif event.type() == QEvent.Type.FontChange and self._latex:
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.lines:
            painter = QPainter(self)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.lines.paint(painter, (self.height() - self.lines.height) / 2)
