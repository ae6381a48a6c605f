"""The one stepping loop, for one run or for many at once."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.streams import Batches, draw, noise_generator
from gdsim.engine.unrolled import Loop, unrolled
from gdsim.errors import InputError
from gdsim.optimizers.terms import State
from gdsim.problems.base import Objective, Problem
from gdsim.scene.run import RunSpec
from gdsim.settings import Spec

S = TypeVar("S", bound=Spec)
Noises = Callable[[Any], Array] | None

_WORTH_UNROLLING = 128  # steps: fewer take less time than writing the loop does
_MOST_UNROLLED = 6  # weights


class Probe(Objective):
    """The cost on the current batch, as a rule sees it. It counts the rule's calls."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.calls = 0

    def cost(self, w: Array) -> Array:
        self.calls += 1
        return self.objective.cost(w)

    def gradient(self, w: Array) -> Array:
        self.calls += 1
        return self.objective.gradient(w)

    def hessian(self, w: Array) -> Array:
        self.calls += 1
        return self.objective.hessian(w)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that it takes to go on from a step."""

    step: int
    w: Array
    state: State
    noise: Mapping[str, Any] | None


class Stepper:
    """Moves weights of shape `(D,)`, or `(D, K)` for K runs. It never stops by itself.

    `varied` gives settings a value for each of the K runs, by their path in the spec:
    "optimizer.alpha", "optimizer.beta", "schedule.gamma", "noise.size", "clip".
    All runs see the same batches. They see the same noise too, unless `swarm` numbers a
    stream from which each gets its own. Steppers share nothing, so each may have its own thread.
    """

    def __init__(
        self,
        problem: Problem,
        spec: RunSpec,
        seed: int,
        start: Array,
        alpha: float,
        varied: Mapping[str, Array] | None = None,
        swarm: int | None = None,
    ) -> None:
        self.problem = problem
        self.batches = Batches.of(problem, spec, seed)
        if self.batches and not spec.optimizer.takes_batches:
            raise InputError(
                f"{spec.optimizer.title} needs all rows at every step. "
                "Leave the batch size empty, or choose another optimizer."
            )
        self.probe = Probe(problem)
        self.step = 0
        self.w = self.previous = np.array(start, dtype=float, order="C")
        self.spec = spec
        self._alpha: Any = alpha
        self._vary(varied or {})
        self.state = self.spec.optimizer.start(self.w)
        self._noise = noise_generator(seed, swarm) if np.any(self.spec.noise.size) else None
        self._penalised = bool(np.any(self.spec.optimizer.penalty()))
        self._noise_on = self._noise and self.spec.noise.on
        self._altered = self._penalised or self.spec.clip is not None or self._noise_on == "gradient"
        self._walkers = None if swarm is None else np.arange(self.w.shape[1])
        self._drawn = self.w.shape

    @np.errstate(all="ignore")
    def advance(self, count: int, path: Array | None = None, calls: Indices | None = None) -> None:
        """Make `count` updates. `path` takes the weights after each, and `calls` the probe's count."""
        alphas, noise = self.alphas(count), self.noises(count)
        if count >= _WORTH_UNROLLING and self._loop:
            # Python's floats raise at a pole, where arrays go on.
            with suppress(ArithmeticError, ValueError):
                self._advance_floats(self._loop, alphas, noise, path, calls)
                return
        self._advance_arrays(alphas, noise, path, calls)

    def _advance_arrays(self, alphas: Any, noise: Noises, path: Array | None, calls: Indices | None) -> None:
        w, previous, state, t, probe = self.w, self.previous, self.state, self.step, self.probe
        for i, alpha in enumerate(alphas):
            if self.batches:
                probe.objective = self.problem.batch(self.batches.rows_at(t))
            t += 1
            previous = w
            w, state = self._step(w, probe.objective.gradient(w), state, alpha, t, noise and noise(i))
            if path is not None:
                path[i] = w
            if calls is not None:
                calls[i] = probe.calls
        self.w, self.previous, self.state, self.step = w, previous, state, t

    def _advance_floats(
        self, loop: Loop, alphas: Any, noise: Noises, path: Array | None, calls: Indices | None
    ) -> None:
        w, state = self.w.tolist(), [np.asarray(item).tolist() for item in self.state]
        places, state = loop(w, state, self.step, alphas, noise(slice(None)).tolist() if noise else repeat(w))
        made = np.array(places).reshape(len(alphas), -1)
        self.previous, self.w, self.step = made[-2].copy(), made[-1].copy(), self.step + len(made)
        self.state = tuple(
            np.array(new) if isinstance(old, np.ndarray) else new
            for old, new in zip(self.state, state, strict=True)
        )
        if path is not None:
            path[: len(made)] = made
        if calls is not None:
            calls[: len(made)] = self.probe.calls

    @cached_property
    def _loop(self) -> Loop | None:
        few = self.w.ndim == 1 and len(self.w) <= _MOST_UNROLLED and self.spec.optimizer.takes_batches
        gradient = self.problem.gradient_of_floats if few else None
        calls = self.probe.calls
        loop = gradient and unrolled(self._step, gradient, len(self.w), self.state)
        self.probe.calls = calls
        return loop

    def _step(self, w: Array, g: Array, state: State, alpha: Any, t: int, noise: Any) -> tuple[Array, State]:
        if self._altered:
            self.alter(g, w, noise if self._noise_on == "gradient" else None)
        move, state = self._update(w, g, state, alpha, t, self.probe)
        move += w
        if self._noise_on == "position":
            move += noise
        return move, state

    def alter(self, g: Array, w: Array, noise: Array | None, seen: dict[str, Array] | None = None) -> None:
        """Turn the gradient into what the rule is given. `seen` takes a copy after each change."""
        if noise is not None:
            g += noise
            if seen is not None:
                seen["noise"] = g.copy()
        if self.spec.clip is not None:
            g *= np.minimum(1, self.spec.clip / np.hypot.reduce(g, initial=0))
            if seen is not None:
                seen["clip"] = g.copy()
        if self._penalised:
            g += self.spec.optimizer.penalty() * w
            if seen is not None:
                seen["decay"] = g.copy()

    def alphas(self, count: int) -> Any:
        """The α of each of the next updates: a number, or one for each run."""
        if self.spec.schedule.name == "constant" and not self.spec.branches:
            return [self._alpha] * count
        steps = np.arange(self.step, self.step + count)
        alphas = alphas_at(self.spec, self._alpha, steps[:, None])
        return alphas[:, 0].tolist() if alphas.shape[1] == 1 else alphas

    def noises(self, count: int) -> Noises:
        """A function from 0, 1, ... `count` − 1, asked in that order, to the noise of the next updates.

        That of one run also takes a slice.
        """
        if (generator := self._noise) is None:
            return None
        size, shape = self.spec.noise.size, self.spec.noise.shape
        if (walkers := self._walkers) is not None:
            # Dropped walkers still draw, so that dropping them changes nothing for the others.
            return lambda _: size * draw(generator, shape, self._drawn).take(walkers, axis=1)
        draws = draw(generator, shape, (count, len(self.w)) + (1,) * (self.w.ndim - 1))
        return (lambda i: size * draws[i]) if np.ndim(size) else (size * draws).__getitem__

    def keep(self, runs: Mask | Indices) -> None:
        """Drop all of the K runs but these. `previous` is forgotten."""
        kept = np.flatnonzero(runs) if runs.dtype == bool else runs
        self.w = self.previous = self.w.take(kept, axis=-1, mode="clip")
        self.state = tuple(item.take(kept, axis=-1) if np.ndim(item) else item for item in self.state)
        self._vary({path: values[kept] for path, values in self._varied.items()})
        if self._walkers is not None:
            self._walkers = self._walkers[kept]

    def checkpoint(self) -> Checkpoint:
        noise = None if self._noise is None else self._noise.bit_generator.state
        return Checkpoint(self.step, self.w, copied(self.state), noise)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.step, self.state = checkpoint.step, copied(checkpoint.state)
        self.w = self.previous = checkpoint.w
        if self._noise is not None and checkpoint.noise is not None:
            self._noise.bit_generator.state = checkpoint.noise

    def _vary(self, varied: Mapping[str, Array]) -> None:
        self._varied = varied
        self._alpha = varied.get("optimizer.alpha", self._alpha)
        for path, values in varied.items():
            self.spec = _with_values(self.spec, path, values)
        self._update = self.spec.optimizer.update


def alphas_at(spec: RunSpec, alpha: float | Array, steps: Indices) -> Array:
    """The α of the updates that leave `steps`. A branch replaces α, and the schedule goes on."""
    for branch in sorted(spec.branches, key=lambda branch: branch.at):
        alpha = np.where(steps >= branch.at, branch.alpha, alpha)
    return alpha * spec.schedule.factor(steps)


def copied(state: State) -> State:
    return tuple(item.copy() if isinstance(item, np.ndarray) else item for item in state)


def _with_values(spec: S, path: str, values: Array) -> S:
    name, _, rest = path.partition(".")
    if name not in type(spec).model_fields:
        raise InputError(f"There is no setting “{name}”.")
    # model_copy does not validate, which lets an array stand in for a number.
    return spec.model_copy(update={name: _with_values(getattr(spec, name), rest, values) if rest else values})
