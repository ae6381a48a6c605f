"""Someone at the window, with a mouse and a keyboard."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pixels(image):
    """Red, green and blue as `(height, width, 3)`."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.frombuffer(image.constBits(), np.uint8)
        .reshape(image.height(), image.width(), 4)[..., :3]
        .astype(int)
    )


def coloured(picture, colour, within=12):
    """Which pixels have about this colour."""
    return (np.abs(picture - QColor(colour).getRgb()[:3]) <= within).all(axis=-1)


class User:
    def __init__(self, window):
        self.window, self.session = window, window.session
        self.controls = window.side.controls

    def arrive(self):
        self.window.show()
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.wait()
        return self

    def leave(self):
        self.window.may_discard = lambda: True
        self.window.close()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def scene(self):
        return self.session.scene

    @property
    def run(self):
        return self.session.run

    @property
    def step(self):
        return self.session.playback.step

    @property
    def status(self):
        return self.window.status.message.text()

    def view(self, name):
        return self.window.board.views[name]

    def wait(self):
        """Until the window shows the scene."""
        QApplication.processEvents()
        self.session.settle()
        QApplication.processEvents()

    def until(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            QApplication.processEvents()
            time.sleep(0.002)

    def look(self, name):
        """The pixels of a view, once it is drawn at its best."""
        self.wait()
        view = self.view(name)
        view.repaint()
        self.until(lambda: view.finished)
        return pixels(view.grab().toImage())

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.wait()

    def type(self, field, text, enter=True):
        QTest.mouseClick(field, LEFT)
        field.setFocus()
        field.selectAll()
        if not text:
            QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def click(self, widget, at=None, button=LEFT):
        assert widget.isVisible()
        QTest.mouseClick(widget, button, PLAIN, widget.rect().center() if at is None else at)
        self.wait()

    def hover(self, widget, at):
        move, none = QEvent.Type.MouseMove, Qt.MouseButton.NoButton
        QApplication.sendEvent(widget, QMouseEvent(move, at, widget.mapToGlobal(at), none, none, PLAIN))
        self.wait()

    def drag(self, widget, *points, button=LEFT, each=None):
        QTest.mousePress(widget, button, PLAIN, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            self.wait()
            if not isValid(widget):  # its setting has gone, as when a table arrives
                return
            if each:
                each()
        QTest.mouseRelease(widget, button, PLAIN, points[-1])
        self.wait()

    def scroll(self, widget, at, notches):
        turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            at, widget.mapToGlobal(at), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False
        )
        QApplication.sendEvent(widget, event)
        self.wait()

    def choose(self, combo, text):
        index = combo.findText(text)
        assert index >= 0, f"No {text} among {[combo.itemText(each) for each in range(combo.count())]}"
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(index, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.wait()

    def command(self, name):
        self.window.commands[name].trigger()
        self.wait()

    def drop(self, path):
        self.let_fall(path)
        self.wait()

    def let_fall(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        action, at = Qt.DropAction.CopyAction, QPointF(400, 300)
        QApplication.sendEvent(self.window, QDragEnterEvent(at, action, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(at, action, data, LEFT, PLAIN))

    def at(self, name, *weights):
        """Where a point of the landscape is in a view."""
        view = self.view(name)
        x, y = view.figure.place(np.array([weights], dtype=float))[0] * view.scale
        return QPoint(round(x), round(y))
