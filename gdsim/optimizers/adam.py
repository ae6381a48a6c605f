"""Adam and its relatives, which keep a running mean of the gradient."""

from typing import Any, ClassVar

import numpy as np

from gdsim.arrays import Array
from gdsim.optimizers.base import Optimizer, Penalised, decay_setting, epsilon_setting, memory_setting
from gdsim.optimizers.terms import Line, State, Term, Update, part
from gdsim.optimizers.tools import factors, pick
from gdsim.problems.base import Objective
from gdsim.settings import setting

_MEAN = Line(
    r"m \leftarrow \beta_1 m + (1 - \beta_1)\, g", "m = {beta1} × {m_old} + (1 − {beta1}) × {g} = {m}"
)
_SQUARE = Line(
    r"s \leftarrow \beta_2\, s + (1 - \beta_2)\, g^2", "s = {beta2} × {s_old} + (1 − {beta2}) × {g}² = {s}"
)
_UNBIASED = Line(r"\hat{m} = m / (1 - \beta_1^t)", "m̂ = {m} / (1 − {beta1}^{t}) = {m_hat}")
_RATE = Line(
    r"\eta = \frac{\alpha}{\sqrt{s / (1 - \beta_2^t)} + \epsilon}",
    "η = {alpha} / (√({s} / (1 − {beta2}^{t})) + {epsilon}) = {rate}",
)
_MOVE = Line(r"w \leftarrow w - \eta\, \hat{m}", "w = {w} − {rate} × {m_hat} = {w_new}")
_SHRINKS = "Shrinks the weights by αλw at each step, apart from the gradient."


class Adam(Penalised):
    """The mean gradient over its root mean square, both with bias correction (Kingma and Ba, 2015)."""

    name = "adam"
    title = "Adam"
    lines: ClassVar[tuple[Line, ...]] = (_MEAN, _SQUARE, _UNBIASED, _RATE, _MOVE)

    beta1: float = memory_setting(0.9, "Momentum", "β₁", "the mean gradient")
    beta2: float = memory_setting(0.999, "Memory", "β₂", "the mean square")
    epsilon: float = epsilon_setting(1e-8)

    def start(self, w: Array) -> State:
        return np.zeros_like(w), np.zeros_like(w), *factors(self.beta1, self.beta2)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        m, s = accumulate(state, g)
        # All factors are folded into scalars, which saves passes over the arrays.
        root = ((1 - self.beta2**t) / (1 - self.beta2)) ** 0.5
        divisor = np.sqrt(s, g)
        divisor += self.epsilon * root
        move = np.divide(m, divisor, g)
        move *= -alpha * root * ((1 - self.beta1) / (1 - self.beta1**t))
        return move, state

    def terms(self, update: Update) -> list[Term]:
        bias = 1 - self.beta1**update.t
        return self._moments(update, self._rate(update), self.beta1 / bias, (1 - self.beta1) / bias)

    def _means(self, state: State) -> tuple[Array, Array]:
        """m and s, from the sums that are kept in their place."""
        return (1 - self.beta1) * state[0], (1 - self.beta2) * state[1]

    def _rate(self, update: Update) -> Array:
        _, s = self._means(update.after)
        return update.alpha / (np.sqrt(s / (1 - self.beta2**update.t)) + self.epsilon)

    def _moments(self, update: Update, rate: Array, kept: float, fresh: float) -> list[Term]:
        """The terms of a move −rate·m̂, where m̂ = kept × the old mean + fresh × the gradient."""
        (m_old, s_old), (m, s) = self._means(update.before), self._means(update.after)
        return [
            *_mean_terms(m_old, m),
            Term("s_old", "s", "Mean square before", s_old),
            Term("s", "s", "Mean square", s),
            Term("m_hat", "m̂", "Corrected mean", kept * m_old + fresh * update.g, "velocity"),
            Term("rate", "η", "Step size for each weight", rate, "rate"),
            part("velocity_part", "Move from momentum", -rate * kept * m_old, "velocity"),
            *update.pushes(rate * fresh),
        ]


