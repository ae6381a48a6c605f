"""A step written out in Python's floats, which on a few weights are several times faster than arrays.

It is called once with stand-ins that note its arithmetic, so no rule is written twice and no bit differs.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from gdsim.optimizers.terms import State
from gdsim.problems.formula.source import function_source, literal

# From w, g, state, α, t and noise to the next w and state.
Step = Callable[[Any, Any, State, Any, Any, Any], tuple[Any, State]]
# From w, state, t, and each step's α and noise, to the path in one flat list and the last state.
Loop = Callable[[list[float], list[Any], int, list[float], Iterable[Any]], tuple[list[float], list[Any]]]

# Only what rounds in Python as it does in NumPy.
_EXACT: dict[object, str] = {
    np.add: "{} + {}",
    np.subtract: "{} - {}",
    np.multiply: "{} * {}",
    np.divide: "{} / {}",
    np.negative: "-{}",
    np.greater: "{} > {}",
    np.sqrt: "sqrt({})",
    np.sign: "1.0 if {0} > 0 else -1.0 if {0} < 0 else {0} + 0.0",
    np.where: "{1} if {0} else {2}",
}
_EACH = "#"  # in a name, the place of a weight's number


class _StandIn(NDArrayOperatorsMixin):
    """A number, or an array with one for each weight. What it cannot note raises."""

    def __init__(self, name: str, lines: list[str]) -> None:
        self.name, self._lines = name, lines

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = None) -> "_StandIn":
        if method != "__call__" or (out and _EACH not in out[0].name):
            raise TypeError
        of_numbers = ufunc is np.power and not any(_EACH in _name(value) for value in inputs)
        result = self._noted("{} ** {}" if of_numbers else _EXACT[ufunc], inputs, bool(out))
        if out:
            out[0].name = result.name
        return out[0] if out else result

    def __array_function__(self, function: object, _: object, inputs: Any, options: Any) -> "_StandIn":
        return self._noted(_EXACT[function], inputs)

    def __bool__(self) -> bool:
        raise TypeError

    def _noted(self, template: str, inputs: Any, each: bool = False) -> "_StandIn":
        value = template.format(*map(_name, inputs))
        name = f"v{len(self._lines)}_" + _EACH * (each or _EACH in value)
        self._lines.append(f"{name} = {value}")
        return _StandIn(name, self._lines)


def _name(value: Any) -> str:
    return value.name if isinstance(value, _StandIn) else f"({literal(float(value))})"


def unrolled(step: Step, gradient: Callable[..., Any], size: int, state: State) -> Loop | None:
    """None unless the step is plain arithmetic on each weight. The loop raises where NumPy would warn."""
    if any(np.shape(item) not in ((), (size,)) for item in state):
        return None
    lines: list[str] = []
    kept = [f"s{i}_" + _EACH * np.ndim(item) for i, item in enumerate(state)]
    w, g, alpha, t, noise, *stand_ins = (
        _StandIn(name, lines) for name in ["w#", "g#", "alpha", "t", "n#", *kept]
    )
    try:
        moved, after = step(w, g, tuple(stand_ins), alpha, t, noise)
        changes = [*zip(["w#", *kept], map(_name, [moved, *after]), strict=True)]
    except Exception:  # a rule may ask anything of an array
        return None
    if any((_EACH in old) != (_EACH in new) for old, new in changes):
        return None

    def spread(text: str) -> list[str]:
        return [text.replace(_EACH, str(i)) for i in range(size)] if _EACH in text else [text]

    def listed(name: str) -> str:
        return f"[{', '.join(spread(name))}]" if _EACH in name else name

    olds, news = zip(*((old, new) for old, new in changes if old != new), strict=True)
    whole_state = f"[{', '.join(map(listed, kept))}]"
    body = [
        f"{listed('g#')} = gradient({', '.join(spread('w#'))})",
        "t += 1",
        *(line for noted in lines for line in spread(noted)),
        " = ".join(", ".join(each for name in names for each in spread(name)) for names in (olds, news)),
        *(f"add({name})" for name in spread("w#")),
    ]
    head = [f"{listed('w#')}, {whole_state}, path = w, state, []", "add = path.append"]
    head.append(f"for alpha, {listed('n#')} in zip(alphas, noises):")
    arguments = ["w", "state", "t", "alphas", "noises"]
    source = function_source(
        "loop", arguments, head + [f"    {line}" for line in body], f"path, {whole_state}"
    )
    namespace: dict[str, Any] = {"gradient": gradient, "sqrt": math.sqrt}
    exec(source, namespace)
    return namespace.pop("loop")
