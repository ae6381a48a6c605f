"""A widget that shows one figure of the session's frame."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdsim.app.session import Session
from gdsim.app.widgets.basic import ToolButton, stack
from gdsim.figures.canvas import Canvas
from gdsim.figures.figure import Figure, Frame
from gdsim.figures.ink import Ink
from gdsim.figures.layout import FIGURES
from gdsim.figures.painting import overdue, painting

_REST_MS = 160
_DRAWING_MS = 70
_MOST_TURNS = 2
_DRAG_PIXELS = 4


class FigureView(QWidget):
    """Subclasses give the pointer its meaning through `pressed`, `dragged` and `clicked`, in figure units."""

    menu_wanted = Signal(object)  # where, on the screen
    fill_wanted = Signal()

    def __init__(self, session: Session, name: str, parent: QWidget) -> None:
        super().__init__(parent, mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.session, self.name = session, name
        self.scale = 1.0  # screen pixels to a figure unit
        self.gesture = object()
        self._canvas = Canvas()
        self._made: tuple[object, Figure] | None = None
        self.behind = 0  # for how many turns its picture has been an old one
        self._picture = QImage()
        self._pictured: tuple[object, ...] = (None,)
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self.update)
        self._draft = False
        self._resting = False
        self._hover: QPointF | None = None
        self._press: QPointF | None = None
        self._dragging = False
        self._prepared = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.refine)
        self.tools = QWidget(self)
        self._options = ToolButton(
            "options", "View options", "What this view shows, and saving it as a picture.", self._ask_menu
        )
        self.fill_button = ToolButton(
            "fill", "Fill the window", "Show this view alone, or all views again.", self.fill_wanted.emit
        )
        self.tool_row = stack(self._options, self.fill_button, across=True, spacing=0, on=self.tools)
        self.setAccessibleName(f"{name.capitalize()} view")
        session.document.arrived.connect(self.let_go)

    @property
    def figure(self) -> Figure:
        key = (self.session.frame, self.size(), self.scale, self._draft, self.title_inset, self.seen)
        if self._made is None or self._made[0] != key:
            self._made = (key, self._new_figure(self._draft))
        return self._made[1]

    def _new_figure(self, draft: bool) -> Figure:
        frame = self.session.frame
        assert frame is not None
        style = replace(frame.style, draft=draft, title_inset=self.title_inset, seen=self.seen)
        width, height = self.width() / self.scale, self.height() / self.scale
        return FIGURES[self.name](Frame(frame.stage, frame.view, style), width, height, self._canvas.memo)

    @property
    def title_inset(self) -> float:
        return (self.tools.sizeHint().width() + 4) / self.scale if self.tools.isVisible() else 0

    @property
    def seen(self) -> int | None:
        """See `Style.seen`. It is left out where it would only have the ground drawn again."""
        return None

    @property
    def finished(self) -> bool:
        """Whether what is on the screen is drawn at its best."""
        return not (self._draft or self.behind) and self._pictured[0] is self.figure

    def set_scale(self, scale: float) -> None:
        if scale != self.scale:
            self.scale = scale
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting():
            self._catch_up_picture()
            painter = QPainter(self)
            try:
                painter.drawImage(QRectF(self.rect()), self._picture)
                self._paint_read_out(painter)
            finally:
                painter.end()

    def _catch_up_picture(self) -> None:
        step, pixels = self.session.playback.step, self.scale * self.devicePixelRatioF()
        if self._pictured == (self.figure, step, pixels):
            self.behind = 0
            return
        if not self.figure.ready:  # only a draft can be drawn without waiting
            self._draft = True
            self._wait_for_rest()
        new_ground = not self._canvas.has_ground(self.figure, step, pixels)
        # All the views of a new problem are too much for one turn.
        can_wait = not self._picture.isNull() and (self._next_turn.isActive() or self.behind < _MOST_TURNS)
        if (new_ground or self._pictured[0] is not self.figure) and can_wait and overdue():
            if not self._next_turn.isActive():  # restarted at each repaint, its turn might never come
                self.behind += 1
                self._next_turn.start()
            return
        resting, self._resting = self._resting, False
        if self.figure.has_draft and new_ground and not resting:
            # A new ground may be the first of many: draw it roughly, and well once things are still.
            self._draft = True
            self._wait_for_rest()
        self._picture = self._canvas.render(self.figure, step, pixels)
        self._pictured, self.behind = (self.figure, step, pixels), 0

    def _paint_read_out(self, painter: QPainter) -> None:
        if self._hover is not None and (text := self.figure.read_out(self._hover.x(), self._hover.y())):
            painter.scale(self.scale, self.scale)
            Ink(painter, self.figure.theme).tag(
                self._hover.x() + 14, self._hover.y() + 28, text, self.figure.bounds
            )

    def refine(self) -> None:
        """Replace the draft, as soon as that can be done without a wait."""
        if not self.isVisible():
            return
        # A picture that is about to be replaced is not worth keeping the engine waiting for.
        if self._dragging or self.session.awaits_picture or not self.figure.ready:
            self._wait_for_rest()
        elif self._prepared:
            self._draft, self._resting = False, True
            self.update()
        else:
            # In two turns, between which the driver draws and the window goes on.
            self._prepared = True
            self._rest.start(_DRAWING_MS)
            with painting():
                scale = self.scale * self.devicePixelRatioF()
                self._new_figure(draft=False).prepare(self.session.playback.step, scale)

    def _wait_for_rest(self) -> None:
        self._prepared = False
        self._rest.start(_REST_MS)

    def showEvent(self, event: QEvent) -> None:
        if self._draft:
            self._wait_for_rest()

    def hideEvent(self, event: QEvent) -> None:
        self.let_go()

    def let_go(self) -> None:
        """A drag does not carry over to another slide or file, or go on in a view that has gone."""
        self._press, self._dragging, self._hover = None, False, None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.tools.adjustSize()
        self.tools.move(self.width() - self.tools.width() - 4, 5)

    def _ask_menu(self) -> None:
        self.menu_wanted.emit(self._options.mapToGlobal(self._options.rect().bottomLeft()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gesture, self._press, self._dragging, self._hover = (
            object(),
            event.position() / self.scale,
            False,
            None,
        )
        self.pressed(self._press, event)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position() / self.scale
        if self._press is None:
            self._hover = point
            self.hovered(point)
            self.update()
        elif self._dragging or (point - self._press).manhattanLength() > _DRAG_PIXELS:
            self._dragging = True
            self.dragged(self._press, point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, dragged = self._press, self._dragging
        self._press, self._dragging = None, False
        if press is None or dragged:
            return
        if event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(event.globalPosition().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton:
            self.clicked(press)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover = None
        self.update()

    def hovered(self, point: QPointF) -> None:
        """The pointer has moved with no button down."""

    def pressed(self, point: QPointF, event: QMouseEvent) -> None:
        """Any button has gone down."""

    def dragged(self, start: QPointF, point: QPointF) -> None:
        """The pointer has moved with a button down."""

    def clicked(self, point: QPointF) -> None:
        """The left button has gone down and up in one place."""