class AdamW(Adam):
    """Adam with weight decay kept out of the running means (Loshchilov and Hutter, 2019)."""

    name = "adamw"
    title = "AdamW"
    lines = (
        *Adam.lines[:-1],
        Line(
            r"w \leftarrow w - \eta\, \hat{m} - \alpha\lambda\, w",
            "w = {w} − {rate} × {m_hat} − {alpha} × {weight_decay} × {w} = {w_new}",
        ),
    )

    weight_decay: float = decay_setting(0.01, _SHRINKS)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        move, state = Adam.update(self, w, g, state, alpha, t, probe)
        move -= alpha * self.weight_decay * w
        return move, state

    def terms(self, update: Update) -> list[Term]:
        return [*super().terms(update), _shrinking(update, self.weight_decay)]

    def penalty(self) -> float:
        return 0.0


class NAdam(Adam):
    """Adam with Nesterov's look-ahead and a momentum that warms up (Dozat, 2016)."""

    name = "nadam"
    title = "NAdam"
    lines = (
        _MEAN,
        _SQUARE,
        Line(
            r"\mu_t = \beta_1 (1 - 0.96^{t \psi} / 2)",
            "μ = {beta1} × (1 − 0.96^({t} × {momentum_decay}) / 2) = {mu}",
        ),
        Line(
            r"\hat{m} = \frac{\mu_{t+1}\, m}{1 - \mu_1 \cdots \mu_{t+1}}"
            r" + \frac{(1 - \mu_t)\, g}{1 - \mu_1 \cdots \mu_t}",
            "m̂ = {mu_next} × {m} / (1 − {product} × {mu_next})"
            " + (1 − {mu}) × {g} / (1 − {product}) = {m_hat}",
        ),
        _RATE,
        _MOVE,
    )

    momentum_decay: float = setting(
        0.004,
        "Momentum warm-up",
        "How fast the momentum rises from β₁/2 to β₁.",
        symbol="ψ",
        slider=(0, 1),
        ge=0,
    )

    def start(self, w: Array) -> State:
        return *Adam.start(self, w), 1.0

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        sums, product = state[:-1], state[-1]
        mu, mu_next = warming(self.beta1, self.momentum_decay, t)
        product = product * mu
        root = ((1 - self.beta2**t) / (1 - self.beta2)) ** 0.5
        move = -alpha * root * (1 - mu) / (1 - product) * g
        m, s = accumulate(sums, g)
        move -= np.multiply(m, alpha * root * (1 - self.beta1) * mu_next / (1 - product * mu_next), g)
        divisor = np.sqrt(s, g)
        divisor += self.epsilon * root
        move /= divisor
        return move, (*sums, product)

    def terms(self, update: Update) -> list[Term]:
        mu, mu_next = warming(self.beta1, self.momentum_decay, update.t)
        product = update.after[-1]
        ahead = mu_next / (1 - product * mu_next)
        fresh = ahead * (1 - self.beta1) + (1 - mu) / (1 - product)
        return [
            Term("mu", "μ", "Momentum now", mu),
            Term("mu_next", "μ′", "Momentum next", mu_next),
            Term("product", "Πμ", "Product of the momenta", product),
            *self._moments(update, self._rate(update), ahead * self.beta1, fresh),
        ]


class RAdam(Adam):
    """Momentum alone until the mean square can be trusted, then Adam scaled by r (Liu and others, 2020)."""

    name = "radam"
    title = "RAdam"
    lines = (
        _MEAN,
        _SQUARE,
        _UNBIASED,
        Line(
            r"\eta = \frac{\alpha\, r_t \sqrt{1 - \beta_2^t}}{\sqrt{s} + \epsilon}"
            r"\text{, or } \alpha \text{ while } r_t = 0",
            "r = {r}, so η = {rate}",
        ),
        _MOVE,
    )

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        m, s = accumulate(state, g)
        r, root = rectifier(self.beta2, t), ((1 - self.beta2**t) / (1 - self.beta2)) ** 0.5
        divisor = np.sqrt(s, g)
        divisor += self.epsilon / (1 - self.beta2) ** 0.5
        move = np.divide(m, pick(r > 0, divisor, 1.0), g)
        move *= -alpha * ((1 - self.beta1) / (1 - self.beta1**t)) * pick(r > 0, r * root, 1.0)
        return move, state

    def terms(self, update: Update) -> list[Term]:
        r, bias = rectifier(self.beta2, update.t), 1 - self.beta1**update.t
        _, s = self._means(update.after)
        scale = r * (1 - self.beta2**update.t) ** 0.5 / (np.sqrt(s) + self.epsilon)
        rate = update.alpha * np.where(r > 0, scale, 1.0)
        return [
            Term("r", "r", "Rectifier", r),
            *self._moments(update, rate, self.beta1 / bias, (1 - self.beta1) / bias),
        ]


