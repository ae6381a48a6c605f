"""Shares many small jobs between two cores, in slices after any of which the work may be left."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from gdsim.arrays import Progress

T = TypeVar("T")
_OVER = object()

# Yields the fraction done every few milliseconds, and returns its result. Leaving it alone pauses it.
Task = Generator[float, None, T]

_SLICE_SECONDS = 0.008
# With this the second core runs on into the next slice, so that neither core waits for the other.
_OVERTIME_SECONDS = 0.002
# Jobs that yield more often make calls so short that two threads lose more in handing over than they gain.
_HEAVY_SECONDS = 0.00065


def together(jobs: Sequence[Iterator[None]]) -> Task[None]:
    """Exhaust the jobs. Each must yield often, and write only to what is its own. NumPy warns in none."""
    # Once glibc has freed a large block it keeps small ones, rather than asking the system anew at each step.
    np.empty(2**21)
    waiting, finished = deque(jobs), []
    heavy = [False, False]  # whether the caller's last turns were, and the helper's

    @np.errstate(all="ignore")  # among many runs, some always overflow or leave the domain
    def work(helping: bool) -> None:
        """Until the deadline, or as a helper until both threads' jobs are light."""
        times = deque([time.perf_counter()], 4)
        while True:
            try:
                job = waiting.popleft()
            except IndexError:
                return
            if next(job, _OVER) is _OVER:
                finished.append(True)
            else:
                # To the front, so that few jobs hold their arrays at once.
                waiting.appendleft(job)
            times.append(time.perf_counter())
            heavy[helping] = times[-1] - times[0] > (len(times) - 1) * _HEAVY_SECONDS
            if times[-1] >= deadline + helping * _OVERTIME_SECONDS or (helping and not any(heavy)):
                return

    pool = ThreadPoolExecutor(1, "gdsim tiles")
    try:
        # The first slice is short, since the other core waits until it shows the jobs to be heavy.
        seconds, beside = _HEAVY_SECONDS, None
        while len(finished) < len(jobs):
            deadline, seconds = time.perf_counter() + seconds, _SLICE_SECONDS
            if heavy[0] and beside is None and len(waiting) > 1:
                beside = pool.submit(work, True)
            work(False)
            if beside and (beside.done() or not waiting):
                beside.result()
                beside = None
            yield len(finished) / len(jobs)
    finally:
        deadline = 0.0
        pool.shutdown(wait=False)


def pieces(count: int, most: int) -> list[slice]:
    """`count` items in slices of about equal size."""
    parts = -(-count // most)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def finish(task: Task[T], progress: Progress) -> T:
    while True:
        try:
            fraction = next(task)
        except StopIteration as stop:
            return stop.value
        progress(fraction)
