"""Choosing a surface from its thumbnail."""

from PySide6.QtCore import QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QListWidgetItem, QSizePolicy, QWidget

from gdsim.app.controls.base import Control
from gdsim.app.edits import with_new_problem
from gdsim.app.session import Session
from gdsim.app.widgets.basic import ToolButton, label, stack
from gdsim.app.widgets.thumbnails import add_captions, set_picture, thumbnail_grid
from gdsim.engine.studio import Studio
from gdsim.figures.names import data_title
from gdsim.figures.theme import Theme
from gdsim.figures.thumbnail import thumbnail
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.problem import DataSpec, SurfaceSpec
from gdsim.scene.schema import Scene

_THUMBNAIL = QSize(124, 88)
_GAP = 14
_COLUMNS = 7


class SurfaceGallery(QFrame):
    """A popup of all surfaces. Thumbnails arrive one by one, so that it opens at once."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent, Qt.WindowType.Popup, frameShape=QFrame.Shape.StyledPanel)
        self.theme = theme
        cell = self._cell = _THUMBNAIL + QSize(_GAP, _GAP // 2 + 2 * self.fontMetrics().height())
        self.list = thumbnail_grid(_THUMBNAIL, cell)
        self.list.setAccessibleName("Surfaces")
        self.description = label(kind="muted")
        self.description.setContentsMargins(10, 2, 10, 8)
        stack(self.list, self.description, on=self)
        add_captions(self.list, [surface.title for surface in SURFACES.values()], theme.paper)
        self._surfaces = list(SURFACES.values())
        self._drawn = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._draw_next)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)

    def open_under(self, button: QWidget, current: str) -> None:
        room = button.screen().availableGeometry()
        columns = min(_COLUMNS, (room.width() - 40) // self._cell.width())
        rows = -(-len(SURFACES) // columns)
        self.resize(
            columns * self._cell.width() + 24, min(rows * self._cell.height() + 44, room.height() - 20)
        )
        corner = button.mapToGlobal(QPoint(0, button.height() + 2))
        self.move(
            max(min(corner.x(), room.right() - self.width()), room.left()),
            max(min(corner.y(), room.bottom() - self.height()), room.top()),
        )
        self.list.setCurrentRow(list(SURFACES).index(current) if current in SURFACES else 0)
        self.show()
        self.list.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _describe(self, row: int) -> None:
        self.description.setText(self._surfaces[row].description)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self.hide()
            self.chosen.emit(self._surfaces[self.list.row(item)].name)

    def _draw_next(self) -> None:
        if self._drawn == len(self._surfaces) or not self.isVisible():
            self._timer.stop()
            return
        scene = Scene().with_problem(SurfaceSpec(name=self._surfaces[self._drawn].name))
        picture = thumbnail(Studio(61).stage(scene), self.theme, _THUMBNAIL * self.devicePixelRatioF())
        set_picture(self.list.item(self._drawn), picture)
        self._drawn += 1


class PickerControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.button = ToolButton(
            "down", "Choose a surface", "Pick one of the built-in cost surfaces.", self.open_gallery
        )
        self.button.setProperty("kind", "picker")
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.description = label(kind="muted", wrap=True)
        stack(self.button, self.description, on=self)
        self.gallery: SurfaceGallery | None = None

    def refresh(self) -> None:
        spec = self.session.stage.scene.problem if self.session.stage else self.session.scene.problem
        surface = SURFACES.get(spec.name) if isinstance(spec, SurfaceSpec) else None
        title = (
            surface.title
            if surface
            else data_title(spec.data)
            if isinstance(spec, DataSpec)
            else "Your formula"
        )
        self.button.setText(title.replace("&", "&&"))
        self.description.setText(surface.description if surface else "")
        self.description.setVisible(surface is not None and not self.session.document.veiled)

    def open_gallery(self) -> None:
        if self.gallery is None or self.gallery.theme is not self.session.theme:
            if self.gallery is not None:
                self.gallery.deleteLater()
            self.gallery = SurfaceGallery(self, self.session.theme)
            self.gallery.chosen.connect(self._choose)
        spec = self.session.scene.problem
        self.gallery.open_under(self.button, spec.name if isinstance(spec, SurfaceSpec) else "")

    def _choose(self, name: str) -> None:
        if self.session.edit("Surface", lambda scene: with_new_problem(scene, SurfaceSpec(name=name))):
            self.session.playback.place(None)
