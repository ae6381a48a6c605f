"""What every benchmark shares: a row of the table and a way to time things."""

import time
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Row:
    """`value` is ours and `peer_value` the peer's or baseline's, both in `unit`; lower is better."""

    what: str
    value: float
    peer: str = ""
    peer_value: float | None = None
    target: str = ""
    unit: str = "ms"


def times(action, repeats):
    """The milliseconds that each of `repeats` calls takes."""
    taken = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        taken.append(1000 * (time.perf_counter() - began))
    return taken


def best(action, repeats=5):
    return min(times(action, repeats))


def best_in_turns(ours, theirs, repeats):
    """So that a busy moment slows both alike."""
    taken = []
    for action in [ours, theirs] * repeats:
        time.sleep(0.03)  # PyTorch's threads spin for 10 ms after a call, and would take a core from the next
        taken += times(action, 1)
    return np.reshape(taken, (-1, 2)).min(axis=0)
