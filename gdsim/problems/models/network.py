"""A small fully connected network, with backpropagation written out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from gdsim.arrays import Array
from gdsim.errors import InputError
from gdsim.problems.base import Demo
from gdsim.problems.models import demo
from gdsim.problems.models.base import DataProblem
from gdsim.problems.models.examples import Examples, Scaling, chunks
from gdsim.problems.models.losses import LogLoss, Loss, SoftmaxLoss

MAX_WEIGHTS = 1500

ActivationName = Literal["tanh", "sigmoid", "relu"]


@dataclass(frozen=True)
class Activation:
    """Its derivatives are functions of its value `a`."""

    latex: str
    gain: float  # of the starting weights, so that signals keep their size from layer to layer
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    slope_by_value: Callable[[Array], Array]


ACTIVATIONS: dict[ActivationName, Activation] = {
    "tanh": Activation(r"\tanh", 1.0, np.tanh, lambda a: 1 - a * a, lambda a: -2 * a),
    "sigmoid": Activation(
        r"\sigma", 3.0, lambda z: 0.5 + 0.5 * np.tanh(0.5 * z), lambda a: a - a * a, lambda a: 1 - 2 * a
    ),
    "relu": Activation(r"\mathrm{ReLU}", 2**0.5, lambda z: np.maximum(z, 0.0), np.sign, np.zeros_like),
}


class Layers:
    """Each layer's weights are a matrix with a row for each unit: its bias, then its inputs' weights.

    A signal is `(..., units, rows)`. The first row of a layer's input is all ones, for the biases.
    The last layer's sums are stretched and shifted to the targets' range.
    """

    def __init__(
        self, sizes: tuple[int, ...], activation: Activation, loss: Loss, to_targets: Scaling
    ) -> None:
        self.activation, self.loss = activation, loss
        self.shapes = [(units, inputs + 1) for inputs, units in pairwise(sizes)]
        ends = np.cumsum([0] + [units * inputs for units, inputs in self.shapes]).tolist()
        self._spans = [slice(first, last) for first, last in pairwise(ends)]
        self.size: int = ends[-1]
        self.width = max(sizes[1:])
        self.shift, self.stretch = to_targets.centre[:, None], to_targets.spread[:, None]
        self._stretched = bool(self.shift.any() or np.any(self.stretch != 1))

    def matrices(self, w: Array) -> list[Array]:
        points = np.ascontiguousarray(w.T)
        lead = points.shape[:-1]
        return [
            points[..., span].reshape(lead + shape)
            for span, shape in zip(self._spans, self.shapes, strict=True)
        ]

    def _forward(self, matrices: list[Array], x: Array) -> tuple[list[Array], Array]:
        """Each layer's input, and the outputs."""
        signals, times = [x.T], _product_for(matrices)
        for matrix in matrices[:-1]:
            signal = np.empty((*matrix.shape[:-2], matrix.shape[-2] + 1, len(x)))
            signal[..., 0, :] = 1.0
            signal[..., 1:, :] = self.activation.value(times(matrix, signals[-1]))
            signals.append(signal)
        sums = times(matrices[-1], signals[-1])
        return signals, sums * self.stretch + self.shift if self._stretched else sums

    def outputs(self, w: Array, x: Array) -> Array:
        return self._forward(self.matrices(w), x)[1]

    def gradient(self, w: Array, x: Array, y: Array) -> Array:
        matrices = self.matrices(w)
        signals, outputs = self._forward(matrices, x)
        blame = self.loss.slope(outputs, y)
        if self._stretched:
            blame *= self.stretch
        times = _product_for(matrices)
        parts = [times(blame, signals[-1].mT)]
        for layer in range(len(matrices) - 1, 0, -1):
            back = matrices[layer][..., 1:].mT
            # Over a single unit `matmul` is slow.
            blame = back * blame if back.shape[-1] == 1 and w.ndim > 1 else times(back, blame)
            blame *= self.activation.slope(signals[layer][..., 1:, :])
            parts.append(times(blame, signals[layer - 1].mT))
        return _flat(parts[::-1])

    def hessian(self, w: Array, x: Array, y: Array) -> Array:
        if w.ndim > 1:
            return np.stack([self.hessian(point, x, y) for point in w.T], axis=-1)
        axes = np.eye(self.size)
        return np.hstack([self.hessian_times(w, axes[:, some], x, y) for some in chunks(self.size, 64)])

    def hessian_times(self, w: Array, directions: Array, x: Array, y: Array) -> Array:
        """Pearlmutter's exact product: each line of `gradient`, differentiated along `directions`."""
        matrices, nudges = self.matrices(w), self.matrices(directions)
        signals, outputs = self._forward(matrices, x)
        values, changes = [signal[1:] for signal in signals], [np.zeros_like(signals[0][1:])]
        for layer, (matrix, nudge) in enumerate(zip(matrices, nudges, strict=True), 1):
            rate = self.activation.slope(values[layer]) if layer < len(matrices) else self.stretch
            changes.append(rate * (nudge @ signals[layer - 1] + matrix[:, 1:] @ changes[-1]))
        blame = self.loss.slope(outputs, y) * self.stretch
        blame_change = self.loss.slope_change(outputs, y, changes.pop()) * self.stretch
        parts = []
        for layer in reversed(range(len(matrices))):
            parts.append(blame_change @ signals[layer].T)
            if layer:
                parts[-1][..., 1:] += blame @ changes[layer].mT
                back, rate = matrices[layer][:, 1:].T, self.activation.slope(values[layer])
                bend = self.activation.slope_by_value(values[layer]) * (back @ blame) * changes[layer]
                blame_change = rate * (back @ blame_change + nudges[layer][..., 1:].mT @ blame) + bend
                blame = rate * (back @ blame)
        return _flat(parts[::-1])


