"""Jobs shared between two threads."""

import threading
import time

import numpy as np
import pytest

from gdsim.arrays import no_progress
from gdsim.engine.explore.tiles import finish, together


def sleeper(turns, log, seconds=0.001):
    for _ in range(turns):
        time.sleep(seconds)
        log.append(threading.get_ident())
        yield


def test_both_threads_pause_when_the_task_is_left_alone():
    log = []
    task = together([sleeper(10**6, log), sleeper(10**6, log)])
    while len(set(log)) < 2:
        next(task)
    time.sleep(0.03)
    made = len(log)
    time.sleep(0.05)
    assert len(log) <= made + 1  # on a busy machine the helper may still have been in its last turn
    next(task)
    assert len(log) > made
    task.close()


@pytest.mark.parametrize("seed", range(5))
def test_every_turn_is_made_before_the_task_ends(seed):
    rng = np.random.default_rng(seed)
    turns = rng.integers(0, 20, rng.integers(1, 7)).tolist()
    logs = [[] for _ in turns]
    jobs = [sleeper(count, log, rng.choice([0, 0.002])) for count, log in zip(turns, logs, strict=True)]
    fractions = []
    finish(together(jobs), fractions.append)
    assert [len(log) for log in logs] == turns
    assert fractions == sorted(fractions)


@pytest.mark.parametrize("last", [False, True])
def test_an_error_in_the_helper_reaches_the_caller(last):
    caller = threading.get_ident()

    def failing():
        while threading.get_ident() == caller:
            time.sleep(0.001)
            yield
        time.sleep(0.05 * last)
        raise MemoryError

    with pytest.raises(MemoryError):
        finish(together([failing(), failing()]), no_progress)
