"""The line at the bottom: the verdict and its remedy, progress, and what was refused."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from gdsim.app.session import Session
from gdsim.app.widgets.basic import label, push_button, set_kind, stack
from gdsim.app.widgets.progress import ProgressBar
from gdsim.engine.stage import Track
from gdsim.engine.studio import Busy
from gdsim.engine.verdict import Remedy
from gdsim.errors import InputError
from gdsim.problems.models.base import DataProblem
from gdsim.text import number, point

_REMARK_MS = 6000


class StatusLine(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._busy: Busy | None = None
        self._remark: tuple[str, str] | None = None
        self._remarked_on: object = None
        self._remedy: Remedy | None = None
        self.message = label(wrap=True)
        self.message.setAccessibleName("Status")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.remedy = push_button("", "Apply this remedy.", self.apply_remedy)
        self.progress = ProgressBar()
        self.progress.setMaximumWidth(180)
        self.cancel = push_button("Cancel", "Stop computing, and keep what there is (Esc).", session.cancel)
        row = stack(self.message, self.remedy, self.progress, self.cancel, across=True, spacing=10, on=self)
        row.setStretchFactor(self.message, 1)
        row.setContentsMargins(16, 0, 12, 4)
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        self._fade = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self._fade.timeout.connect(self._forget)
        session.changed.connect(self._refresh)
        session.playback.moved.connect(self._refresh)
        session.playback.changed.connect(self._refresh)
        session.worker.busy.connect(self._show_busy)
        session.refused.connect(self._show_refusal)
        session.told.connect(self._show_remark)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._busy is not None

    def apply_remedy(self) -> None:
        if (remedy := self._remedy) is not None:
            self._session.edit_run(remedy.label, **dict(remedy.spec))

    def _show_busy(self, busy: Busy | None) -> None:
        if busy is not self._busy:
            self._busy = busy
            self._refresh()

    def _show_refusal(self, error: InputError) -> None:
        """It stays until the next edit."""
        self._fade.stop()
        self._remark, self._remarked_on = (str(error), "alarm"), self._session.scene
        self._refresh()

    def _show_remark(self, text: str) -> None:
        self._remark, self._remarked_on = (text, ""), self._session.scene
        self._fade.start()
        self._refresh()

    def _forget(self) -> None:
        self._remark = None
        self._refresh()

    def _refresh(self) -> None:
        if self._remarked_on is not self._session.scene:
            self._remark = None
        self._remedy = None
        if self._remark:
            text, kind = self._remark
        elif self._busy:
            text, kind = f"{self._busy.task}… {self._busy.fraction:.0%}", ""
        else:
            text, kind = self._about_the_run()
        self.message.setText(text)
        set_kind(self.message, kind)
        self.remedy.setVisible(self._remedy is not None)
        if self._remedy:
            self.remedy.setText(self._remedy.label)
            self.remedy.setAccessibleName(self._remedy.label)
        self.progress.setVisible(self.busy)
        self.cancel.setVisible(self.busy)
        if self._busy:
            self.progress.show_fraction(self._busy.fraction)

    def _about_the_run(self) -> tuple[str, str]:
        frame, step = self._session.frame, self._session.playback.step
        if frame is None:
            return "", ""
        run = frame.track.run
        if not run.finished:
            return "Running…", ""
        # The verdict waits for the playhead and for a slide's reveal, so as not to give the ending away.
        if step < run.steps or self._session.document.veiled:
            return self._about_the_step(frame.track, min(step, run.steps)), "muted"
        verdict = run.verdict
        # A slide that stops early means to.
        if verdict.kind != "descending" or self._session.document.work.lecture is None:
            self._remedy = verdict.remedy
        sentence = (
            verdict.sentence if frame.view.layers.fog else f"{verdict.sentence} {verdict.aside}".strip()
        )
        return sentence, "alarm" if verdict.kind in ("diverged", "undefined") else ""

    def _about_the_step(self, track: Track, step: int) -> str:
        run = track.run
        epoch = f", epoch {run.epochs_at(np.array([step]))[0]:.2f}" if run.batches else ""
        place = point(run.path[step], 6)
        if isinstance(run.problem, DataProblem) and run.problem.standardised:
            place += ", standardised"
        if self._session.playback.playing and track.costed(step) != step:
            return f"Step {step:,}{epoch}: at {place}."
        return f"Step {step:,}{epoch}: cost {number(track.cost_at(step))} at {place}."
