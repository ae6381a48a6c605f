"""What the fit view says about a model: its equation, its errors and one row."""

import numpy as np

from gdsim.arrays import Array
from gdsim.engine.run import Run
from gdsim.figures.fit.shown import Records, Shown
from gdsim.problems.models.neuron import Neuron
from gdsim.problems.models.typed import TypedModel
from gdsim.text import count, number, percent, point, short


def compact(value: float) -> str:
    """With fewer digits where a power of ten or leading zeros take their room."""
    size = abs(value)
    return number(value, 4 if 1 <= size < 1e6 else 3 if 0.01 <= size < 1 else 2 if 1e-4 <= size < 1e10 else 1)


def output_name(shown: Shown) -> str:
    """What a model with one output predicts."""
    classes, target = shown.examples.classes, shown.examples.target_names[0]
    if not classes:
        return target
    positive = classes[1] if any(letter.isalpha() for letter in classes[1]) else f"{target} = {classes[1]}"
    return f"P({short(positive)})" if shown.squashes else "ŷ"


def equation(shown: Shown, w: Array, letters: int) -> list[str]:
    """In the data's own units, in pieces between which a line may break. A network has none."""
    problem = shown.problem
    values = problem.in_data_units(w).tolist()
    if isinstance(problem, TypedModel):
        weights = [f"{name} = {number(value)}" for name, value in zip(problem.weights, values, strict=True)]
        formula = short(" ".join(problem.formula.text.split()), letters + 6)
        return [f"{formula} with", *(f"{weight}," for weight in weights[:-1]), weights[-1]]
    if not isinstance(problem, Neuron):
        return []
    factors = [""] * problem.bias + [f" · {short(name, letters)}" for name in shown.examples.feature_names]
    terms = [
        f"{'−' if value < 0 else '+'} {number(abs(value))}{factor}"
        for value, factor in zip(values, factors, strict=True)
    ]
    terms[0] = number(values[0]) + factors[0]
    if shown.squashes:
        terms[0] = f"σ({terms[0]}"
        terms[-1] += ")"
    return [
        f"{short(output_name(shown), letters + 6)} {'=' if shown.examples.classes else '≈'} {terms[0]}",
        *terms[1:],
    ]


def error_names(shown: Shown) -> tuple[str, str, str]:
    return ("accuracy", "mistakes", "MSE") if shown.classes else ("mean error", "MAE", "MSE")


def errors(shown: Shown, records: Records, w: Array) -> tuple[str, str, str]:
    found = records.problem.metrics_on(w, records.features, records.wanted)
    squared = compact(found.squared)
    if found.accuracy is None or not shown.classes:
        # At a least-squares optimum the errors cancel exactly: what is left is rounding.
        signed = found.signed if abs(found.signed) > 1e-12 * found.absolute else 0.0
        return compact(signed), compact(found.absolute), squared
    mistakes = round((1 - found.accuracy) * len(records))
    return percent(found.accuracy), f"{mistakes:,}", squared


def about_row(shown: Shown, row: Records, w: Array) -> str:
    predicted, wanted = row.predicted(w)[0], row.wanted[0]
    name = f"{'test row' if row.held_out[0] else 'row'} {row.rows[0] + 1:,}"
    if shown.classes:
        name += f", {short(shown.classes[row.classes[0]])}"
    if shown.several_outputs:
        losses = row.losses(w)[0]
        return f"{name}: errors {point(losses, 3)}, in all {number(float(np.sum(losses)), 3)}"
    if shown.classes:
        return f"{name}: predicted {number(predicted[0], 3)}"
    error = number(predicted[0] - wanted[0], 3)
    return f"{name}: {number(wanted[0], 6)}, predicted {number(predicted[0])}, error {error}"


def about_sample(shown: Shown) -> list[str]:
    """What stands for more rows than it was made from."""
    counts = {"Drawn": len(shown.drawn), "Errors": shown.scored}
    return [
        f"{what}: {rows:,} of {shown.total:,} rows" for what, rows in counts.items() if rows < shown.total
    ]


def about_batch(run: Run, step: int, batch: Records | None) -> str:
    batches, step = run.batches, min(step, run.steps)
    assert batches is not None
    size = min(batches.size, batches.rows - min(step, run.steps - 1) % batches.per_epoch * batches.size)
    if batch is None:
        rows = f"{count(size, 'row')}, not lit"
    elif size == 1:
        rows = f"row {batch.rows[0] + 1:,}"
    else:
        rows = f"{size:,} rows" + f", {len(batch)} lit" * (len(batch) < size)
    return f"Step {step:,}, epoch {run.epochs_at(np.array([step]))[0]:.2f}: {rows}"
