"""The hub that widgets talk to: edits go in, frames come out."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from gdsim.app.document import Document, Work
from gdsim.app.playback import Playback
from gdsim.app.worker import Worker
from gdsim.engine.run import Run
from gdsim.engine.stage import Stage
from gdsim.errors import InputError
from gdsim.figures.figure import Frame, Style
from gdsim.figures.theme import Theme
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene


class Session(QObject):
    changed = Signal()  # the scene, the stage or the theme: whatever shows them should look again
    theme_changed = Signal()
    refused = Signal(object)  # InputError; the scene is as it was before
    told = Signal(str)  # a passing remark for the status line

    def __init__(self, scene: Scene, theme: Theme, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(scene, self)
        self.playback = Playback(self)
        self.worker = Worker(self)
        self.theme = theme
        self.stage: Stage | None = None
        self.frame: Frame | None = None
        self.turning = False  # while `changed` says that the camera has moved, and nothing else
        self.refusing = False  # while `changed` says that an edit is taken back, and the cause is yet to come
        self._requested: Scene | None = None
        self._second_choice: tuple[Scene, Callable[[], object]] | None = None
        self.document.changed.connect(self._request)
        self.worker.staged.connect(self._take)
        self.worker.failed.connect(self._fail)
        self.playback.place(scene.view.step)
        self._request()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def scene_as_shown(self) -> Scene:
        """With the playhead, for saving and exporting."""
        return self.scene.with_view(step=self.playback.position)

    @property
    def spec(self) -> RunSpec:
        """The selected run's settings."""
        return self.scene.runs[self.scene.selected]

    @property
    def run(self) -> Run | None:
        """The selected run as last computed, which may be an edit behind."""
        return self.frame.track.run if self.frame else None

    @property
    def awaits_picture(self) -> bool:
        """Whether the engine is at work on an edit that nothing shows yet."""
        return (self.stage is None or self.stage.scene is not self.scene) and not self.worker.idle

    def edit(
        self,
        label: str,
        change: Callable[[Scene], Scene],
        gesture: object = None,
        otherwise: Callable[[Scene], Scene] | None = None,
    ) -> bool:
        """Apply a change, or refuse it with the cause. `otherwise` is tried if the engine refuses it."""
        try:
            scene = change(self.scene)
        except InputError as error:
            self.refused.emit(error)
            return False
        self._second_choice = (scene, lambda: self.edit(label, otherwise, gesture)) if otherwise else None
        self.document.edit(replace(self.document.work, scene=scene), label, gesture)
        return True

    def edit_run(self, label: str, gesture: object = None, **changes: object) -> bool:
        return self.edit(label, lambda scene: scene.with_run(scene.selected, **changes), gesture)

    def edit_view(self, label: str, gesture: object = None, **changes: object) -> bool:
        return self.edit(label, lambda scene: scene.with_view(**changes), gesture)

    def load(self, work: Work, path: Path | None) -> None:
        self.document.load(work, path)
        self.playback.place(work.scene.view.step)

    def set_theme(self, theme: Theme) -> None:
        if theme is not self.theme:
            self.theme = theme
            self.theme_changed.emit()
            self._publish()

    def cancel(self) -> None:
        """Stop computing. Runs keep the steps that they have made, and the scene says so."""
        self.worker.cancel()
        stage = self.stage
        if stage is not None and stage.scene is not self.scene:
            self.document.retract()
        elif stage is not None:
            runs = tuple(
                run.spec if run.finished else run.spec.replace(steps=run.steps) for run in stage.runs
            )
            self.edit("Cancel", lambda scene: scene.replace(runs=runs))

    def settle(self, seconds: float = 60) -> None:
        """Block until the picture is that of the scene."""
        deadline = time.monotonic() + seconds
        while not self.worker.idle and time.monotonic() < deadline:
            self.worker.wait(deadline - time.monotonic())

    def close(self) -> None:
        self.playback.pause()
        self.worker.close()

    def _request(self) -> None:
        scene, stage, turned = self.scene, self.stage, False
        if scene is not self._requested:
            # After a refusal, the stage on show may be one that was left half done.
            asked, self._requested = self._requested, scene
            if stage and stage.scene is asked and self.worker.idle and _only_turned(stage.scene, scene):
                self.stage, turned = replace(stage, scene=scene), True
            else:
                self.worker.request(scene)
        if self.stage and self.stage.scene is scene:
            self.document.confirm()
        self._publish(turned)

    def _take(self, stage: Stage) -> None:
        self.stage = stage
        if stage.scene is self.scene:
            self.document.confirm()
        self._publish()

    def _fail(self, scene: Scene, error: InputError) -> None:
        if scene is not self.scene:
            return
        second, self._second_choice = self._second_choice, None
        self.refusing = True
        self.document.retract()
        self.refusing = False
        if second and second[0] is scene:
            second[1]()
        else:
            self.refused.emit(error)

    def _publish(self, turned: bool = False) -> None:
        stage = self.stage
        if stage is not None:
            # The camera needs no engine, so it never waits for it.
            view = stage.scene.view.model_copy(
                update={"camera": self.scene.view.camera, "selected": self.scene.selected}
            )
            frame = self.frame
            if frame is None or (frame.stage, frame.view, frame.style.theme) != (stage, view, self.theme):
                self.frame = Frame(stage, view, Style(self.theme))
            self.playback.set_last(stage.last_step)
        self.turning = turned
        self.changed.emit()
        self.turning = False


def _only_turned(before: Scene, after: Scene) -> bool:
    view = before.view.model_copy(update={"camera": after.view.camera})
    return view != before.view and before.model_copy(update={"view": view}) == after
