"""How long the real window is ever held while it loads, plays and refits millions of rows."""

import gc
import itertools
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from gdsim.app import edits
from gdsim.app.data import points
from gdsim.app.data.loader import Loader
from gdsim.figures.fit.plot import Point
from gdsim.scene.schema import Scene
from tests.benchmarks.bench_tables import DISTINCT_ROWS, write
from tests.benchmarks.bench_window import Bench
from tests.benchmarks.timing import Row

LIMIT = "at most 100"


def longest_stall(start, done, each=None):
    """The longest gap between a quick timer's ticks, the GUI thread's own work in any one, and the total."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2), []

    def tick():
        ticks.append((time.perf_counter(), time.thread_time()))
        if len(ticks) == 1:
            start()
        elif done():
            loop.quit()
        elif each:
            each()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return *(1000 * np.diff(ticks, axis=0).max(axis=0)), 1000 * (ticks[-1][0] - ticks[0][0])


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def stall_row(what, measured):
    return Row(f"longest stall: {what}", measured[0], "its own CPU time", measured[1], LIMIT)


def rows(seed):
    rng = np.random.default_rng(seed)
    features = rng.normal(0, 100, (DISTINCT_ROWS, 9))
    target = features @ rng.normal(size=9) + rng.normal(0, 100, DISTINCT_ROWS)
    bench = Bench()
    gc.freeze()  # as the application does
    session, loader = bench.session, Loader.of(bench.session)

    def idle():
        return not loader.job.running and session.worker.idle

    def play():
        session.playback.seek(0)
        session.playback.toggle()

    def live(what):
        yield stall_row(f"playing, {what}", longest_stall(play, after(2)))
        session.playback.pause()
        alphas, gesture = itertools.cycle(session.run.alpha * np.geomspace(1, 0.1, 50)), object()

        def drag():
            session.edit("α", lambda scene: edits.with_alpha(scene, float(next(alphas))), gesture)

        yield stall_row(f"dragging α, {what}", longest_stall(drag, after(2), drag))
        bench.user.wait()

    for count, what in ((10**6, "a million rows"), (10**7, "ten million rows")):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "large.csv"
            write(path, np.char.mod("%.4f", np.column_stack([features, target])), ",", count)
            bench.show(Scene())  # or the window would ask about the last table
            loading = longest_stall(partial(bench.window.open, path), idle)
        assert session.scene.problem.data.rows == count
        yield Row(f"{what} by 10, from the drop to the finished fit", loading[2])
        yield stall_row(f"loading {what}", loading)
        opening = longest_stall(loader.show_columns, lambda soon=after(1): loader.dialog and soon())  # noqa: B008
        yield stall_row("opening Columns on them", opening)
        loader.dialog.reject()
        yield from live(what)
        online = longest_stall(lambda: session.edit_run("Online", batch_size=1), idle)
        yield stall_row("switching them to online", online)
        yield from live(f"{what} online")

    bench.show(Scene())
    loader.open_sample("line")
    loader.job.wait()
    bench.user.wait()
    held = edits.held_still(session.scene, session.stage)
    moves = bench.to_screen(
        lambda i: session.edit("Move", lambda _: points.moved(held, 0, Point((9.0,), 0.5 * i))), 30
    )
    yield Row("dragging a point to the screen, median", float(np.median(moves)), target=LIMIT)
    bench.user.leave()
