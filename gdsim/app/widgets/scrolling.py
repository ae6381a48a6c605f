"""Content that scrolls when it is too tall."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget


class Scrolling(QScrollArea):
    """It has no frame, takes no focus and never scrolls sideways. With a `width`, the content fills it."""

    def __init__(self, content: QWidget, width: int | None = None) -> None:
        super().__init__(widgetResizable=width is not None)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if width is not None:
            self.setFixedWidth(width)
        self.setWidget(content)
