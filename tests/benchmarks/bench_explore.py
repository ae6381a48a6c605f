"""Basin maps, sweeps and swarms, against a hand-written loop, torch.optim and Optax."""

import subprocess
import sys
import time
from functools import partial

import numpy as np

import gdsim
from gdsim.engine.explore.march import March
from gdsim.engine.explore.plan import Plan
from gdsim.engine.explore.tiles import finish, pieces, together
from gdsim.engine.explore.tune import tuned
from gdsim.engine.stage import Stage
from gdsim.engine.studio import Studio
from tests.benchmarks.timing import Row, best, best_in_turns

MINIMA = np.array([(3, 2), (3.584428, -1.848126), (-3.779310, -3.283186), (-2.805118, 3.131312)])
PEAK = """
import gdsim
gdsim.basins(gdsim.Scene(problem=gdsim.SurfaceSpec(name="himmelblau")), 1024).labels
print(next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line) / 1024)
"""


def himmelblau(optimizer=None, **others):
    run = gdsim.RunSpec(optimizer=optimizer or gdsim.GradientDescent(alpha=0.01), steps=400)
    return gdsim.Scene(problem=gdsim.SurfaceSpec(name="himmelblau"), runs=[run], **others)


def by_hand(size=256, alpha=0.01, tolerance=1e-5):
    axis = -5 + (np.arange(size) + 0.5) * 10 / size
    xs, ys = (grid.ravel() for grid in np.meshgrid(axis, axis))
    labels, steps = np.full(size**2, -1), np.full(size**2, 400)
    for first in range(0, size**2, 8192):
        cells = np.arange(first, first + 8192)
        x, y = xs[cells], ys[cells]
        for step in range(1, 401):
            a, b = x * x + y - 11, x + y * y - 7
            dx, dy = alpha * (4 * x * a + 2 * b), alpha * (2 * a + 4 * y * b)
            x -= dx
            y -= dy
            if step % 4 == 0 and (settled := dx * dx + dy * dy < tolerance**2).any():
                squares = (x[settled] - MINIMA[:, :1]) ** 2 + (y[settled] - MINIMA[:, 1:]) ** 2
                labels[cells[settled]], steps[cells[settled]] = squares.argmin(axis=0), step
                going = ~settled
                x, y, cells = x[going], y[going], cells[going]
                if not len(cells):
                    break
    return labels.reshape(size, size), steps.reshape(size, size)


def basin_rows():
    scene = himmelblau()
    found = gdsim.basins(scene)
    # The loop takes a start that slows down at a saddle for settled.
    assert np.isclose(found.minima[found.labels], MINIMA[by_hand()[0]]).mean() > 0.9999
    ours, theirs = best_in_turns(lambda: gdsim.basins(scene).labels, by_hand, 25)
    yield Row("256×256 basins of Himmelblau", ours, "a hand-written loop", theirs, "0.8×")
    for rule in (gdsim.Adam(alpha=0.1), gdsim.Newton()):
        yield Row(f"256×256 basins by {rule.title}", best(partial(gdsim.basins, himmelblau(rule)), 3))
    if sys.platform == "linux":
        peak = float(subprocess.check_output([sys.executable, "-c", PEAK]))
        yield Row("1024×1024 basins: the whole process's peak", peak, target="300 MB", unit="MB")


def adam_rows(rng):
    from tests.benchmarks.bench_engine import optax_times, spec_of, with_torch

    def cost(x, y):
        return 100 * (y - x**2) ** 2 + (1 - x) ** 2

    starts = rng.uniform(-2, 2, (2, 65_536))
    scene = gdsim.Scene(problem=gdsim.SurfaceSpec(name="rosenbrock"), runs=[spec_of("adam", None, 200)])
    plan = Plan.of(gdsim.simulate(scene)[0])

    def ours():
        marches = [March(plan, starts[:, runs]) for runs in pieces(65_536, plan.tile)]
        finish(together([march.until(200) for march in marches]), lambda _: None)
        return np.hstack([march.outcome().places for march in marches])

    np.testing.assert_allclose(ours(), with_torch("adam", cost, starts, 200), atol=1e-9)
    taken, peer = best_in_turns(ours, lambda: with_torch("adam", cost, starts, 200), 6)
    what = "Exploring 65,536 Adam runs of 200 steps"
    yield Row(what, taken, "torch.optim", peer, "2.5×")
    yield Row(what, taken, "Optax, compiled", optax_times(cost, starts, 200)[1])


def studio_rows(rng):
    studio = Studio()
    for name, explore in {
        "basin map": gdsim.BasinMap(),
        "sweep of α": gdsim.Sweep(),
        "map of α and β": gdsim.Sweep(up="optimizer.beta"),
        "swarm of 10,000": gdsim.Swarm(walkers=10_000),
    }.items():
        start = tuple(rng.uniform(-4, 4, 2).tolist())
        scene = himmelblau(gdsim.Momentum(alpha=rng.uniform(0.002, 0.004), beta=0.5), explore=explore)
        studio.stage(scene.replace(explore=None))
        began = time.perf_counter()
        shown = [
            1000 * (time.perf_counter() - began)
            for update in studio.refine(scene.with_run(0, start=start))
            if isinstance(update, Stage) and update.explored
        ]
        yield Row(f"A {name}: first picture", shown[0])
        yield Row(f"A {name}: finished", shown[-1])
    race = [gdsim.RunSpec(optimizer=kind()) for kind in (gdsim.GradientDescent, gdsim.Momentum, gdsim.Adam)]
    runs = gdsim.simulate(himmelblau().replace(runs=race))
    yield Row("Tuning a race of three", best(lambda: tuned(runs), 3))


def window_rows():
    from gdsim.app.features import make_window
    from gdsim.app.main import application
    from gdsim.figures.theme import LIGHT

    app = application()
    window = make_window(himmelblau(gdsim.GradientDescent(alpha=0.001)), LIGHT)
    window.resize(1920, 1080)
    window.show()
    session = window.session

    def frames(going):
        """The milliseconds of each frame while `going`, at sixty a second at most."""
        taken = []
        while going(len(taken)):
            began = time.perf_counter()
            session.playback.seek(len(taken) % 400)
            app.processEvents()
            busy = time.perf_counter() - began
            time.sleep(max(1 / 60 - busy, 0))
            taken.append(1000 * (time.perf_counter() - began))
        return taken

    def show(explore):
        session.edit("", lambda scene: scene.replace(explore=explore))

    session.settle()
    alone = np.mean(frames(lambda count: count < 120)[40:])
    show(gdsim.BasinMap(size=1024))
    meanwhile = frames(lambda _: not session.worker.idle)
    yield Row(
        "A frame while 1024×1024 basins are computed", np.mean(meanwhile), "playback alone", alone, "0.5×"
    )
    show(gdsim.Swarm(walkers=10_000))
    session.settle()
    yield Row(
        "A frame of a swarm of 10,000", np.median(frames(lambda count: count < 120)[20:]), target="33 ms"
    )
    session.close()
    window.hide()


def rows(seed):
    rng = np.random.default_rng(seed)
    yield from basin_rows()
    yield from studio_rows(rng)
    yield from window_rows()
    yield from adam_rows(rng)
