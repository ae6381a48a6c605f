"""How a run ended, in a plain sentence with its cause and a remedy."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gdsim.engine import outlook, remedies
from gdsim.engine.arrival import resting_place, steps_to
from gdsim.engine.case import Case
from gdsim.engine.curvature import stability_limit
from gdsim.engine.remedies import Remedy
from gdsim.engine.run import Run
from gdsim.engine.sampling import length
from gdsim.optimizers.second_order import Newton
from gdsim.text import count, number

__all__ = ["Kind", "Remedy", "Verdict", "judge"]

Kind = Literal[
    "minimum", "saddle", "maximum", "flat", "descending", "oscillating", "noisy", "diverged", "undefined"
]


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    sentence: str
    remedy: Remedy | None = None
    aside: str = ""  # what the walker cannot know, so fog hides it

    @property
    def in_full(self) -> str:
        return f"{self.sentence} {self.aside}".strip()


_BOTTOMLESS = Verdict("diverged", "Diverged: the cost falls without end that way, so it has no lowest point.")


@np.errstate(all="ignore")
def judge(run: Run) -> Verdict:
    """Of an unfinished run, it judges what there is so far."""
    case = Case(run)
    verdict = _broken(case) or _at_rest(case) or _running_away(case) or _restless(case) or _on_its_way(case)
    return replace(verdict, sentence=verdict.sentence + _stop_rule(run))


def _stop_rule(run: Run) -> str:
    stop, rule = run.spec.stop, run.stopped_by
    if rule == "epochs":
        return f" It stopped at the limit of {count(stop.epochs or 0, 'epoch')}."
    if rule in ("step", "gradient", "cost"):
        return f" It stopped as the {rule} was at most {number(getattr(stop, rule))}."
    return ""


def _broken(case: Case) -> Verdict | None:
    """The run could not go on."""
    run, problem, w, beyond = case.run, case.problem, case.w, case.run.beyond
    if beyond is None:
        return None
    if run.stopped_by == "singular":
        if case.cost > case.start_cost and length(w - run.path[0]) > 100 * length(run.path[1] - run.path[0]):
            return _diverged(case)
        sentence = f"Stopped {case.after}: the Hessian at {case.place(w)} is singular, so there is no step."
        return _at_rest(case) or Verdict("undefined", sentence, remedies.safeguarded(run))
    if (
        getattr(run.spec.optimizer, "epsilon", None) == 0
        and (problem.gradient(w) == 0)[np.isnan(beyond)].any()
    ):
        return Verdict(
            "undefined", f"Stopped {case.after}: with ε = 0 and no slope, the rule divides 0 by 0."
        )
    if outlook.overflowed(problem, w, beyond):
        rule = run.spec.optimizer
        never_climbs = not (rule.takes_batches or isinstance(rule, Newton) or case.noisy)
        falling = never_climbs or outlook.is_bottomless(problem, w, w - run.path[0])
        return _BOTTOMLESS if falling and case.cost <= case.start_cost else _diverged(case)
    if not np.isfinite(problem.gradient(w)).all():
        return Verdict("undefined", f"Stopped {case.after}: the slope is not defined at {case.place(w)}.")
    if run.spec.noise.size and run.spec.noise.on == "position":
        remedy = remedies.quieter(run)
    else:
        remedy = remedies.calmer(run) if outlook.passes_a_valley(problem, w, beyond) else None
    sentence = f"Left the domain at step {run.steps + 1:,}: the cost is not defined at {case.place(beyond)}."
    return Verdict("undefined", sentence, remedy)


def _at_rest(case: Case) -> Verdict | None:
    run = case.run
    found = resting_place(run, case.surface, case.radius)
    if found is None:
        return None
    if found.shape == "minimum" and case.noisy and (jitter := _restless(case)):
        return jitter
    grain = case.radius * (1e-6 if found.regular else 1)
    steps = run.steps if _stop_rule(run) else steps_to(run, found)
    where = f"at {case.place(found.w, grain)} after {count(steps, 'step')}"
    remedy = remedies.nudged(run, found.downhill)
    if found.shape == "minimum":
        of = " of the cost with weight decay" if case.surface.decay else ""
        return Verdict("minimum", f"Reached a minimum{of} {where}.", aside=case.lower_minimum(found.w))
    if found.shape == "saddle":
        return Verdict("saddle", f"Ended on a saddle {where}: the cost falls to one side.", remedy)
    if found.shape == "maximum":
        ways = "every way is down" if found.regular else "no way is up"
        return Verdict("maximum", f"Ended on a maximum {where}: no slope, but {ways}.", remedy)
    if case.problem.rows and case.cost == 0:
        return Verdict("flat", f"Came to rest {where}: no row has an error left, so there is no slope.")
    cause = "but the cost falls further on" if remedy else "and the curvature does not tell of a minimum"
    return Verdict("flat", f"Came to rest on flat ground {where}: no slope, {cause}.", remedy)


def _running_away(case: Case) -> Verdict | None:
    run = case.run
    if run.steps == 0:
        return None
    trend = case.trend
    if trend.explodes(case.noisy) or (case.must_diverge() and trend.peaks[-1] > trend.peaks[-2]):
        return _diverged(case)
    low, high = np.transpose(case.problem.demo.view)
    gone = ((case.w < low) | (case.w > high)).any() or length(case.w) > 100 * length(run.path[0]) > 0
    heading = case.w - run.path[run.steps // 2]
    return (
        _BOTTOMLESS
        if gone and trend.plunges and outlook.is_bottomless(case.problem, case.w, heading)
        else None
    )


def _restless(case: Case) -> Verdict | None:
    """The run keeps moving and gets no lower."""
    run = case.run
    if run.steps == 0 or case.trend.overflows or case.alpha_is_spent():
        return None
    if not case.trend.moves_more_than(1e-6 * case.radius):
        return None
    if case.noisy:
        if case.trend.falls_through_noise():
            return None
        cause = "the noise keeps" if run.spec.noise.size else "the differences between batches keep"
        level = number(case.trend.blocks[2:].mean(), 3)
        return Verdict(
            "noisy", f"Jittering {case.after}: {cause} the cost near {level}.", remedies.quieter(run)
        )
    if not case.trend.keeps_bouncing():
        return None
    cause = case.over_limit() or "the steps overshoot, and do not shrink"
    return Verdict("oscillating", f"Oscillating {case.after}: {cause}.", remedies.steadier(run))


def _on_its_way(case: Case) -> Verdict:
    run, cost = case.run, number(case.cost)
    if run.steps == 0:
        return Verdict("descending", f"No step has been made. The cost is {cost}.", remedies.further(run))
    trend = case.trend
    if outlook.is_on_plateau(run, case.surface, trend.drift):
        sentence = f"Stalled on a plateau at {case.place(case.w)} {case.after}: there is almost no slope."
        return Verdict("flat", sentence, remedies.across_plateau(run))
    if case.must_diverge():
        return Verdict("descending", f"Still descending, but {case.over_limit()}.", remedies.calmer(run))
    if case.alpha_is_spent():
        cause = "the schedule has taken α to almost zero" if case.alpha else "α is zero"
        remedy = None if case.noisy and case.alpha else remedies.further(run)
        return Verdict("descending", f"Halted {case.after}, at a cost of {cost}: {cause}.", remedy)
    if not run.spec.optimizer.takes_batches and length(trend.drift) <= 1e-9 * case.radius:
        sentence = f"Stuck at {case.place(case.w)} {case.after}: no step along its direction lowers the cost."
        return Verdict("descending", sentence, remedies.plain_descent(run))
    going = "descending" if case.noisy or case.cost <= trend.costs[0] else "moving"
    sentence = f"Still {going} {case.after}, at a cost of {cost}."
    if outlook.is_bottomless(case.problem, case.w, trend.drift):
        return Verdict("descending", f"{sentence} It falls without end that way.")
    if outlook.fades_away(case.problem, case.w):
        return Verdict("descending", f"{sentence} Larger weights always lower it, so there is no minimum.")
    limit = stability_limit(run) if trend.turns_back else None
    if limit and case.alpha > 0.9 * limit.value:
        return Verdict("descending", f"{sentence} Each step overshoots.", remedies.calmer(run))
    return Verdict("descending", sentence, remedies.further(run))


def _diverged(case: Case) -> Verdict:
    cause = case.over_limit() or f"with α = {number(case.alpha)} the steps overshoot ever further"
    return Verdict("diverged", f"Diverged: {cause}.", remedies.calmer(case.run))
