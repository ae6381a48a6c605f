"""The list of runs: choosing, adding and removing."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget

from gdsim.app import edits
from gdsim.app.controls.base import Control
from gdsim.app.session import Session
from gdsim.app.widgets.basic import ToolButton, describe, label, stack
from gdsim.figures.canvas import inking
from gdsim.figures.legend import paint_key, short_labels
from gdsim.figures.theme import Look, Theme

_KEY = QSize(24, 18)


def duplicate_run(session: Session) -> None:
    if (run := session.run) is not None:
        # An automatic start stays so, or the two would part when the formula is edited.
        copy = edits.pinned(run).replace(start=run.spec.start, ghost=False)
        session.edit("Add run", lambda scene: edits.with_run_added(scene, copy))


def remove_run(session: Session) -> None:
    if len(session.scene.runs) > 1:
        session.edit("Remove run", edits.without_run)


def pin_ghost(session: Session) -> None:
    if (run := session.run) is not None:
        session.edit(
            "Pin as ghost",
            lambda scene: edits.with_run_added(scene, edits.pinned(run).replace(ghost=True), False),
        )


def branch_here(session: Session) -> None:
    if (run := session.run) is not None:
        step = min(session.playback.step, run.steps)
        if session.edit("Branch", lambda scene: edits.with_run_added(scene, edits.branched(run, step))):
            session.playback.place(step)


def _key_icon(look: Look, theme: Theme) -> QIcon:
    image = QImage(_KEY * 3, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with inking(image, theme, 3) as ink:
        paint_key(ink, 1, _KEY.height() / 2, look)
    picture = QIcon(QPixmap.fromImage(image))
    picture.addPixmap(QPixmap.fromImage(image), QIcon.Mode.Selected)
    return picture


class RunsControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add = ToolButton(
            "add", "Add a run", "Duplicate this run, to compare two settings.", lambda: duplicate_run(session)
        )
        self.remove = ToolButton("remove", "Remove this run", act=lambda: remove_run(session))
        self.list = QListWidget()
        self.list.setIconSize(_KEY)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setObjectName("runs")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.list, "Runs", "Choose the run to edit and explain.")
        stack(
            stack(label("Runs", "heading"), None, self.remove, self.add, across=True, spacing=0),
            self.list,
            spacing=2,
            on=self,
        )
        self._looks: list[Look] = []
        self.list.currentRowChanged.connect(lambda row: session.edit_view("Select run", self, selected=row))

    def refresh(self) -> None:
        frame = self.session.frame
        runs = frame.stage.runs if frame else []
        self.remove.setVisible(len(runs) > 1)
        self.list.setVisible(len(runs) > 1)
        if frame is None or len(runs) == 1:
            return
        self.list.blockSignals(True)
        looks = [frame.look(index) for index in range(len(runs))]
        if looks != self._looks:
            self._looks = looks
            self.list.clear()
            for index, look in enumerate(looks):
                self.list.addItem("")
                self.list.item(index).setIcon(_key_icon(look, self.session.theme))
            self.list.setFixedHeight(
                self.list.sizeHintForRow(0) * min(len(runs), 6) + 2 * self.list.frameWidth()
            )
        for index, text in enumerate(short_labels(runs)):
            self.list.item(index).setText(text + " (ghost)" * runs[index].spec.ghost)
        self.list.setCurrentRow(frame.selected)
        self.list.blockSignals(False)
