"""The random user: visits to the window, each a series of actions with a check after every one."""

import random
import tempfile
import threading
import time
import traceback
import weakref
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QFileDialog

from gdsim.app.data.loader import Loader
from gdsim.app.desktop.home import settings as preferences
from gdsim.app.document import Work
from gdsim.app.features import make_window
from gdsim.engine.studio import Studio
from gdsim.figures.theme import LIGHT
from gdsim.scene.schema import Scene
from tests.app.random_user import checks
from tests.app.random_user.belongings import Folder
from tests.app.random_user.hands import ACTIONS, Hands
from tests.app.random_user.watch import megabytes, watching

_PATIENCE_SECONDS = 0.5
_COSTLY_SECONDS = 0.15
_HURRIED = 0.25  # the share of actions that the next one follows at once
_HURRIED_IF_LATE = 0.7
_LATE_MILLISECONDS = 400
_LOOK_EVERY = 6
_GRID = 61  # coarser than on the screen, for speed
_SMALL_EXPLORATION = {"size": 24, "walkers": 60, "steps": 12}
_VISITS = settings(
    max_examples=4,
    stateful_step_count=250,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@dataclass
class Tally:
    wanted: int
    counts: Counter = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)  # after each round of visits


class Visit(RuleBasedStateMachine):
    """Threads and timers make replays inexact, so a fault is not shrunk: it is told with what led to it."""

    def __init__(self, tally, complaints):
        super().__init__()
        self.tally, self.complaints = tally, complaints
        self.user, self.fresh, self.cancelled = None, None, False
        self.exits, self.hurried = ExitStack(), _HURRIED

    def arrive(self, dice):
        folder = Folder(Path(self.exits.enter_context(tempfile.TemporaryDirectory())))
        preferences().clear()
        self.exits.enter_context(patch("gdsim.app.worker.Studio", partial(Studio, _GRID)))
        if dice.random() < 0.5:  # as on a slow computer, where every view has to wait its turn
            self.exits.enter_context(patch("gdsim.figures.painting._BUDGET_SECONDS", 0))
        user = self.user = Hands(make_window(Scene(), LIGHT), folder, dice)
        user.window.resize(800, 520)
        worker, self.hurried = user.session.worker, _HURRIED
        if dice.random() < 0.4:  # as with a slow engine, whose picture comes several actions later
            worker._posted.disconnect()
            QTimer(worker, interval=_LATE_MILLISECONDS, timeout=worker.deliver).start()
            self.hurried = _HURRIED_IF_LATE
        for replaced in (
            patch.object(QFileDialog, "getOpenFileName", lambda *_, **__: user.name_file(folder.to_open)),
            patch.object(QFileDialog, "getSaveFileName", lambda *_, **__: user.name_file(folder.to_write)),
            patch.object(worker, "cancel", self._noting(worker.cancel, cancelled=True)),
            patch.object(worker, "request", self._noting(worker.request, cancelled=False)),
        ):
            self.exits.enter_context(replaced)
        # A timer never interrupts itself, and one answer may raise the next question.
        timer = QTimer(user.window, interval=10)
        # By a proxy, because PySide never lets go of a shot that was still due when its window closed.
        timer.timeout.connect(
            lambda: user.dialog and QTimer.singleShot(0, timer, partial(Hands.answer, weakref.proxy(user)))
        )
        timer.start()
        user.arrive().session.settle()
        self.tally.counts["windows"] += 1

    def _noting(self, call, cancelled):
        def noted(*arguments):
            self.cancelled = cancelled
            call(*arguments)

        return noted

    @rule(action=st.sampled_from(list(Counter(ACTIONS).elements())), salt=st.integers(0, 2**32))
    def act(self, action, salt):
        counts = self.tally.counts
        if counts["actions"] == self.tally.wanted:
            return
        counts["actions"] += 1
        dice = random.Random(f"{salt} {counts['actions']}")
        try:
            if self.user is None:
                self.arrive(dice)
            self.user.dice = dice
            self.user.act(action)
            checks.check_dialogs(self.user)
            if self.user.window.isVisible() and dice.random() > self.hurried:
                self.check()
        except Exception:
            self.complaints.append(traceback.format_exc())
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.complaints or not self.user.window.isVisible():
            self.teardown()

    def settle(self):
        """What takes long is cancelled, and then left for something cheap."""
        user, session = self.user, self.user.session
        Loader.of(session).job.wait()
        if (explore := user.scene.explore) and user.dice.random() < 0.97:
            small = {name: most for name, most in _SMALL_EXPLORATION.items() if hasattr(explore, name)}
            small = {name: min(getattr(explore, name) or most, most) for name, most in small.items()}
            session.edit("Explore less", lambda scene: scene.replace(explore=explore.replace(**small)))
        session.settle(_PATIENCE_SECONDS)
        if not session.worker.idle:
            user.note("cancel")
            self.tally.counts["cancelled runs"] += 1
            session.cancel()
            session.settle(_PATIENCE_SECONDS)
            assert not session.worker.idle or session.stage.scene is user.scene, (
                "Cancel left a stale picture."
            )
            self.start_again()
        user.wait()

    def start_again(self):
        self.user.note("start again")
        self.user.session.load(Work(Scene()), None)
        self.user.session.settle()

    def check(self):
        user, counts = self.user, self.tally.counts
        self.settle()
        began, scene, stage = time.monotonic(), user.scene, user.session.stage
        if not user.session.worker.idle:  # a job has just finished, and made an edit
            return
        assert stage.scene == scene, "The picture is of another scene."
        if self.fresh is None or self.fresh.scene != scene:
            self.fresh = Studio(_GRID).stage(scene)
        costly = time.monotonic() - began > _COSTLY_SECONDS
        checks.check_numbers(stage, self.fresh, whole=not self.cancelled)
        checks.check_main_controls(user, self.fresh)
        counts["checks"] += 1
        if (costly or counts["checks"] % _LOOK_EVERY == 0) and not self.cancelled:
            counts["looks"] += 1
            checks.check_all_controls(user)
            playback = user.session.playback
            playing = playback.playing
            playback.pause()
            checks.check_pixels(user, self.fresh)
            if playing:
                playback.play()
        if costly and user.dice.random() < 0.7:
            self.start_again()

    def teardown(self):
        """Closes the window whatever it is doing."""
        user, self.user, self.fresh = self.user, None, None
        if user is None:
            return
        scene = user.scene
        user.leave()
        self.exits.close()
        for thread in threading.enumerate():
            if thread.name in ("gdsim engine", "gdsim job"):
                thread.join(20)
                if thread.is_alive():
                    self.complaints.append(f"The thread “{thread.name}” outlives its window.")
        if self.complaints:
            story = [
                self.complaints[0],
                *user.diary[-12:],
                scene.model_dump_json(exclude_defaults=True)[-600:],
            ]
            self.tally.faults.append("\n".join([f"Action {self.tally.counts['actions']}:", *story]))
            print(self.tally.faults[-1], flush=True)
            self.complaints.clear()


def act(actions, seed):
    tally, rounds = Tally(actions), random.Random(seed)
    with watching() as complaints:
        while tally.counts["actions"] < actions:
            visits = seeded(rounds.getrandbits(64))(lambda: Visit(tally, complaints))
            run_state_machine_as_test(visits, settings=_VISITS)
            tally.megabytes.append(megabytes())
            print(f"{tally.counts['actions']:,} actions: {tally.megabytes[-1]:.0f} MB", flush=True)
    tally.faults += complaints
    return tally
