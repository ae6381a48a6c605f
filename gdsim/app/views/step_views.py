"""Views in which the pointer moves the playhead."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QWidget

from gdsim.app.session import Session
from gdsim.app.views.figure_view import FigureView
from gdsim.app.widgets.basic import ToolButton
from gdsim.figures.cost import CostFigure
from gdsim.figures.table import TableFigure


class _StepView(FigureView):
    @property
    def seen(self) -> int | None:
        return self.session.playback.seen


class CostView(_StepView):
    def __init__(self, session: Session, name: str, parent: QWidget) -> None:
        super().__init__(session, name, parent)
        self.log_button = ToolButton(
            "", "Logarithmic scale", "Plot on a logarithmic axis.", self._toggle_log, text="Log"
        )
        self.log_button.setCheckable(True)
        self.tool_row.insertWidget(0, self.log_button)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def figure(self) -> CostFigure:
        figure = super().figure
        assert isinstance(figure, CostFigure)
        return figure

    def _refresh(self) -> None:
        self.log_button.setChecked(self.session.scene.view.cost_scale == "log")

    def _toggle_log(self) -> None:
        self.session.edit_view("Cost scale", cost_scale="log" if self.log_button.isChecked() else "linear")

    def clicked(self, point: QPointF) -> None:
        self.session.playback.seek(self.figure.step_at(point.x()))

    def dragged(self, start: QPointF, point: QPointF) -> None:
        self.clicked(point)


class TableView(_StepView):
    def clicked(self, point: QPointF) -> None:
        figure, playback = self.figure, self.session.playback
        assert isinstance(figure, TableFigure)
        playback.seek(figure.step_at(point.y(), playback.step))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.session.playback.skip(-round(event.angleDelta().y() / 120))
