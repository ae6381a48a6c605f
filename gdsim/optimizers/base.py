"""The shape of an update rule."""

from typing import Any, ClassVar

from gdsim.arrays import Array
from gdsim.optimizers.terms import Line, State, Term, Update, part
from gdsim.problems.base import Objective
from gdsim.settings import Choice, setting


class Optimizer(Choice):
    """An update rule and its settings. A subclass needs only `name`, `title` and `update`."""

    registry: ClassVar[dict[str, Any]] = {}
    lines: ClassVar[tuple[Line, ...]] = (Line(r"w \leftarrow w + \Delta w", "w = {w} + {move} = {w_new}"),)
    default_alpha: ClassVar[float | None] = None  # None has the engine find one
    takes_batches: ClassVar[bool] = True
    keeps_its_stride: ClassVar[bool] = False  # its steps do not shrink with the slope, so in time it bounces

    alpha: float | None = setting(
        None,
        "Learning rate",
        "How far to move for each unit of slope. Left empty, one that works on this problem is found.",
        symbol="α",
        slider=(1e-5, 10),
        log=True,
        ge=0,
    )

    def start(self, w: Array) -> State:
        """The state before the first update."""
        return ()

    def update(
        self, w: Array, g: Array, state: State, alpha: float, t: int, probe: Objective
    ) -> tuple[Array, State]:
        """The move and the new state for update number `t`, counted from 1.

        `w` and the gradient `g` have shape `(D,)`, or `(D, K)` for K runs; then `alpha` and any setting
        may have shape `(K,)`. The rule may overwrite `g` and `state`, but not `w`. The move is the
        caller's to overwrite, so it must not also be in the state.
        """
        raise NotImplementedError

    def terms(self, update: Update) -> list[Term]:
        """The move's parts, and what `lines` name besides settings, w, g, alpha, t, move and w_new."""
        return [part("rule_part", "Move from the rule", update.move, "gradient")]

    def penalty(self) -> float:
        """The λ of a weight decay λw that the engine adds to the gradient before `update` sees it."""
        return 0.0

    def stable_below(self) -> float | None:
        """The bound on α × curvature below which the rule converges on a quadratic, if it has one."""
        return None

    def is_singular(self, w: Array, probe: Objective) -> bool:
        """Whether a move from `w` that is not finite is due to a singular Hessian."""
        return False


def decay_setting(default: float, help: str) -> Any:
    return setting(default, "Weight decay", help, symbol="λ", slider=(0, 1), ge=0)


def memory_setting(default: float, label: str, symbol: str, of: str) -> Any:
    help = f"How much of {of} is kept at each step."
    return setting(default, label, help, symbol=symbol, slider=(0, 0.999), ge=0, lt=1)


def epsilon_setting(default: float) -> Any:
    help = "Keeps the divisor above zero."
    return setting(default, "Epsilon", help, symbol="ε", slider=(1e-12, 1), log=True, ge=0)


class Penalised(Optimizer):
    """A rule whose weight decay joins the gradient, as in torch.optim."""

    weight_decay: float = decay_setting(0.0, "Adds λw to the gradient, which pulls the weights towards zero.")

    def penalty(self) -> float:
        return self.weight_decay
