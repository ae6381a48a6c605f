"""Compiled graphs. Typed names do not enter their source, and both kinds give the same bits."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gdsim.problems.formula.graph import Node, in_order, node
from gdsim.problems.formula.source import NUMPY, function_source, statements

Kernel = Callable[..., Any]

_UFUNCS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "negative": "negative"}


def _product(base: Node, exponent: int) -> Node:
    if exponent == 1:
        return base
    if exponent % 2:
        return node("*", _product(base, exponent - 1), base)
    half = _product(base, exponent // 2)
    return node("*", half, half)


def _multiplied_out(roots: Sequence[Node]) -> list[Node]:
    new: dict[Node, Node] = {}
    for item in in_order(roots):
        args = [new[arg] for arg in item.args]
        if item.op == "whole-power":
            new[item] = _product(args[0], int(item.value))
        else:
            new[item] = node(item.op, *args) if args else item
    return [new[root] for root in roots]


def _compiled(arguments: Sequence[str], lines: Sequence[str], result: str, **namespace: Any) -> Kernel:
    namespace["np"] = np
    exec(function_source("kernel", arguments, lines, result), namespace)
    return namespace["kernel"]


def kernel(roots: Sequence[Node], arguments: Sequence[str]) -> Kernel:
    """A function of floats, or of any arrays that broadcast, that returns the roots."""
    positional = {name: f"a{i}" for i, name in enumerate(arguments)}
    lines, results = statements(_multiplied_out(roots), positional)
    return _compiled([*positional.values()], lines, ", ".join(results) + ",")


def tile_kernel(roots: Sequence[Node], weights: Sequence[str], numbers: Sequence[str]) -> Kernel:
    """A function of the weights `(D, ...)` and a list of the numbers, that gives a row for each root.

    An operation overwrites an operand that has had its last use, so that a tile stays in the cache. Between
    two operations it does as little as it can, since another thread may then be waiting for the interpreter.
    """
    roots = _multiplied_out(roots)
    positional = {name: f"a{i}" for i, name in enumerate([*weights, *numbers])}
    order = in_order(roots)
    spent = _spent_operands(order, roots, weights)
    rows = _result_rows(order, roots, spent)
    names: dict[Node, str] = {}
    namespace: dict[str, Any] = {name: getattr(np, name) for name in ("empty", *_UFUNCS.values())}
    lines = [f"{positional[name]} = w[{i}]" for i, name in enumerate(weights)]
    lines += [f"{positional[name]} = np.float64(numbers[{i}])" for i, name in enumerate(numbers)]
    lines.append(f"out = empty(({len(roots)},) + a0.shape)")
    for index, item in enumerate(order):
        if item.op == "variable":
            names[item] = positional[item.name]
        elif item.op == "number":
            names[item] = f"c{index}"
            namespace[names[item]] = np.asarray(item.value)
        else:
            operands, spare = [names[arg] for arg in item.args], spent.get(item, [])
            names[item] = names[spare[0]] if spare else f"t{index}"
            if item.op in _UFUNCS:
                enters_row = item in rows and not (spare and spare[0] in rows)
                target = f"out[{rows[item]}]" if enters_row else names[item] if spare else None
                lines.append(f"{names[item]} = {_UFUNCS[item.op]}({', '.join(operands)}, {target})")
            else:
                lines.append(f"{names[item]} = {NUMPY[item.op].format(*operands)}")
            lines += [f"del {names[arg]}" for arg in spare[1:]]
    lines += [f"out[{row}] = {names[root]}" for row, root in enumerate(roots) if rows.get(root) != row]
    return _compiled(["w", "numbers"], lines, "out", **namespace)


def _spent_operands(order: list[Node], roots: list[Node], weights: Sequence[str]) -> dict[Node, list[Node]]:
    """For each operation that depends on the weights, those like it whose results it is the last to use."""
    uses = Counter([*roots, *(arg for item in order for arg in item.args)])
    spent: dict[Node, list[Node]] = {}
    for item in order:
        uses.subtract(item.args)
        if any(arg in spent or (arg.op == "variable" and arg.name in weights) for arg in item.args):
            spent[item] = [arg for arg in dict.fromkeys(item.args) if arg in spent and not uses[arg]]
    return spent


def _result_rows(order: list[Node], roots: list[Node], spent: dict[Node, list[Node]]) -> dict[Node, int]:
    """The operations that write straight into a row of the result: a root, and all that it overwrites."""
    rows = {root: roots.index(root) for root in roots if root in spent and root.op in _UFUNCS}
    for item in reversed(order):
        if item in rows and spent[item] and spent[item][0].op in _UFUNCS:
            rows[spent[item][0]] = rows[item]
    return rows
