"""What is laid over the whole window while presenting: the spotlight and the blank screen."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

_SHADE = QColor(0, 0, 0, 150)
_RIM = QColor(255, 255, 255, 140)  # on a dark theme, shade alone hardly shows
_RADIUS = 0.13  # of the window's height


class Spotlight(QWidget):
    """Dims all but a circle round the pointer. Clicks and drags pass through it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, visible=False)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._lit = QRect()

    def showEvent(self, event: QEvent) -> None:
        # The native window hears of every move, whichever widget is under the pointer.
        self.window().windowHandle().installEventFilter(self)
        self._follow(self.mapFromGlobal(QCursor.pos()))

    def hideEvent(self, event: QEvent) -> None:
        if handle := self.window().windowHandle():
            handle.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self._follow(event.position().toPoint())
        return False

    def _follow(self, centre: QPoint) -> None:
        radius = round(_RADIUS * self.height())
        before, self._lit = self._lit, QRect(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        self.update(before.united(self._lit).adjusted(-2, -2, 2, 2))

    def paintEvent(self, event: QPaintEvent) -> None:
        shade = QPainterPath()
        shade.addRect(self.rect())
        shade.addEllipse(self._lit)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(shade, _SHADE)
        painter.setPen(QPen(_RIM, 2))
        painter.drawEllipse(self._lit)


class Blank(QWidget):
    """Black. The next key or click lifts it, and does nothing else."""

    def __init__(self, window: QWidget, next_focus: QWidget) -> None:
        super().__init__(window, visible=False, accessibleName="Blank screen")
        self._next_focus = next_focus
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        held = isinstance(event, QKeyEvent) and event.isAutoRepeat()
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            if not held:
                self._next_focus.setFocus()
                self.hide()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        QPainter(self).fillRect(event.rect(), Qt.GlobalColor.black)
