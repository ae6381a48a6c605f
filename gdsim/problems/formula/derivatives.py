"""Exact derivatives: the chain rule, applied backwards over the graph.

The typed arithmetic is never rearranged, so no digit is lost to an expansion and no hole in the domain
is simplified away. A gradient is a few times the size of its formula, however deep the nesting.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce

from gdsim.problems.formula.graph import (
    Node,
    degrees,
    in_order,
    never_negative,
    node,
    number,
    power,
    variable,
)

ZERO, HALF, ONE, TWO = number(0), number(0.5), number(1), number(2)


def _split(item: Node) -> tuple[float, Node]:
    """A numeric factor and the rest."""
    if item.op == "number":
        return item.value, ONE
    if item.op == "negative":
        return -1.0, item.args[0]
    if item.op == "*" and item.args[0].op == "number":
        return item.args[0].value, item.args[1]
    return 1.0, item


def _scaled(factor: float, item: Node) -> Node:
    if factor == 0 or item is ONE:
        return number(factor)
    if factor == -1:
        return node("negative", item)
    return item if factor == 1 else node("*", number(factor), item)


def _times(a: Node, b: Node) -> Node:
    (p, a), (q, b) = _split(a), _split(b)
    return _scaled(p * q, b if a is ONE else a if b is ONE else node("*", a, b))


def _over(a: Node, b: Node) -> Node:
    if b.op == "number" and b is not ZERO:
        return _times(number(1 / b.value), a)
    factor, rest = _split(a)
    return _scaled(factor, node("/", rest, b))


def _plus(a: Node, b: Node) -> Node:
    if a is ZERO or b is ZERO:
        return b if a is ZERO else a
    (p, left), (q, right) = _split(a), _split(b)
    if left is right:
        return _scaled(p + q, left)
    if abs(p) == abs(q):
        return _scaled(p, node("+" if p == q else "-", left, right))
    return node("+", a, b) if q > 0 else node("-", a, _scaled(-q, right))


def _negative(a: Node) -> Node:
    return _times(number(-1), a)


def _arcsine_slope(u: Node) -> Node:
    return _over(ONE, node("sqrt", node("*", node("-", ONE, u), node("+", ONE, u))))


def _share_of_larger(u: Node, v: Node) -> Node:
    return _times(HALF, node("+", ONE, node("sign", node("-", u, v))))


# The slopes of f = op(u) or op(u, v) in each argument. At kinks they are PyTorch's.
_SLOPES: dict[str, Callable[..., tuple[Node, ...]]] = {
    "+": lambda f, u, v: (ONE, ONE),
    "-": lambda f, u, v: (ONE, number(-1)),
    "*": lambda f, u, v: (v, u),
    "/": lambda f, u, v: (_over(ONE, v), _negative(_over(f, v))),
    "negative": lambda f, u: (number(-1),),
    "whole-power": lambda f, u: (_times(number(f.value), power(u, number(f.value - 1))),),
    "sin": lambda f, u: (node("cos", u),),
    "cos": lambda f, u: (_negative(node("sin", u)),),
    "tan": lambda f, u: (node("+", ONE, power(f, TWO)),),
    "asin": lambda f, u: (_arcsine_slope(u),),
    "acos": lambda f, u: (_negative(_arcsine_slope(u)),),
    "atan": lambda f, u: (_over(ONE, node("+", ONE, power(u, TWO))),),
    "sinh": lambda f, u: (node("cosh", u),),
    "cosh": lambda f, u: (node("sinh", u),),
    "tanh": lambda f, u: (node("sech-squared", u),),  # 1 - f² would be 0 from u = 19 on
    "sech-squared": lambda f, u: (_times(_times(number(-2), f), node("tanh", u)),),
    "exp": lambda f, u: (f,),
    "log": lambda f, u: (_over(ONE, u),),
    "log10": lambda f, u: (_over(number(1 / math.log(10)), u),),
    "abs": lambda f, u: (node("sign", u),),
    "sign": lambda f, u: (ZERO,),
    "is-zero": lambda f, u: (ZERO,),
    "relu": lambda f, u: (node("sign", f),),
    "max": lambda f, u, v: (_share_of_larger(u, v), _share_of_larger(v, u)),
    "min": lambda f, u, v: (_share_of_larger(v, u), _share_of_larger(u, v)),
    "sigmoid": lambda f, u: (_times(f, node("sigmoid", _negative(u))),),
    "softplus": lambda f, u: (node("sigmoid", u),),
}
_PARTLY_DEFINED = ("log", "log10", "sqrt", "power", "asin", "acos")


def _power_slopes(f: Node, degree: dict[Node, float]) -> tuple[Node, ...]:
    u, n = f.args if f.op == "power" else (f.args[0], HALF)
    at_zero = ZERO if u.op == "number" and u is not ZERO else node("is-zero", u)
    # The tip of a cone such as sqrt(x² + y²) is a kink like that of abs, and has its slope of 0.
    tip = at_zero if n.op == "number" and n.value < 1 and never_negative(u, degree) else ZERO
    factor = _times(n, _plus(ONE, _negative(tip)))
    if f.op == "sqrt":
        return (_over(factor, _plus(f, tip)),)
    # At 0⁰ the slope is 0, not 0 times infinity.
    lift = tip if n.op == "number" else _times(at_zero, node("is-zero", n))
    in_base = _times(factor, power(_plus(u, lift), _plus(n, number(-1))))
    return in_base, _times(f, node("log", _plus(u, at_zero)))


def gradient(root: Node, weights: Sequence[str]) -> list[Node]:
    degree = degrees(root, weights)
    slope = {root: ONE}
    for item in reversed(in_order([root])):
        if not item.args or not degree[item] or slope.get(item, ZERO) is ZERO:
            continue
        if item.op in ("sqrt", "power"):
            local = _power_slopes(item, degree)
        else:
            local = _SLOPES[item.op](item, *item.args)
        for arg, factor in zip(item.args, local, strict=True):
            if degree[arg]:
                slope[arg] = _plus(slope.get(arg, ZERO), _times(slope[item], factor))
    return [slope.get(variable(name), ZERO) for name in weights]


def hessian(slopes: Sequence[Node], weights: Sequence[str]) -> list[Node]:
    """From the gradient. Row after row, and exactly symmetric."""
    rows = [gradient(slope, weights) for slope in slopes]
    return [rows[min(i, j)][max(i, j)] for i in range(len(rows)) for j in range(len(rows))]


def within_domain(derivatives: list[Node], root: Node, weights: Sequence[str]) -> list[Node]:
    """The same, but NaN in the holes of `root`: 1/x is a number where log(x) is none."""
    degree = degrees(root, weights)
    holes = [
        node("*", ZERO, item)
        for item in in_order([root])
        if item.op in _PARTLY_DEFINED
        and degree[item.args[0]]
        and (item.op in ("asin", "acos") or not never_negative(item.args[0], degree))
    ]
    if not holes:
        return derivatives
    zero_or_nan = reduce(lambda a, b: node("+", a, b), holes)
    return [node("+", item, zero_or_nan) for item in derivatives]
