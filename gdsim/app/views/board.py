"""Lays the scene's views out side by side."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gdsim.app.session import Session
from gdsim.app.views.figure_view import FigureView
from gdsim.app.views.step_views import CostView, TableView
from gdsim.app.views.terrain_view import SurfaceView, TerrainView
from gdsim.figures.layout import arrange

# A figure that is not named here gets a plain `FigureView`.
VIEWS: dict[str, type[FigureView]] = {
    "surface": SurfaceView,
    "contour": TerrainView,
    "curve": TerrainView,
    "cost": CostView,
    "table": TableView,
}
_WITH_CAMERA = {"surface", "fit"}


class Board(QWidget):
    menu_wanted = Signal(str, object)  # the view's name, where on the screen

    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(420, 320)
        self.setAccessibleName("Views")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.session = session
        self.views: dict[str, FigureView] = {}  # those on show
        self.fixed_scale: float | None = None  # of type and lines; without it they grow with the board
        self._made: dict[str, FigureView] = {}
        self._shown: object = None
        session.changed.connect(self.arrange)
        session.playback.moved.connect(self._redraw)

    def arrange(self) -> None:
        frame = self.session.frame
        if frame is None or self._shown == (frame, self.size(), self.fixed_scale):
            return
        self._shown = (frame, self.size(), self.fixed_scale)
        if self.session.turning:
            for name in self.views.keys() & _WITH_CAMERA:
                self.views[name].update()
            return
        # One pixel more each way: every view leaves a line on its right and below it.
        places = arrange(frame, self.width() + 1, self.height() + 1, whole=False)
        scale = round((self.fixed_scale or max(min(self.width() / 1300, self.height() / 760), 1)) * 20) / 20
        for name in self.views.keys() - places.keys():
            self.views[name].hide()
            # While a button is down it still gets the pointer's events, but may have no figure.
            self.views[name].setEnabled(False)
        self.views = {name: self._made.get(name) or self._make(name) for name in places}
        for name, place in places.items():
            view = self.views[name]
            corner = QPoint(round(place.right()) - 2, round(place.bottom()) - 2)
            view.setGeometry(QRect(place.topLeft().toPoint(), corner))
            view.set_scale(scale)
            view.fill_button.set_picture("shrink" if len(places) == 1 else "fill")
            view.setEnabled(True)
            view.show()
        self._redraw()

    def toggle_fill(self, name: str) -> None:
        self.session.edit_view(
            "Fill the window", focus=None if len(self.views) == 1 else "contour" if name == "curve" else name
        )

    def _make(self, name: str) -> FigureView:
        view = self._made[name] = VIEWS.get(name, FigureView)(self.session, name, self)
        view.fill_wanted.connect(partial(self.toggle_fill, name))
        view.menu_wanted.connect(partial(self.menu_wanted.emit, name))
        return view

    def _redraw(self) -> None:
        for view in self.views.values():
            view.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.session.theme
        QPainter(self).fillRect(event.rect(), QColor(theme.rule if self.views else theme.paper))
