"""Round numbers for axes, and their labels."""

import math
from dataclasses import dataclass

import numpy as np

from gdsim.arrays import Array
from gdsim.engine.scales import Scale
from gdsim.text import number


@dataclass(frozen=True, eq=False)
class Ticks:
    places: Array  # 0..1 along the axis
    labels: list[str]


def _labelled(values: Array, places: Array) -> Ticks:
    """Labels with the fewest digits that are still true."""
    gap = np.diff(values).min(initial=np.abs(values).max(initial=0))
    for digits in range(1, 17):
        if all(
            abs(float(f"{value:.{digits}g}") - value) <= 1e-3 * gap + 1e-14 * abs(value) for value in values
        ):
            break
    return Ticks(places, [number(value, digits) for value in values.tolist()])


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value)


def linear_ticks(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    rough = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = round_up(0.999 * rough)
    # One tick would give no sense of scale.
    finer = (step, *(power * factor for factor in (5, 2, 1) if power * factor < step))
    step = next((each for each in finer if math.floor(high / each) > math.ceil(low / each)), power)
    if whole:
        step = max(step, 1)
    values = (
        np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1, dtype=np.float64) * step
    )
    ticks = _labelled(values, (values - low) / (high - low))
    return Ticks(ticks.places, [f"{value:,.0f}" for value in values]) if whole else ticks


def log_ticks(low: float, high: float, most: float) -> Ticks:
    first, last = math.log10(low), math.log10(high)
    if last - first < 1:
        values = low + linear_ticks(low, high, most).places * (high - low)
    elif 3 * (last - first) <= most + 1:
        values = np.outer(10.0 ** np.arange(math.floor(first), math.ceil(last)), (1, 2, 5)).ravel()
        values = values[(low <= values) & (values <= high)]
    else:
        values = 10.0 ** np.round(first + linear_ticks(first, last, most, whole=True).places * (last - first))
    return _labelled(values, (np.log10(values) - first) / (last - first))


def scale_ticks(scale: Scale, most: float) -> Ticks:
    """About evenly spread along a scale, however it bends."""
    if not scale.gain:
        return linear_ticks(scale.low, scale.high, most)
    count = max(int(most), 2)
    found = set()
    for level in np.linspace(0, 1, count + 1):
        low, middle, high = scale.cost(np.clip(level + np.array([-0.3, 0, 0.3]) / count, 0, 1)).tolist()
        found.add(_roundest(low, middle, high))
    values = np.array(sorted(found))
    return _labelled(values, scale(values))


def _roundest(low: float, middle: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top, top - 16, -1):
        for step in (5 * 10.0**power, 10.0**power):
            for value in sorted(
                (math.floor(middle / step) * step, math.ceil(middle / step) * step),
                key=lambda v: abs(v - middle),
            ):
                if low <= value <= high:
                    return value
    return middle
