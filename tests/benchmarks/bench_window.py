"""From an action to its pixels on the screen, in the real window at 1920×1080."""

import gc
import itertools
import time
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from gdsim.app import edits
from gdsim.app.document import Work
from gdsim.app.features import make_window
from gdsim.app.main import application
from gdsim.figures.theme import LIGHT
from gdsim.optimizers.base import Optimizer
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.problem import FormulaSpec, SurfaceSpec
from gdsim.scene.run import Noise, RunSpec
from gdsim.scene.schema import Scene
from tests.benchmarks.matplotlib_scene import MatplotlibScene
from tests.benchmarks.timing import Row, times
from tests.user import User

SIZE = (1920, 1080)
FRAME = 1000 / 60


class Bench:
    def __init__(self):
        application()
        self.window = make_window(Scene(), LIGHT)
        self.window.resize(*SIZE)
        self.user = User(self.window).arrive()
        self.session = self.window.session
        gc.freeze()  # as `launch` does

    def show(self, scene):
        self.session.load(Work(scene), None)
        self.user.wait()
        self.user.until(lambda: all(view.finished for view in self.window.board.views.values()))
        QApplication.processEvents()

    def to_screen(self, action, repeats):
        """For each of `repeats` calls of `action(i)`, the milliseconds until its result is painted."""
        counter = itertools.count()

        def once():
            action(next(counter))
            while self.session.stage.scene is not self.session.scene:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.processEvents()
            while any(view.behind for view in self.window.board.views.values()):
                QApplication.processEvents()

        return np.array(times(once, repeats))

    def play(self, frames=420):
        last = self.session.playback.last
        self.to_screen(lambda _: self.session.playback.seek(0), 1)
        return self.to_screen(lambda i: self.session.playback.seek((i + 1) * last // frames), frames)

    def longest_turn(self, action):
        """The longest that the event loop is held while `action`'s work goes on, in milliseconds."""
        turns = times(action, 1)
        while not self.session.worker.idle:
            turns += times(QApplication.processEvents, 1)
            time.sleep(0.002)
        return max(turns)


def in_turns(ours, theirs):
    """All the times that each gives, over four turns."""
    return map(np.concatenate, zip(*[(ours(), theirs()) for _ in range(4)], strict=True))


def race(rng, steps, noise=0.0):
    names = ("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam")
    runs = [
        RunSpec(
            optimizer=Optimizer.named(name)(),
            start=tuple(rng.uniform(-4.5, 4.5, 2)),
            steps=steps,
            noise=Noise(size=noise),
        )
        for name in names
    ]
    return Scene(problem=SurfaceSpec(name="himmelblau"), runs=runs)


def formula(rng):
    a, b, c, d = rng.uniform(0.5, 3, 4).round(2)
    return f"(x - {a})^2 + {b}y^2 + {c}sin({d}x)cos(y) + k*x*y/10; k = 1"


def rows(seed):
    rng, bench = np.random.default_rng(seed), Bench()
    yield from frames(bench, rng)
    yield from edits_to_screen(bench, rng)
    yield from long_runs(bench, rng)
    bench.user.leave()


def frames(bench, rng):
    session = bench.session
    for kind, noise in (("", 0), (", noisy", 0.05)):
        bench.show(race(rng, 1000, noise))
        peer, steps = MatplotlibScene(session.stage, SIZE), itertools.count(0, 50)

        def orbit():
            return bench.to_screen(
                lambda _: session.edit_view("", camera=session.scene.view.camera.turned(2)), 30
            )

        # In turns, so that a slow spell of the machine slows both alike.
        played, redraw = in_turns(
            bench.play, partial(times, lambda p=peer, s=steps: p.draw(next(s) % 1000), 5)
        )
        what = f"Playback frame, 6 runs of 1,000 steps{kind}"
        yield Row(what, np.median(played), "Matplotlib", np.median(redraw), "8×")
        yield Row(
            "  its 99th percentile",
            np.quantile(played, 0.99),
            "Twice its median",
            2 * np.median(played),
            "1×",
        )
        turned, redraw = in_turns(orbit, partial(times, lambda p=peer, s=steps: p.draw(1000, next(s)), 5))
        yield Row(f"Orbiting frame{kind}", np.median(turned), "Matplotlib", np.median(redraw), "5×")
    scrubbed = bench.to_screen(lambda _: session.playback.seek(int(rng.integers(1000))), 60)
    yield Row("Scrubbing frame, noisy", np.median(scrubbed), "Matplotlib", np.median(redraw))
    for detail in ("step", "slice", "table"):
        bench.show(race(rng, 1000).with_view(detail=detail, selected=5, layers={"terms": detail == "step"}))
        yield Row(
            f"Playback frame with the {detail} view", np.median(bench.play(140)), "A frame at 60 Hz", FRAME
        )


def edits_to_screen(bench, rng):
    session, controls = bench.session, bench.window.side.controls
    three = ("3 frames at 60 Hz", 3 * FRAME)

    def row(what, action, repeats=40, target=""):
        return Row(what, np.median(bench.to_screen(action, repeats)), *three, target)

    bench.show(Scene(problem=FormulaSpec(text=formula(rng)), runs=(RunSpec(steps=1000),)))
    yield row(
        "Dragging α, one run of 1,000 steps",
        lambda i: controls["alpha"].editor.changed.emit(0.002 * (i + 1), rng),
        target="1×",
    )
    yield row("Dragging the start", lambda i: session.edit_run("", start=(i / 20, 1)))
    yield row(
        "Dragging a constant", lambda i: controls["constants"].sliders["k"].changed.emit(2 + i / 10, rng)
    )
    yield row(
        "Zooming or panning the contours", lambda i: bench.user.view("contour").zoom(1 if i % 4 else -3.1)
    )
    yield row("Typing a formula", lambda _: controls["formula"].entry.field.textEdited.emit(formula(rng)), 15)
    names = [*SURFACES]
    yield row(
        "Switching surface",
        lambda i: session.edit("", lambda scene: edits.with_new_problem(scene, SurfaceSpec(name=names[i]))),
        len(names),
    )
    bench.show(Scene(problem=FormulaSpec(text=formula(rng))))
    kinds = [*Optimizer.registry.values()][1:]
    yield row("Switching optimizer", lambda i: controls["optimizer"].combo.chosen.emit(kinds[i]), len(kinds))


def long_runs(bench, rng):
    def scene(steps):
        run = RunSpec(optimizer=Optimizer.named("adam")(alpha=0.01), steps=steps, noise=Noise(size=0.02))
        return Scene(problem=FormulaSpec(text=text), runs=(run,))

    text = formula(rng)
    bench.show(scene(100))
    yield Row("Playback frame, 100 steps", np.median(bench.play(100)), "A frame at 60 Hz", FRAME)
    bench.show(scene(1000))
    short = np.median(bench.play())
    hold = bench.longest_turn(lambda: bench.session.edit_run("", steps=1_000_000))
    yield Row("Longest wait of the window while a million steps are computed", hold, "Limit", 100, "1×")
    yield Row(
        "Playback frame, a million steps",
        np.median(bench.play()),
        "Twice that of 1,000 steps",
        2 * short,
        "1×",
    )
    bench.show(scene(1_000_000).with_view(detail="step", layers={"terms": True}))
    scrubbed = bench.to_screen(lambda _: bench.session.playback.seek(int(rng.integers(10**6))), 60)
    yield Row(
        "Scrubbing a million steps with the step view", np.median(scrubbed), "3 frames at 60 Hz", 3 * FRAME
    )