def _product_for(matrices: list[Array]) -> Callable[[Array, Array], Array]:
    """`dot` is quicker to call, but knows no stacks of matrices."""
    return np.ndarray.dot if matrices[0].ndim == 2 else np.matmul


def _flat(matrices: list[Array]) -> Array:
    return np.concatenate([matrix.reshape(*matrix.shape[:-2], -1) for matrix in matrices], axis=-1).T


class Network(DataProblem):
    """`b2[1]` is the bias of layer 2's first unit, and `W2[1,3]` the weight of its third input."""

    model: Layers

    def __init__(
        self,
        examples: Examples,
        wanted: Array,
        loss: Loss,
        *,
        hidden: tuple[int, ...],
        activation: ActivationName,
        standardise: bool,
        l2: float,
    ) -> None:
        super().__init__(examples, wanted, standardise=standardise, l2=l2)
        sizes = (len(examples.feature_names), *hidden, wanted.shape[1])
        to_targets = Scaling.of(self.output_columns, standardise and not examples.classes)
        self.model = Layers(sizes, ACTIVATIONS[activation], loss, to_targets)
        if self.model.size > MAX_WEIGHTS:
            raise InputError(
                f"This network has {self.model.size:,} weights, and the limit is {MAX_WEIGHTS:,}. "
                "Choose fewer units or features."
            )
        self.weights = tuple(
            f"W{layer}[{unit + 1},{source}]" if source else f"b{layer}[{unit + 1}]"
            for layer, shape in enumerate(self.model.shapes, 1)
            for unit, source in np.ndindex(shape)
        )
        self.penalised = np.array([name.startswith("W") for name in self.weights], dtype=np.float64)
        self.title = f"Network {'-'.join(map(str, sizes))} on {examples.name}"
        self.work = self.rows * (self.model.size + 4 * sum(sizes))

    def _inputs(self, features: Array) -> Array:
        return self.scaling.with_ones(features)

    def _wanted_by_model(self, wanted: Array) -> Array:
        return wanted.T

    @property
    def model_latex(self) -> str:
        text = "W_1 x + b_1"
        for layer in range(2, len(self.model.shapes) + 1):
            text = rf"W_{layer} \, {self.model.activation.latex}({text}) + b_{layer}"
        if self.examples.classes:
            last = r"\mathrm{softmax}" if isinstance(self.model.loss, SoftmaxLoss) else r"\sigma"
            text = f"{last}({text})"
        elif self.standardised:
            text = rf"\bar{{y}} + s_y \cdot ({text})"
        return rf"\hat{{y}} = {text}"

    def in_data_units(self, w: Array) -> Array:
        first, *middle, last = self.model.matrices(w)
        last = last * self.model.stretch
        last[:, :1] += self.model.shift
        return _flat([self.scaling.undo(first), *middle, last])

    @cached_property
    def demo(self) -> Demo:
        random = np.random.default_rng([self.examples.seed, *b"start"])
        matrices = [random.normal(size=shape) / np.sqrt(shape[1] - 1) for shape in self.model.shapes]
        for matrix in matrices[:-1]:
            matrix *= self.model.activation.gain
            matrix[:, 0] *= 0.2
        matrices[-1][:, 0] = 0.0
        # Unscaled features would otherwise saturate the first layer from the start.
        matrices[0][:, 1:] /= np.maximum(np.sqrt((self.sample.x[:, 1:] ** 2).mean(axis=0)), 1.0)
        start = _flat(matrices)
        alpha = demo.round_down(0.7 / self._sharpness(start))
        view = demo.box(start, np.full_like(start, 2.0))
        steps = 5000 if self.l2 else 1000  # only a penalty makes sure of a minimum to arrive at
        return Demo(tuple(start.tolist()), view, alpha, demo.affordable_steps(steps, self.work))

    def _sharpness(self, w: Array) -> float:
        """The greatest curvature at `w`, by power iteration."""
        direction, size = np.random.default_rng(0).normal(size=len(w)), 1.0
        for _ in range(12):
            product = self.model.hessian_times(w, direction, self.sample.x, self.sample.y)
            size = float(np.abs(product).max())
            if not 0 < size < np.inf:
                return 1.0
            direction = product / size
        size *= self._whole_by_sample / (1 if self.model.loss.total else len(self.sample.x))
        # A confident or piecewise linear loss is flat at the start, and will not stay so.
        floor = 0.5 if isinstance(self.model.loss, LogLoss | SoftmaxLoss) else 0.0
        return max(size, floor) + self.l2
