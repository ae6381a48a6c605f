"""Finds an α that makes a good demonstration, by trying many at once."""

import math
from typing import NamedTuple

import numpy as np

from gdsim.arrays import Array, Mask
from gdsim.engine.sampling import is_cheap, lengths, view_widths
from gdsim.engine.stepper import Stepper
from gdsim.optimizers.descent import GradientDescent
from gdsim.problems.base import Objective, Problem
from gdsim.scene.run import RunSpec

_SAMPLE_ROWS = 512
_LOOKS = 20  # the cost is looked at this many times in a trial
_DECADES = 5
_BRIEF, _LONGEST = 140, 5000  # steps in a trial
_CONVERGED, _CLOSE, _LOW = 1e-8, 1e-4, 3e-3  # shares of the fall in cost
_NUDGE, _APART = 1e-14, 1e-2  # shares of α, and of the view
_RESTING = 1e-3  # of the way that a run came


class _Outcomes(NamedTuple):
    """One entry for each α."""

    ends: Array  # the worst late cost
    sound: Mask  # it stayed near, and got lower
    gentle: Mask  # its first step was modest
    resting: Mask
    bouncing: Mask  # it ends going to and fro, with no sign of dying down; or rounding decides its path


class _Sample(Objective):
    """A few rows that stand in for many, scaled so that a summed loss keeps its size."""

    def __init__(self, problem: Problem, rows: int, start: Array) -> None:
        generator = np.random.default_rng(0)
        self._few = problem.batch(generator.choice(problem.rows, _SAMPLE_ROWS, replace=False))
        many = problem if rows == problem.rows else problem.batch(generator.choice(problem.rows, rows))
        scale = many.cost(start) / self._few.cost(start)
        self._scale = scale if 0 < scale < np.inf else 1.0

    def cost(self, w: Array) -> Array:
        return self._scale * self._few.cost(w)

    def gradient(self, w: Array) -> Array:
        return self._scale * self._few.gradient(w)

    def hessian(self, w: Array) -> Array:
        return self._scale * self._few.hessian(w)


@np.errstate(all="ignore")
def usual_alpha(problem: Problem, spec: RunSpec) -> float:
    """For the problem's own start, which `spec` has. It is found once, so its trials can be longer."""
    demo = problem.demo
    if demo.alpha is not None and spec.optimizer == GradientDescent() and spec.batch_size is None:
        return demo.alpha
    affordable = _LONGEST if not problem.rows else _BRIEF
    alpha = _search(_Trials(problem, spec, min(demo.steps, affordable))) or demo.alpha or 0.1
    cut_short = demo.steps > affordable and is_cheap(problem) and not spec.batch_size
    if cut_short and spec.optimizer.keeps_its_stride:
        # Such a rule does best in a brief trial with an α at which it bounces for the rest of the run.
        trials = _Trials(problem, spec, min(demo.steps, _LONGEST))
        alphas = _round_values(alpha / 2, trials.digits)[-2 * len(trials.digits) :]
        outcomes = trials.outcomes(alphas)
        if outcomes.bouncing[-1] and outcomes.sound.any():
            lowest = np.where(outcomes.sound, outcomes.ends, np.inf).argmin()
            return float(alphas[_calmed(trials, outcomes, int(lowest))])
    return alpha


@np.errstate(all="ignore")
def alpha_from(problem: Problem, spec: RunSpec, usual: float) -> float:
    """For another start. The usual α is kept wherever it works, so a drag leaves it alone."""
    trials = _Trials(problem, spec, min(problem.demo.steps, _BRIEF))
    # A brief trial shows little of a long demonstration, so there the usual α need only be half as good.
    return _search(trials, usual, 1e-3 if problem.demo.steps <= _BRIEF else 0.5) or usual


def _search(trials: "_Trials", usual: float = np.nan, leeway: float = 0.0) -> float | None:
    """The smallest round α that does about as well as any, with the next larger one still sound.

    `usual` wins if it is sound and falls short of the best by no more than the share `leeway`.
    """
    top = trials.crossing_alpha()
    for _ in range(5):
        if not 1e-280 < top < 1e280:
            break
        alphas = _round_values(top, trials.digits)
        outcomes = trials.outcomes(np.append(alphas, [usual, 1.2 * usual]))
        ends, sound, gentle = outcomes.ends, outcomes.sound, outcomes.gentle
        usable = (sound & gentle)[:-3] & sound[1:-2]
        scores = np.where(usable, ends[:-3], np.inf)
        best, fall = scores.min(), trials.start_cost - scores.min()
        if not np.isnan(usual) and sound[-2:].all() and not ends[-2] > best + leeway * fall:
            return usual
        if usable.any():
            # A rule that never quite settles is not given a wild α for the sake of the last digits.
            slack = np.clip(10 * (best - trials.lowest_cost), _CONVERGED * fall, _CLOSE * fall)
            return float(alphas[_calmed(trials, outcomes, int(np.argmax(scores <= best + slack)))])
        top = alphas[1]
    return None


def _calmed(trials: "_Trials", outcomes: _Outcomes, chosen: int) -> int:
    """If the chosen α bounces, a smaller one that comes to rest, or else one that gets about as low."""
    if outcomes.bouncing[chosen]:
        ends, lowest = outcomes.ends[:chosen], trials.lowest_cost
        low = ~outcomes.bouncing[:chosen] & (ends <= lowest + _LOW * (trials.start_cost - lowest))
        for fit in (outcomes.resting[:chosen], low):
            if (fit := fit & outcomes.sound[:chosen]).any():
                best = ends[fit].min()
                return int(np.argmax(fit & (ends <= best + _CONVERGED * (trials.start_cost - best))))
    return chosen