class Lion(Optimizer):
    """Moves each weight by α, with the sign of a blend of gradient and momentum (Chen and others, 2023)."""

    name = "lion"
    title = "Lion"
    keeps_its_stride = True
    lines = (
        Line(r"c = \beta_1 m + (1 - \beta_1)\, g", "c = {beta1} × {m_old} + (1 − {beta1}) × {g} = {c}"),
        Line(
            r"w \leftarrow w - \alpha\,(\mathrm{sign}\, c + \lambda\, w)",
            "w = {w} − {alpha} × (sign({c}) + {weight_decay} × {w}) = {w_new}",
        ),
        Line(
            r"m \leftarrow \beta_2\, m + (1 - \beta_2)\, g",
            "m = {beta2} × {m_old} + (1 − {beta2}) × {g} = {m}",
        ),
    )

    weight_decay: float = decay_setting(0.0, _SHRINKS)
    beta1: float = memory_setting(0.9, "Momentum", "β₁", "the mean gradient in the blend")
    beta2: float = memory_setting(0.99, "Memory", "β₂", "the mean gradient")

    def start(self, w: Array) -> State:
        return (np.zeros_like(w),)

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        (m,) = state
        move = np.sign(self.beta1 * m + (1 - self.beta1) * g)
        move += self.weight_decay * w
        move *= -alpha
        m *= self.beta2
        m += (1 - self.beta2) * g
        return move, state

    def terms(self, update: Update) -> list[Term]:
        blend = self.beta1 * update.before[0] + (1 - self.beta1) * update.g
        return [
            *_mean_terms(update.before[0], update.after[0]),
            Term("c", "c", "Blend", blend, "velocity"),
            part("sign_part", "Move from the sign", -update.alpha * np.sign(blend), "velocity"),
            *([_shrinking(update, self.weight_decay)] if self.weight_decay else []),
        ]


def accumulate(state: State, g: Array) -> tuple[Array, Array]:
    """Update the sums m / (1 − β₁) and s / (1 − β₂), which take fewer passes than means. It overwrites g."""
    m, s, beta1, beta2 = state
    m *= beta1
    m += g
    g *= g
    s *= beta2
    s += g
    return m, s


def warming(beta1: float, decay: float, t: int) -> tuple[float, float]:
    """NAdam's momentum at updates t and t + 1."""
    return beta1 * (1 - 0.96 ** (t * decay) / 2), beta1 * (1 - 0.96 ** ((t + 1) * decay) / 2)


def rectifier(beta2: float, t: int) -> Any:
    """RAdam's r, or 0 while the mean square spans no more than 5 gradients (the paper has 4)."""
    longest = 2 / (1 - beta2) - 1
    span = longest - 2 * t * (left := beta2**t) / (1 - left)
    ready = span > 5
    if ready is not True:
        span, longest = pick(ready, span, 5), pick(ready, longest, 5)
    return ready * ((span - 4) * (span - 2) * longest / ((longest - 4) * (longest - 2) * span)) ** 0.5


def _mean_terms(before: Array, after: Array) -> list[Term]:
    return [
        Term("m_old", "m", "Mean gradient before", before, "velocity"),
        Term("m", "m", "Mean gradient", after, "velocity"),
    ]


def _shrinking(update: Update, decay: float) -> Term:
    return part("decay_part", "Move from weight decay", -update.alpha * decay * update.w, "decay")
