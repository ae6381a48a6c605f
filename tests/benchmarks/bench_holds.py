"""The longest that the window stands still on the first use of every command, dialog and export format.

`python -m tests.benchmarks.bench_holds` lists them all, with the processor time beside the time on the clock.
"""

import os
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from gdsim.app.export import Exporter
from gdsim.app.export.choices import KINDS
from gdsim.app.jobs import Job
from gdsim.scene.lessons import lesson_path
from tests.benchmarks.bench_window import Bench, race
from tests.benchmarks.timing import Row

_QUIET_SECONDS = 0.25  # longer than a view waits before it draws itself well
_WORST = 4


class Hold(NamedTuple):
    """In milliseconds. A thread that keeps the interpreter holds the window too, and counts in `process`."""

    clock: float
    process: float
    gui: float


def _now():
    return 1000 * np.array([time.perf_counter(), time.process_time(), time.thread_time()])


def in_front():
    return QApplication.activePopupWidget() or QApplication.activeModalWidget()


class Watch:
    def __init__(self, window):
        self.window, self.holds = window, {}

    def busy(self):
        jobs = self.window.findChildren(Job)
        return not self.window.session.worker.idle or any(job.running for job in jobs)

    def measure(self, name, action, close=True):
        """The longest gap between a timer's ticks, from `action` until all is quiet."""
        ticks, loop, quiet_since = [_now()], QEventLoop(), time.monotonic()

        def look():
            nonlocal quiet_since
            if self.busy():
                quiet_since = time.monotonic()
            elif time.monotonic() - quiet_since > _QUIET_SECONDS:
                if close and (dialog := in_front()):
                    dialog.close()
                else:
                    loop.quit()

        pulse, looking = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), QTimer(interval=50)
        pulse.timeout.connect(lambda: ticks.append(_now()))
        looking.timeout.connect(look)
        pulse.start()
        looking.start()
        QTimer.singleShot(0, action)
        loop.exec()
        pulse.stop()
        looking.stop()
        self.window.session.playback.pause()
        self.holds[name] = Hold(*np.diff([*ticks, _now()], axis=0).max(axis=0))


def commands(bench, watch, scene):
    window = bench.window
    watch.measure("The gallery of surfaces", window.side.controls["surface"].open_gallery)
    watch.measure("More", window.side.toggle_more)
    for command, action in sorted(window.commands, key=lambda record: record[0].menu.startswith("Lecture")):
        if command.name == "lessons":
            watch.measure("Opening a lecture", partial(window.open, lesson_path("learning-rate")))
        if command.name != "quit":
            watch.measure(f"{command.menu.replace('/', ' > ')} > {command.text}", action.trigger)
        if command.name == "blank":
            watch.measure("Leaving presenter mode", window.escaped.emit)
        # The data's and the lecture's commands need what the ones before them have opened.
        if not command.menu.startswith("Lecture") and not command.name.startswith(("sample", "columns")):
            bench.show(scene)


def exports(bench, watch, scene, folder):
    dialog = bench.window.findChild(Exporter).dialog
    for kind, (title, suffix, _) in KINDS.items():
        if kind == "handout":
            bench.window.open(lesson_path("momentum"))
        else:
            bench.show(scene)
        watch.measure(f"Previewing: {title}", partial(dialog.offer, kind), close=False)
        if duration := dialog.choices.form.editors.get("duration"):
            bench.user.type(getattr(duration, "field", duration), "0.5")
        path = folder / kind / f"out.{suffix}"
        path.parent.mkdir()
        with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
            watch.measure(f"Writing: {title}", dialog.go.click)
        assert any(path.parent.iterdir()), dialog.note.text()


def holds(seed):
    """Those of the commands, and those of the exports."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, GDSIM_HOME=home):
        bench, scene = Bench(), race(np.random.default_rng(seed), 1000)
        bench.window.may_discard = lambda: True
        commanded, exported = Watch(bench.window), Watch(bench.window)
        Watch(bench.window).measure("Start-up", lambda: None)
        commands(bench, commanded, scene)
        exports(bench, exported, scene, Path(home))
        bench.user.leave()
    return commanded.holds, exported.holds


def rows(seed):
    commanded, exported = holds(seed)
    clocks = sorted(((hold.clock, name) for name, hold in commanded.items()), reverse=True)
    median = np.median([clock for clock, _ in clocks])
    yield Row(f"Longest hold on first use, median of {len(clocks)} commands", median, "Limit", 100, "1×")
    for clock, name in clocks[:_WORST]:
        yield Row(f"  {name}", clock, "Limit", 100, "1×")
    for title, _, _ in KINDS.values():
        clock = max(exported[f"{work}: {title}"].clock for work in ("Previewing", "Writing"))
        yield Row(f"Longest hold while exporting: {title}", clock, "Limit", 100, "1×")


if __name__ == "__main__":
    print("  clock process     gui")
    for group in holds(0):
        for name, hold in sorted(group.items(), key=lambda item: item[1], reverse=True):
            print(*(f"{value:7.0f}" for value in hold), name)
