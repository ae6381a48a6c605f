"""A model typed as a formula in the features, such as a*(1 - exp(-b*x))."""

from functools import cached_property

import numpy as np

from gdsim.arrays import Array
from gdsim.problems.base import Demo
from gdsim.problems.formula import Formula, compile_formula
from gdsim.problems.models import demo
from gdsim.problems.models.base import DataProblem
from gdsim.problems.models.examples import Examples
from gdsim.problems.models.factors import triangle
from gdsim.problems.models.losses import Absolute, Huber, Loss, Squared
from gdsim.problems.models.names import match_features
from gdsim.problems.models.solvers import fit_curve, newton

_GUESSES = 600
_REFINED = 5


class Curve:
    def __init__(self, formula: Formula, columns: dict[str, int], loss: Loss) -> None:
        self.loss = loss
        self.compiled = compile_formula(formula, tuple(name for name in formula.names if name not in columns))
        self.columns = [columns[name] for name in self.compiled.parameters if name in columns]
        self._constants = list(formula.constants.values())
        self.width = len(self.compiled.weights)

    def _arguments(self, w: Array, x: Array) -> tuple[Array, list[float | Array]]:
        return w if w.ndim == 1 else w[..., None], [
            *(x[:, column] for column in self.columns),
            *self._constants,
        ]

    def outputs(self, w: Array, x: Array) -> Array:
        return self.compiled.value(*self._arguments(w, x))

    def slopes(self, w: Array, x: Array) -> Array:
        """Of each row's output, `(D, ..., rows)`."""
        return self.compiled.gradient(*self._arguments(w, x))

    def gradient(self, w: Array, x: Array, y: Array) -> Array:
        return np.vecdot(self.slopes(w, x), self.loss.slope(self.outputs(w, x), y))

    def hessian(self, w: Array, x: Array, y: Array) -> Array:
        outputs, slopes = self.outputs(w, x), self.slopes(w, x)
        bends = np.vecdot(self.compiled.hessian(*self._arguments(w, x)), self.loss.slope(outputs, y))
        return bends + np.vecdot(slopes[:, None], slopes * self.loss.curvature(outputs, y))


class TypedModel(DataProblem):
    """Its weights are the names that are neither features nor constants, in natural order."""

    model: Curve

    def __init__(
        self, examples: Examples, wanted: Array, loss: Loss, formula: Formula, *, standardise: bool, l2: float
    ) -> None:
        super().__init__(examples, wanted, standardise=standardise, l2=l2)
        self.formula = formula
        self.model = Curve(formula, match_features(formula.names, examples), loss)
        self.weights = self.model.compiled.weights
        self.penalised = np.ones(len(self.weights))
        self.title = f"{' '.join(formula.text.split())} on {examples.name}"
        self.work = 8 * self.rows * len(self.weights)
        self._linear = self.model.compiled.degree <= 1
        self._convex = self._linear
        self.quadratic = self._linear and isinstance(loss, Squared)

    @property
    def model_latex(self) -> str:
        return rf"\hat{{y}} = {self.formula.latex}"

    def _guesses(self) -> Array:
        """Weights of the sizes that the data's units suggest, the most promising first."""
        x = np.abs(self.sample.x[:, self.model.columns]).mean(axis=0)
        x, y = x[x > 0], np.abs(self.sample.y).mean() or 1.0
        sizes = np.array([1.0, y, *x, *(1 / x), *(y / x)])
        random, shape = np.random.default_rng(0), (len(self.weights), _GUESSES)
        guesses = (
            random.choice(sizes, shape) * random.lognormal(0, 1, shape) * random.choice([1, 1, 1, -1], shape)
        )
        ranked = guesses.T[np.argsort(self.sample.cost(guesses))]
        return np.vstack([np.ones(len(self.weights)), ranked[:_REFINED]])

    @cached_property
    def _best_fit(self) -> tuple[Array, bool]:
        """The best weights found, and whether they are a strict minimum."""
        x, y = self.sample.x, self.sample.y
        with np.errstate(all="ignore"):
            fits = np.zeros((1, len(self.weights))) if self._linear else self._guesses()
            if isinstance(self.model.loss, Squared | Absolute | Huber):
                residuals, slopes = (
                    lambda w: self.model.outputs(w, x) - y,
                    lambda w: self.model.slopes(w, x).T,
                )
                fits = np.array([fit_curve(residuals, slopes, guess) for guess in fits])
            costs = np.nan_to_num(self.sample.cost(fits.T), nan=np.inf, posinf=np.inf)
            # Of equal fits, such as a curve and its mirror image, the one found from all ones comes first.
            best = fits[np.argmax(costs <= costs.min() * (1 + 1e-6))]
            if isinstance(self.model.loss, Absolute):
                return best, False
            return newton(self, best, self._basis(self._slopes(best)), rounds=30)

    def _slopes(self, w: Array) -> Array:
        """A triangle whose square is the mean of slope·slopeᵀ over the rows."""
        with np.errstate(all="ignore"):
            slopes = np.nan_to_num(self.model.slopes(w, self.sample.x).T).clip(-1e100, 1e100)
        return triangle(slopes) / np.sqrt(len(slopes))

    @property
    def _minimum(self) -> Array | None:
        w, strict = self._best_fit
        return w if strict else None

    @cached_property
    def demo(self) -> Demo:
        goal = self._best_fit[0]
        gram = self._slopes(goal).T @ self._slopes(goal)
        with np.errstate(all="ignore"):
            start = np.zeros_like(goal) if self._linear else self._start_above(goal, gram)
            if isinstance(self.model.loss, Absolute | Huber):
                alpha, steps = demo.pace_on_planes(self, start, goal, gram)
            else:
                on_the_way = [demo.curvatures(self.hessian(w)) for w in np.linspace(start, goal, 4)]
                alpha, steps = demo.pace(on_the_way[-1][0], max(most for _, most in on_the_way), self.work)
            return Demo(tuple(start.tolist()), demo.view_around(goal, start, gram), alpha, steps)

    def _start_above(self, goal: Array, gram: Array) -> Array:
        """A clearly wrong fit from which the straight way to `goal` is downhill throughout.

        A weight with far less curvature than another would hardly move in a run, so it starts at its best.
        """
        movable = np.diag(gram) >= np.diag(gram).max() / 200
        for share in (-0.5, 0.5, -0.2, 0.2, -0.05):
            moved = [
                float(f"{value:.2g}") for value in goal * (1 + share)
            ]  # so that a class can copy them down
            way = np.linspace(np.where(movable, moved, goal), goal, 12)
            if np.all(np.diff(self.sample.cost(way[:-1].T)) < 0):
                return way[0]
        return goal

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(super().notes)
        if self.standardised:
            notes.append(
                "The formula is given standardised features, so its weights are not in the data's own units."
            )
        with np.errstate(all="ignore"):
            if not np.isfinite(self.cost(self._best_fit[0])):
                notes.append("The formula is undefined on some rows for all the weights that were tried.")
        return tuple(notes)
