"""What the engine and the figures need from anything that is minimised."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gdsim.arrays import Array, Indices, Interval


@dataclass(frozen=True)
class Demo:
    """Where and how to run a problem when the scene does not say."""

    start: tuple[float, ...]
    view: tuple[Interval, ...]  # one for each weight
    alpha: float | None = None  # for plain descent from `start`; None has the engine find one
    steps: int = 100


@dataclass(frozen=True)
class Optimum:
    """A global minimum, in the weights that the optimizer moves."""

    weights: tuple[float, ...]
    cost: float


class Objective(ABC):
    """A cost with exact derivatives.

    Weights come first: `(D,)` for one point, `(D, K)` for K of them, `(D, H, W)` for a grid.
    Outside the domain the results are NaN or infinite; callers set `np.errstate`.
    """

    @abstractmethod
    def cost(self, w: Array) -> Array:
        """Shape `(...)`."""

    @abstractmethod
    def gradient(self, w: Array) -> Array:
        """Shape `(D, ...)`, a new array that the caller may overwrite."""

    @abstractmethod
    def hessian(self, w: Array) -> Array:
        """Shape `(D, D, ...)`."""

    def expansion(self, w: Array) -> Array:
        """The cost, the gradient and the Hessian's rows, one after another: shape `(1 + D + D², ...)`."""
        return np.concatenate([self.cost(w)[None], self.gradient(w), *self.hessian(w)])


class Problem(Objective):
    """An objective with names and landmarks. It never changes once built."""

    title: str  # plain text
    weights: tuple[str, ...]  # plain text
    rows: int = 0  # training rows that batches are drawn from; 0 for a formula
    work: int = 1  # rough number of array elements that one cost evaluation at one point passes over
    quadratic: bool = False  # the Hessian is the same everywhere

    @property
    @abstractmethod
    def latex(self) -> str:
        """The cost, typeset."""

    @property
    @abstractmethod
    def demo(self) -> Demo: ...

    @property
    @abstractmethod
    def minima(self) -> Array:
        """Known local minima to mark, lowest first, shape `(n, D)`."""

    @property
    @abstractmethod
    def optimum(self) -> Optimum | None:
        """None where no global minimum is known for certain."""

    @property
    def gradient_of_floats(self) -> Callable[..., Sequence[float]] | None:
        """A quicker way to the same gradient, from one float for each weight. It may raise at a pole."""
        return None

    def batch(self, rows: Indices) -> Objective:
        """The cost on some of the training rows."""
        return self
