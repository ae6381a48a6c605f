"""Runs as strict JSON for scripts, and as text for people."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdsim.arrays import Array
from gdsim.cli.console import printable
from gdsim.engine.run import Run
from gdsim.problems.base import Problem
from gdsim.problems.models.base import DataProblem, Metrics
from gdsim.scene.problem import DataSpec
from gdsim.scene.schema import Scene
from gdsim.text import count, percent

_FIRST_STEPS = 5
_SHOWN_WEIGHTS = 6  # in the table of steps
_NAMED_WEIGHTS = 16


def _in_data_units(problem: Problem, w: ArrayLike) -> Array:
    weights = np.asarray(w, dtype=float)
    return problem.in_data_units(weights) if isinstance(problem, DataProblem) else weights


def warn_of_reading(scene: Scene) -> None:
    """What was left out of the table or is in doubt, for output that has no room for it."""
    for note in scene.problem.data.notes if isinstance(scene.problem, DataSpec) else ():
        print(printable(note), file=sys.stderr)


def as_json(scene: Scene, runs: Sequence[Run]) -> str:
    problem = runs[0].problem
    report: dict[str, Any] = {"weights": problem.weights, "data": None, "optimum": None}
    if isinstance(scene.problem, DataSpec) and isinstance(problem, DataProblem):
        data = scene.problem.data
        report["data"] = {
            "rows_used": data.rows,
            "rows_skipped": data.rows_skipped,
            "skip_reason": data.skip_reason,
            "test_rows": len(problem.examples.test),
            "features": data.feature_names,
            "targets": data.target_names,
            "classes": problem.examples.classes,
            "notes": problem.notes,
        }
    if optimum := problem.optimum:
        weights = _in_data_units(problem, optimum.weights)
        report["optimum"] = {"weights": _finite(weights), "cost": _finite(optimum.cost)}
    return json.dumps(report | {"runs": [_run_json(run) for run in runs]}, allow_nan=False)


def _run_json(run: Run) -> dict[str, Any]:
    problem, last = run.problem, run.path[-1]
    report = {
        "optimizer": run.spec.optimizer.name,
        "alpha": run.alpha,
        "steps": run.steps,
        "stopped_by": run.stopped_by,
        "verdict": run.verdict.kind,
        "summary": run.verdict.in_full,
        "path": _finite(run.path),
        "costs": _finite(run.costs),
        "fit": _finite(_in_data_units(problem, last)),
    }
    if isinstance(problem, DataProblem):
        report["epochs"] = _epochs(run)
        report["metrics"] = _metrics_json(problem.metrics(last))
        if problem.counts_mistakes:
            report["mistakes"] = problem.mistakes(run.path.T).astype(int).tolist()
        if (test_costs := problem.test_cost(run.path.T)) is not None:
            report["test_costs"] = _finite(test_costs)
            report["test_metrics"] = _metrics_json(problem.metrics(last, test=True))
    return report


def _metrics_json(metrics: Metrics) -> dict[str, Any]:
    return {name: None if value is None else _finite(value) for name, value in asdict(metrics).items()}


def _finite(values: ArrayLike) -> Any:
    """Plain numbers, with null for any that overflowed."""
    array = np.asarray(values, dtype=float)
    finite = np.isfinite(array)
    return (array if finite.all() else np.where(finite, array, np.array(None))).tolist()


def _epochs(run: Run) -> float:
    return float(run.epochs_at(np.array([run.steps]))[0])


def as_text(scene: Scene, runs: Sequence[Run]) -> str:
    problem = runs[0].problem
    lines = [problem.title]
    if isinstance(scene.problem, DataSpec) and isinstance(problem, DataProblem):
        lines += _data_lines(scene.problem, problem)
    if optimum := problem.optimum:
        lines.append(f"Optimum: {_named(problem, optimum.weights)}; cost {optimum.cost:.6g}")
    for run in runs:
        lines += ["", *_run_lines(run)]
    return "\n".join(lines)


def _data_lines(spec: DataSpec, problem: DataProblem) -> Iterator[str]:
    data, classes, held = spec.data, problem.examples.classes, len(problem.examples.test)
    among = f" ({', '.join(classes)})" if classes else ""
    yield f"Predicts {', '.join(data.target_names)}{among} from {', '.join(data.feature_names)}"
    skipped = f", {data.rows_skipped:,} skipped ({data.skip_reason})" if data.rows_skipped else ""
    yield f"{count(data.rows, 'row')} used" + (f", {held:,} of them for testing" if held else "") + skipped
    yield from data.notes
    loss = spec.loss_name + (f" with an L2 penalty of {spec.l2:g}" if spec.l2 else "")
    yield f"Loss {loss}; features {'standardised' if problem.standardised else 'not scaled'}"
    yield from problem.notes


def _run_lines(run: Run) -> Iterator[str]:
    problem, last = run.problem, run.path[-1]
    epochs = f", {_epochs(run):.4g} epochs in batches of {run.spec.batch_size}" if run.batches else ""
    yield f"{run.spec.optimizer.title}, α = {run.alpha:.6g}, {count(run.steps, 'step')}{epochs}"
    yield from _step_table(run)
    yield run.verdict.in_full
    if isinstance(problem, DataProblem):
        yield f"Fit, in the data's own units: {_named(problem, last)}"
        yield f"Training rows: {_metrics_text(problem.metrics(last))}"
        if (test_cost := problem.test_cost(last)) is not None:
            yield f"Test rows: cost {test_cost:.6g}, {_metrics_text(problem.metrics(last, test=True))}"


def _step_table(run: Run) -> Iterator[str]:
    """The first steps and the last."""
    problem = run.problem
    steps = (
        np.arange(run.steps + 1) if run.steps <= 2 * _FIRST_STEPS else np.r_[: _FIRST_STEPS + 1, run.steps]
    )
    columns = [("cost", run.costs_at(steps))]
    if len(problem.weights) <= _SHOWN_WEIGHTS:
        columns[:0] = zip(problem.weights, run.path[steps].T, strict=True)
    if isinstance(problem, DataProblem) and problem.counts_mistakes:
        columns.append(("mistakes", problem.mistakes(run.path[steps].T)))
    cells = [["step", *map(str, steps)]]
    cells += [[name, *(f"{value + 0.0:.7g}" for value in values)] for name, values in columns]
    widths = [max(map(len, column)) + 2 for column in cells]
    rows = ["".join(map(str.rjust, row, widths)) for row in zip(*cells, strict=True)]
    if len(steps) <= run.steps:
        rows.insert(-1, "...".rjust(widths[0]))
    yield from rows


def _named(problem: Problem, w: ArrayLike) -> str:
    if len(problem.weights) > _NAMED_WEIGHTS:
        return f"{len(problem.weights):,} weights, which --json lists"
    pairs = zip(problem.weights, _in_data_units(problem, w), strict=True)
    return ", ".join(f"{name} = {value + 0.0:.6g}" for name, value in pairs)


def _metrics_text(metrics: Metrics) -> str:
    right = "" if metrics.accuracy is None else f", {percent(metrics.accuracy)} classed right"
    sizes = f"MAE {metrics.absolute:.4g}, MSE {metrics.squared:.4g}"
    return f"mean signed error {metrics.signed:.4g}, {sizes}{right}"
