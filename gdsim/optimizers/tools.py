"""Arithmetic that serves one run and many alike."""

from typing import Any

import numpy as np

from gdsim.arrays import Array
from gdsim.problems.base import Objective


def pick(condition: Any, yes: Any, no: Any) -> Any:
    """`np.where`, without its cost when there is only one run."""
    if isinstance(condition, (bool, np.bool_)):
        return yes if condition else no
    return np.where(condition, yes, no)


def factors(*settings: float) -> list[Array]:
    """Settings to keep in a rule's state. NumPy takes half as long over an array as over a Python number."""
    return [np.asarray(value) for value in settings]


def some(condition: Any) -> bool:
    """Whether the condition holds for any run."""
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def dot(a: Array, b: Array) -> Any:
    """The dot product over the weights, for each run."""
    return np.add.reduce(a * b)


def line_minimum(probe: Objective, w: Array, g: Array, d: Array, first: float) -> Any:
    """The s > 0 at which the slope of the cost along w + s·d turns from down to up, to machine precision.

    Secant steps, from a trial at `first`, are kept inside a bracket as in Brent's method.
    The result is infinite where the cost falls for ever.
    """
    eps = 2.0**-52
    start_cost, start_slope = probe.cost(w), dot(g, d)
    searching = (start_slope < 0) & (first > 0)
    grain = dot(abs(w), abs(d)) / dot(d, d)  # a change of eps × grain in s just moves the weights
    low = found = last = np.zeros(w.shape[1:])[()]
    high = stride = old_stride = low + np.inf
    s, last_slope = low + first, start_slope
    for _ in range(300):
        if not some(searching):
            break
        point = w + s * d
        slope, cost = dot(probe.gradient(point), d), probe.cost(point)
        # A higher cost means that a valley was skipped, unless the move is so short that it is rounding.
        lower = (cost <= start_cost + 1e-12 * abs(start_cost)) | ((s < 1e-7 * grain) & (cost < np.inf))
        level = lower & (abs(slope) <= -4 * eps * start_slope)
        short = lower & (slope < 0)
        low, high = pick(short, s, low), pick(short, high, s)
        found = pick(searching & (short | level), s, found)
        tiny = eps * (s + grain)
        searching = searching & ~level & (high - low > 2 * tiny)

        secant = s - slope * (s - last) / (slope - last_slope)
        secant = pick(abs(secant - s) < tiny, s + pick(short, tiny, -tiny), secant)
        trusted = (low < secant) & (secant < high) & (abs(secant - s) < old_stride / 2)
        fallback = pick(high == np.inf, 4 * s, pick(low == 0, high / 8, (low + high) / 2))
        last, last_slope = s, slope
        s = pick(trusted & (secant < 100 * s), secant, fallback)
        old_stride, stride = stride, abs(s - last)
    return pick(searching & (high == np.inf), np.inf, found)
