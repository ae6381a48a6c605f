"""Tunes a race in the background. It is seen only while it works."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gdsim.app.jobs import Job
from gdsim.app.session import Session
from gdsim.app.widgets.basic import label, push_button, stack
from gdsim.app.widgets.progress import ProgressBar
from gdsim.engine.explore.tune import tuned
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene
from gdsim.text import count, number


class Tuner(QWidget):
    TIP = "Find the best α for each run, giving all of them the same number of steps."

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._asked: object = None
        self.job = Job(self)
        self._progress = ProgressBar("Progress of tuning")
        self.cancel = push_button("Cancel", "Stop tuning, and leave each α as it is.", self._abandon)
        stack(
            label("Tuning α…"), self._progress, self.cancel, across=True, spacing=10, on=self
        ).setContentsMargins(16, 4, 12, 4)
        self.hide()
        self.job.progressed.connect(self._show_progress)
        self.job.ended.connect(self.hide)
        self.job.finished.connect(self._apply)
        self.job.failed.connect(session.refused)
        session.changed.connect(self._catch_up)

    def start(self) -> None:
        self._abandon()
        self._asked = _race(self._session.scene)
        self._catch_up()

    def _catch_up(self) -> None:
        """Begin once the runs are computed, and give up if they are edited."""
        stage = self._session.stage
        if self._asked != _race(self._session.scene):
            self._abandon()
        elif stage and _race(stage.scene) == self._asked and not self.job.running:
            self.job.start(partial(tuned, stage.runs))

    def _abandon(self) -> None:
        self._asked = None
        self.job.cancel()

    def _show_progress(self, fraction: float) -> None:
        self._progress.show_fraction(fraction)
        self.show()

    def _apply(self, specs: tuple[RunSpec, ...]) -> None:
        self._asked = None
        self._session.edit("Tune α", lambda scene: scene.replace(runs=specs))
        if racing := [spec for spec in specs if not spec.ghost]:
            found = ", ".join(
                f"{number(spec.optimizer.alpha or 0)} for {spec.optimizer.title}" for spec in racing
            )
            self._session.told.emit(f"The best α in {count(racing[0].steps or 0, 'step')}: {found}.")


def _race(scene: Scene) -> object:
    return scene.problem, scene.runs, scene.seed