def _round_values(top: float, digits: tuple[float, ...]) -> Array:
    last = math.floor(math.log10(top))
    values = np.array([float(f"{d}e{power}") for power in range(last - _DECADES, last + 2) for d in digits])
    return values[values <= 2 * top][-_DECADES * len(digits) :]


class _Trials:
    def __init__(self, problem: Problem, spec: RunSpec, steps: int) -> None:
        self._problem, self._spec = problem, spec
        self._stride = max(steps, 60) // _LOOKS | 1  # odd, to see both sides of a bounce
        self.digits = (1, 1.5, 2, 3, 5, 7) if is_cheap(problem) else (1, 2, 5)
        self._start = start = np.array(spec.start)
        centre = np.mean(problem.demo.view, axis=1)
        self._widths = np.maximum(view_widths(problem), 2 * abs(start - centre))[:, None]
        self._judge: Objective = problem
        self._moved_by: Objective | None = None
        rows = spec.batch_size or problem.rows
        if problem.rows > _SAMPLE_ROWS and (not is_cheap(problem) or problem.rows > rows > _SAMPLE_ROWS):
            self._judge = _Sample(problem, max(rows, _SAMPLE_ROWS), start)
            self._moved_by = self._judge if rows > _SAMPLE_ROWS else None
        self.start_cost = self.lowest_cost = float(self._judge.cost(start))

    def crossing_alpha(self) -> float:
        """The α at which one of the first moves would cross the view."""
        stepper = self._stepper(np.ones(1))
        g = stepper.probe.objective.gradient(stepper.w)
        if batches := stepper.batches:
            # A summed loss is gentler on a batch than on all rows, and one batch may have no error.
            slopes = [self._problem.batch(batches.rows_at(step)).gradient(stepper.w) for step in range(8)]
            g = np.mean(np.abs(slopes), axis=0) if np.any(slopes) else g
        move, _ = self._spec.optimizer.update(stepper.w, g, stepper.state, 1.0, 1, self._judge)
        return float(1 / np.max(abs(move) / self._widths))

    def outcomes(self, alphas: Array) -> _Outcomes:
        first, points, moves, chaotic = self._walk(alphas)
        gentle = (abs(first) <= 0.3 * self._widths).all(axis=0)
        near = (abs(points - self._start[:, None]) <= 3 * self._widths).all(axis=(0, 1))
        costs = np.array([self._judge.cost(w) for w in points[_LOOKS // 2 :]])
        self.lowest_cost = float(np.nanmin(costs[:, near], initial=self.lowest_cost))
        middle, end = costs.reshape(2, -1, len(alphas)).max(axis=1)
        rise = (1e-3 if self._spec.batch_size is None else 0.2) * (self.start_cost - end)
        sound = near & (end < self.start_cost) & (end <= middle + rise)
        resting, swinging = self._motion(points, moves)
        floor = np.fmin(costs.min(axis=0), self._judge.cost(np.mean(points[_LOOKS // 2 :], axis=0)))
        for_good = self._spec.optimizer.keeps_its_stride | (end - floor > 0.5 * (middle - floor))
        left = costs[-4:] - self.lowest_cost
        sinking = (left[1:] < 0.9 * left[:-1]).all(axis=0)  # as when it zigzags down a valley
        return _Outcomes(end, sound, gentle, resting, (swinging & for_good & ~sinking) | chaotic)

    def _walk(self, alphas: Array) -> tuple[Array, Array, Array, Mask]:
        """The first moves, the points and moves at each look, and which runs are chaotic."""
        count = len(alphas)
        # On data, twice the runs would be a visible wait.
        stepper = self._stepper(alphas if self._problem.rows else np.append(alphas, alphas * (1 + _NUDGE)))
        looks = []
        for steps in [1] + [self._stride] * _LOOKS:
            stepper.advance(steps)
            looks.append((stepper.w, stepper.w - stepper.previous))
        points, moves = np.array(looks).swapaxes(0, 1)
        chaotic = (abs(points[..., :count] - points[..., -count:]) > _APART * self._widths).any(axis=(0, 1))
        return moves[0, :, :count], points[1:, :, :count], moves[1:, :, :count], chaotic

    def _motion(self, points: Array, moves: Array) -> tuple[Mask, Mask]:
        """Which runs rest, and which swing to and fro. Both arrays are `(looks, D, K)`."""
        late = _LOOKS // 4
        way = lengths(points[-1] - self._start[:, None], axis=0)
        gaps = lengths(points[-late - 1 :] - points[-1], axis=1)
        earlier, steps = lengths(moves[-2 * late :], axis=1).reshape(2, late, -1)
        resting = np.maximum(gaps[-3:].max(axis=0), steps[-3:].max(axis=0)) <= _RESTING * way
        turning = self._stride * steps.sum(axis=0) > 2 * gaps[0]
        lasting = steps.max(axis=0) > 0.7 * earlier.max(axis=0)
        # Batches keep any run moving.
        return resting, turning & lasting & ~resting & (self._spec.batch_size is None)

    def _stepper(self, alphas: Array) -> Stepper:
        spec = self._spec if self._moved_by is None else self._spec.replace(batch_size=None)
        starts = np.repeat(self._start[:, None], len(alphas), axis=1)
        stepper = Stepper(self._problem, spec, 0, starts, 1.0, {"optimizer.alpha": alphas})
        stepper.probe.objective = self._moved_by or self._problem
        return stepper
