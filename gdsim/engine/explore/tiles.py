"""Shares many small jobs between two cores, in slices between which nothing runs."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from gdsim.arrays import Progress

T = TypeVar("T")

# Yields the fraction done every few milliseconds, and returns its result. Leaving it alone pauses it.
Task = Generator[float, None, T]

_SLICE_SECONDS = 0.008
# Jobs that yield more often make calls so short that two threads lose more in handing over than they gain.
_HEAVY_SECONDS = 0.0005


def together(jobs: Sequence[Iterator[None]]) -> Task[None]:
    """Exhaust the jobs. Each must yield often, and write only to what is its own. NumPy warns in none."""
    # Once glibc has freed a large block it keeps small ones, rather than asking the system anew at each step.
    np.empty(2**21)
    waiting, finished = deque(jobs), []

    @np.errstate(all="ignore")  # among many runs, some always overflow or leave the domain
    def work(deadline: float) -> int:
        turns = 0
        while time.perf_counter() < deadline:
            try:
                job = waiting.popleft()
            except IndexError:
                break
            for _ in job:
                turns += 1
                if time.perf_counter() >= deadline:
                    # To the front, so that few jobs hold their arrays at once.
                    waiting.appendleft(job)
                    return turns
            finished.append(True)
        return turns

    pool = ThreadPoolExecutor(1, "gdsim tiles")
    try:
        # The first slice is short, since the other core waits until it shows the jobs to be heavy.
        heavy, seconds = False, _SLICE_SECONDS / 4
        while waiting:
            deadline, began, seconds = time.perf_counter() + seconds, time.thread_time(), _SLICE_SECONDS
            beside = pool.submit(work, deadline) if heavy and len(waiting) > 1 else None
            turns = work(deadline)
            heavy = time.thread_time() - began > turns * _HEAVY_SECONDS
            if beside:
                beside.result()
            yield len(finished) / len(jobs)
    finally:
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
