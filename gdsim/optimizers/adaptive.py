"""Rules that give each weight its own step size, from the squares of its past gradients."""

import numpy as np

from gdsim.arrays import Array
from gdsim.optimizers.base import Penalised, epsilon_setting, memory_setting
from gdsim.optimizers.terms import Line, State, Term, Update
from gdsim.optimizers.tools import factors
from gdsim.problems.base import Objective

_MEAN_SQUARE = Line(
    r"s \leftarrow \rho\, s + (1 - \rho)\, g^2", "s = {rho} × {s_old} + (1 − {rho}) × {g}² = {s}"
)
_RATE = Line(r"\eta = \frac{\alpha}{\sqrt{s} + \epsilon}", "η = {alpha} / (√{s} + {epsilon}) = {rate}")
_MOVE = Line(r"w \leftarrow w - \eta\, g", "w = {w} − {rate} × {g} = {w_new}")


class AdaGrad(Penalised):
    """Divides by the root of the sum of all squared gradients (Duchi, Hazan and Singer, 2011)."""

    name = "adagrad"
    title = "AdaGrad"
    lines = (Line(r"s \leftarrow s + g^2", "s = {s_old} + {g}² = {s}"), _RATE, _MOVE)

    epsilon: float = epsilon_setting(1e-10)

    def start(self, w: Array) -> State:
        return (np.zeros_like(w),)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        (s,) = state
        s += g * g
        g /= np.sqrt(s) + self.epsilon
        g *= -alpha
        return g, state

    def terms(self, update: Update) -> list[Term]:
        return _scaled(update, "Sum of squares", update.alpha / (np.sqrt(update.after[0]) + self.epsilon))


class RMSProp(Penalised):
    """Divides by the root of a running mean of squared gradients (Tieleman and Hinton, 2012)."""

    name = "rmsprop"
    title = "RMSProp"
    keeps_its_stride = True
    lines = (_MEAN_SQUARE, _RATE, _MOVE)

    rho: float = memory_setting(0.99, "Memory", "ρ", "the mean square")
    epsilon: float = epsilon_setting(1e-8)

    def start(self, w: Array) -> State:
        return (np.zeros_like(w),)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        (s,) = state
        s *= self.rho
        s += (1 - self.rho) * g * g
        g /= np.sqrt(s) + self.epsilon
        g *= -alpha
        return g, state

    def terms(self, update: Update) -> list[Term]:
        return _scaled(update, "Mean square", update.alpha / (np.sqrt(update.after[0]) + self.epsilon))


class AdaDelta(Penalised):
    """Scales by the size of past moves over that of past gradients (Zeiler, 2012). The paper has α = 1."""

    name = "adadelta"
    title = "AdaDelta"
    keeps_its_stride = True
    lines = (
        _MEAN_SQUARE,
        Line(
            r"r = \sqrt{\frac{u + \epsilon}{s + \epsilon}}",
            "r = √(({u_old} + {epsilon}) / ({s} + {epsilon})) = {ratio}",
        ),
        Line(
            r"u \leftarrow \rho\, u + (1 - \rho)\,(r g)^2",
            "u = {rho} × {u_old} + (1 − {rho}) × ({ratio} × {g})² = {u}",
        ),
        Line(r"w \leftarrow w - \alpha\, r\, g", "w = {w} − {alpha} × {ratio} × {g} = {w_new}"),
    )

    rho: float = memory_setting(0.9, "Memory", "ρ", "both mean squares")
    epsilon: float = epsilon_setting(1e-6)

    def start(self, w: Array) -> State:
        return np.zeros_like(w), np.zeros_like(w), *factors(self.rho, 1 - self.rho, self.epsilon)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        s, u, rho, share, epsilon = state
        fresh = share * g * g
        s *= rho
        s += fresh
        ratio = (u + epsilon) / (s + epsilon)
        u *= rho
        u += ratio * fresh
        g *= np.sqrt(ratio)
        g *= -alpha
        return g, state

    def terms(self, update: Update) -> list[Term]:
        ratio = np.sqrt((update.before[1] + self.epsilon) / (update.after[0] + self.epsilon))
        return [
            Term("u_old", "u", "Mean square move before", update.before[1]),
            Term("u", "u", "Mean square move", update.after[1]),
            Term("ratio", "r", "Moves over gradients", ratio, "rate"),
            *_scaled(update, "Mean square", update.alpha * ratio),
        ]


def _scaled(update: Update, squares: str, rate: Array) -> list[Term]:
    return [
        Term("s_old", "s", f"{squares} before", update.before[0]),
        Term("s", "s", squares, update.after[0]),
        Term("rate", "η", "Step size for each weight", rate, "rate"),
        *update.pushes(rate),
    ]
