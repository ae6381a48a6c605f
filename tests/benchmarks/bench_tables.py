"""Loading a million rows by 10 columns, against pandas."""

import multiprocessing
import tempfile
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gdsim.data.columns import choose
from gdsim.data.table import read_table
from gdsim.scene.file import read, save
from gdsim.scene.problem import DataSpec
from gdsim.scene.schema import Scene
from tests.benchmarks.timing import Row, best

ROWS = 1_000_000
DISTINCT_ROWS = 50_000


def files(seed):
    """What each file holds, its rows of cells, its separator and what pandas has to be told."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(0, 100, (DISTINCT_ROWS, 10))
    short = np.char.mod("%.4f", numbers)
    labels = rng.choice(["setosa", "versicolor", "virginica"], DISTINCT_ROWS)
    yield "4 decimals", short, ",", {}
    yield "17 digits", np.char.mod("%.17g", numbers), ",", {}
    shortest = np.array([*map(repr, (numbers / 100).ravel().tolist())]).reshape(numbers.shape)
    yield "as pandas writes them", np.column_stack([np.arange(DISTINCT_ROWS), shortest[:, 1:]]), ",", {}
    yield "as NumPy writes them", np.char.mod("%.18e", numbers), " ", {"sep": " "}
    yield "8 decimals", np.char.mod("%.8f", numbers), ",", {}
    yield "a space after each comma", short, ", ", {}
    yield "saved on Windows", np.column_stack([short[:, :9], np.char.add(short[:, 9], "\r")]), ",", {}
    yield "whole numbers", np.char.mod("%d", numbers), ",", {}
    yield "0.1% missing", np.where(rng.random(short.shape) < 0.001, "NA", short), ",", {}
    yield "5% empty", np.where(rng.random(short.shape) < 0.05, "", short), ",", {}
    yield "a text column", np.column_stack([short[:, :9], labels]), ",", {}
    yield "quoted text", np.column_stack([short[:, :9], np.char.mod('"%s"', labels)]), ",", {}
    yield "decimal commas", np.char.replace(short, ".", ","), ";", {"sep": ";", "decimal": ","}
    yield "aligned with blanks", np.char.mod("%10.4f", numbers), " ", {"sep": r"\s+"}


def write(path, cells, separator, rows=ROWS):
    body = "".join(separator.join(row) + "\n" for row in cells.tolist())
    with path.open("w", newline="") as stream:
        stream.write(separator.join("abcdefghij") + "\n")
        for _ in range(rows // DISTINCT_ROWS):
            stream.write(body)


def longest_pause(action):
    """The longest that another thread, such as the window's, has to wait while `action` runs."""
    with ThreadPoolExecutor(1) as pool:
        moments, outcome = [time.perf_counter()], pool.submit(action)
        while not outcome.done():
            time.sleep(0.001)
            moments.append(time.perf_counter())
        outcome.result()
    return 1000 * np.diff([*moments, time.perf_counter()]).max()


def pauses(path):
    scene, saved = Scene(problem=DataSpec(data=choose(read_table(path)))), path.with_suffix(".gdsim")
    actions = {
        "loading": partial(read_table, path),
        "saving the scene": partial(save, scene, saved),
        "opening the scene": partial(read, saved),
    }
    for what, action in actions.items():
        yield Row(f"longest wait of another thread while {what}", longest_pause(action), target="under 100")


def peak_megabytes(path):
    tracemalloc.start()
    choose(read_table(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def in_new_process(action, *arguments):
    """As a user meets it: memory that a process has not used before is slower."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(action, *arguments).result()


def first_time(action):
    """Without the imports, of either side."""
    with tempfile.TemporaryDirectory() as folder:
        (tiny := Path(folder) / "tiny.csv").write_text("x,y\n1,2\n3,5\n")
        read_table(tiny)
        pd.read_csv(tiny)
    return best(action, 1)


def first_times(*actions):
    """In turns, so that a busy moment of the machine slows both sides."""
    return np.min([[in_new_process(first_time, action) for action in actions] for _ in range(5)], axis=0)


def growth(path, cells):
    figures = []
    for count in (ROWS, 10 * ROWS):
        write(path, cells, ",", count)
        figures.append((in_new_process(first_time, partial(read_table, path)), peak_megabytes(path)))
    for what, unit, small, large in zip(("time", "peak memory"), ("ms", "MB"), *figures, strict=True):
        yield Row(f"load 10,000,000 x 10: {what}", large, "10 × that for 10⁶", 10 * small, unit=unit)


def rows(seed):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.csv"
        for what, cells, separator, hints in files(seed):
            write(path, cells, separator)
            ours, theirs = first_times(partial(read_table, path), partial(pd.read_csv, path, **hints))
            yield Row(f"load 1,000,000 x 10, {what}", ours, "pandas.read_csv", theirs, "within 2x")
            if what == "4 decimals":
                yield from growth(path, cells)
            if what == "17 digits":
                yield from pauses(path)
                yield Row(
                    "peak memory to load and choose", peak_megabytes(path), target="under 1000", unit="MB"
                )
