"""A formula's value, gradient and Hessian as NumPy functions."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from gdsim.arrays import Array
from gdsim.problems.formula import derivatives
from gdsim.problems.formula.definition import Formula
from gdsim.problems.formula.graph import Node, degrees
from gdsim.problems.formula.kernels import Kernel, kernel, tile_kernel

Parameters = Sequence[float | Array]

_LEAST_TILE = 1000  # numbers
_WORTH_COMPILING = 50_000  # likewise: fewer take less time than compiling for tiles does


class Compiled:
    """`w` is `(D, ...)`; `p` has a number, or an array that broadcasts with `w[0]`, for each parameter."""

    def __init__(self, graph: Node, weights: tuple[str, ...], parameters: tuple[str, ...]) -> None:
        self.weights = weights
        self.parameters = parameters
        self.degree = degrees(graph, weights)[graph]  # as a polynomial in the weights; infinite if none
        self._graph = graph

    def value(self, w: Array, p: Parameters = ()) -> Array:
        return self._value.at(w, p)[0]

    @cached_property
    def gradient(self) -> Callable[[Array, Parameters], Array]:
        """Called at every step, so without a method in between."""
        return self._gradient.at

    def gradient_of_floats(self, p: Parameters) -> Kernel:
        slopes = self._gradient.general
        return (lambda *w: slopes(*w, *p)) if p else slopes

    def hessian(self, w: Array, p: Parameters = ()) -> Array:
        # Framing a new formula compiles its expansion, and at a few points that is as quick.
        few = w.size <= _LEAST_TILE and all(type(value) is float for value in p)
        entries = self._expansion.at(w, p)[1 + len(w) :] if few else self._hessian.at(w, p)
        return entries.reshape(len(w), len(w), *entries.shape[1:])

    def expansion(self, w: Array, p: Parameters = ()) -> Array:
        """The value, the gradient and the Hessian's rows, which share most of their arithmetic."""
        return self._expansion.at(w, p)

    @cached_property
    def _value(self) -> "_Function":
        return _Function([self._graph], self.weights, self.parameters)

    @cached_property
    def _gradient(self) -> "_Function":
        return _Function(self._within_domain(self._slopes), self.weights, self.parameters)

    @cached_property
    def _hessian(self) -> "_Function":
        return _Function(self._within_domain(self._curvatures), self.weights, self.parameters)

    @cached_property
    def _expansion(self) -> "_Function":
        roots = [self._graph, *self._within_domain(self._slopes + self._curvatures)]
        return _Function(roots, self.weights, self.parameters)

    @cached_property
    def _slopes(self) -> list[Node]:
        return derivatives.gradient(self._graph, self.weights)

    @cached_property
    def _curvatures(self) -> list[Node]:
        return derivatives.hessian(self._slopes, self.weights)

    def _within_domain(self, entries: list[Node]) -> list[Node]:
        return derivatives.within_domain(entries, self._graph, self.weights)


class _Function:
    def __init__(self, roots: Sequence[Node], weights: tuple[str, ...], parameters: tuple[str, ...]) -> None:
        self._roots, self._weights, self._parameters = roots, weights, parameters
        self._numbers = 0  # of the tiles so far

    @cached_property
    def general(self) -> Kernel:
        return kernel(self._roots, self._weights + self._parameters)

    @cached_property
    def _on_tiles(self) -> Kernel:
        return tile_kernel(self._roots, self._weights, self._parameters)

    def at(self, w: Array, p: Parameters) -> Array:
        for value in p:
            if type(value) is not float:
                break
        else:
            if w.ndim == 1:
                # Python's floats give the same bits as NumPy's several times faster, but raise at a pole.
                try:
                    return np.array(self.general(*w.tolist(), *p))
                except ZeroDivisionError:
                    pass
            elif w.size > _LEAST_TILE:
                if self._numbers + w.size > _WORTH_COMPILING:
                    return self._on_tiles(w, p)
                self._numbers += w.size
        arrays = [np.asarray(value, np.float64) for value in p]
        results = self.general(*w, *arrays)
        shapes = [array.shape for array in arrays if array.ndim]
        out = np.empty(
            (len(results), *(np.broadcast_shapes(w.shape[1:], *shapes) if shapes else w.shape[1:]))
        )
        for i, result in enumerate(results):
            out[i] = result
        return out


_cached = lru_cache(maxsize=128)(Compiled)


def compile_formula(formula: Formula, weights: tuple[str, ...]) -> Compiled:
    """The parameters are the other names, then the constants, whose values play no part here."""
    others = tuple(name for name in formula.names if name not in weights)
    return _cached(formula.graph, weights, others + tuple(formula.constants))
