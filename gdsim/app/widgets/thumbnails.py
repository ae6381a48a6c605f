"""A grid of captioned pictures, for galleries."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem


def thumbnail_grid(picture: QSize, cell: QSize) -> QListWidget:
    grid = QListWidget()
    grid.setWordWrap(True)
    grid.setMouseTracking(True)
    grid.setFrameShape(QFrame.Shape.NoFrame)
    grid.setViewMode(QListWidget.ViewMode.IconMode)
    grid.setMovement(QListWidget.Movement.Static)
    grid.setResizeMode(QListWidget.ResizeMode.Adjust)
    grid.setIconSize(picture)
    grid.setGridSize(cell)
    return grid


def add_captions(grid: QListWidget, captions: list[str], colour: str) -> None:
    """Each under a blank of that colour, until its picture comes."""
    blank = QPixmap(grid.iconSize())
    blank.fill(QColor(colour))
    for caption in captions:
        item = QListWidgetItem(QIcon(blank), caption, grid)
        item.setSizeHint(grid.gridSize() - QSize(4, 4))
        # Centred in its room, a short caption would be as near to the picture below as to its own.
        item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)


def set_picture(item: QListWidgetItem, image: QImage) -> None:
    """It keeps its colours when selected."""
    pixmap = QPixmap.fromImage(image)
    picture = QIcon(pixmap)
    picture.addPixmap(pixmap, QIcon.Mode.Selected)
    item.setIcon(picture)
