"""The pointer on a landscape: the start, the probe, panning, zooming and orbiting."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from gdsim.app.edits import held_still
from gdsim.app.session import Session
from gdsim.app.views.figure_view import FigureView
from gdsim.app.widgets.basic import ToolButton
from gdsim.arrays import Array
from gdsim.figures.overlays import probe_ends
from gdsim.figures.terrain import TerrainFigure
from gdsim.scene.schema import Scene
from gdsim.scene.view import Camera
from gdsim.text import rounded

_GRAB = 15
_ZOOM_A_NOTCH = 1.18
_DEGREES_A_UNIT = 0.35

Drag = Callable[[QPointF, QPointF], None]


def _near(handle: Array | None, point: QPointF) -> bool:
    return handle is not None and math.dist(handle, (point.x(), point.y())) <= _GRAB


class TerrainView(FigureView):
    """The contours or the curve. The left button sets the start; any other, or Shift, pans."""

    def __init__(self, session: Session, name: str, parent: QWidget) -> None:
        super().__init__(session, name, parent)
        self._drag: Drag | None = None
        self._wheel = object()
        self.tool_row.insertWidget(
            0, ToolButton("reset", "Reset this view", "Undo all zooming, panning and turning.", self.reset)
        )

    @property
    def terrain(self) -> TerrainFigure:
        figure = self.figure
        assert isinstance(figure, TerrainFigure)
        return figure

    def reset(self) -> None:
        self.session.edit_view("Reset view", range=None)

    def _probe_tip(self) -> Array | None:
        ends = probe_ends(self.terrain, self.session.playback.step)
        return None if ends is None else ends[1]

    def hovered(self, point: QPointF) -> None:
        grabs = _near(self.terrain.start_handle, point) or _near(self._probe_tip(), point)
        self.setCursor(Qt.CursorShape.OpenHandCursor if grabs else Qt.CursorShape.ArrowCursor)

    def pressed(self, point: QPointF, event: QMouseEvent) -> None:
        self._wheel = object()
        if (
            event.button() != Qt.MouseButton.LeftButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self._drag = self._panning()
        elif _near(self._probe_tip(), point):
            self._drag = self._turn_probe
        else:
            self._drag = self._left_drag(point)

    def _left_drag(self, point: QPointF) -> Drag:
        return self._drag_start

    def dragged(self, start: QPointF, point: QPointF) -> None:
        if self._drag is not None:
            self._drag(start, point)

    def clicked(self, point: QPointF) -> None:
        if not _near(self._probe_tip(), point):
            self._drag_start(point, point)

    def _drag_start(self, start: QPointF, point: QPointF) -> None:
        figure = self.terrain
        where, shown = figure.pick(point.x(), point.y()), figure.landscape.plane.weights
        if where is None:
            return
        if shown is None:
            self.session.told.emit("To drag the start, first choose two weights under Plane.")
            return
        weights = figure.frame.track.run.path[0].tolist()
        for index, value, (low, high) in zip(shown, where.tolist(), figure.landscape.range, strict=True):
            weights[index] = rounded(value, (high - low) / 3)

        def change(scene: Scene) -> Scene:
            return held_still(scene, self.session.stage).with_run(scene.selected, start=tuple(weights))

        self.session.edit("Move start", change, self.gesture)

    def _turn_probe(self, start: QPointF, point: QPointF) -> None:
        figure = self.terrain
        where, run = figure.pick(point.x(), point.y()), figure.frame.track.run
        if where is not None:
            here = figure.landscape.plane.coordinates(run.path[[min(self.session.playback.step, run.steps)]])[
                0
            ]
            across, up = [*(where - here).tolist(), 0][:2]
            self.session.edit_view(
                "Turn probe", self.gesture, probe_angle=round(math.degrees(math.atan2(up, across)))
            )

    def _panning(self) -> Drag:
        view, area = np.array(self.terrain.landscape.range), self.terrain.area

        def pan(start: QPointF, point: QPointF) -> None:
            shares = np.array(
                [(start.x() - point.x()) / area.width(), (point.y() - start.y()) / area.height()]
            )
            self._show(view + shares[: len(view), None] * np.diff(view), "Pan", self.gesture)

        return pan

    def wheelEvent(self, event: QWheelEvent) -> None:
        point = event.position() / self.scale
        self.zoom(event.angleDelta().y() / 120, point)

    def zoom(self, notches: float, about: QPointF | None = None) -> None:
        landscape = self.terrain.landscape
        # From the scene, since the picture may be a notch or two behind the wheel.
        view = np.array(self.session.scene.view.range or landscape.range)
        where = self.terrain.pick(about.x(), about.y()) if about else None
        unit = np.full(len(view), 0.5) if where is None else landscape.unit(where)
        fixed = view[:, :1] + unit[: len(view), None] * np.diff(view)
        self._show(fixed + (view - fixed) / _ZOOM_A_NOTCH**notches, "Zoom", self._wheel)

    def _show(self, view: Array, label: str, gesture: object) -> None:
        self.session.edit_view(label, gesture, range=tuple(map(tuple, view.tolist())))


class SurfaceView(TerrainView):
    """A drag orbits, unless it begins on the start's ring."""

    def reset(self) -> None:
        self.session.edit_view("Reset view", camera=self.session.scene.home_camera)

    def _left_drag(self, point: QPointF) -> Drag:
        return (
            self._drag_start
            if _near(self.terrain.start_handle, point)
            else partial(self._orbit, self.session.scene.view.camera)
        )

    def _orbit(self, camera: Camera, start: QPointF, point: QPointF) -> None:
        moved = (point - start) * _DEGREES_A_UNIT
        self.session.edit_view("Orbit", self.gesture, camera=camera.turned(-moved.x(), moved.y()))

    def _panning(self) -> Drag:
        camera, size = self.session.scene.view.camera, min(self.figure.width, self.figure.height)

        def pan(start: QPointF, point: QPointF) -> None:
            moved = (point - start) / size
            self.session.edit_view("Pan", self.gesture, camera=camera.shifted(moved.x(), moved.y()))

        return pan

    def zoom(self, notches: float, about: QPointF | None = None) -> None:
        self.session.edit_view(
            "Zoom", self._wheel, camera=self.session.scene.view.camera.zoomed(1.1**notches)
        )
