"""Scenes that nobody planned are computed, drawn and explained, or refused. A warning is a fault.

For a long run: `python -m tests.figures.test_any_scene 2000 1` (the scenes and the seed).
"""

import random
import sys
import traceback
import warnings
from contextlib import suppress
from typing import get_args

import pytest
from PySide6.QtGui import QGuiApplication

from gdsim.data.columns import choose
from gdsim.data.table import table_from_text
from gdsim.engine.studio import Studio
from gdsim.errors import InputError
from gdsim.figures.canvas import Canvas
from gdsim.figures.figure import Frame, Style
from gdsim.figures.layout import FIGURES, arrange
from gdsim.figures.theme import DARK, LIGHT
from gdsim.optimizers.base import Optimizer
from gdsim.optimizers.schedules import Constant, Schedule
from gdsim.problems.formula.tokens import FUNCTIONS
from gdsim.problems.models.losses import LossName
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.explore import BasinMap, Swarm, Sweep
from gdsim.scene.problem import DataSpec, FormulaSpec, SurfaceSpec
from gdsim.scene.run import Noise, RunSpec, Stop
from gdsim.scene.schema import Scene
from gdsim.scene.view import Layers, View

_NUMBERS = ["0", "1", "2", "2", "3", "0.5", "10", "1e-9", "1e9", "1e200"]
_CELLS = ["0", "1", "-1", "2", "0.5", "7", "1000", "1e-150", "1e150", ""]
_EXTREMES = [0, 5e-324, 1e-160, 1 - 2**-53, 1, 1e160, 1.7e308, 1.7e308]
_EXPLORATIONS = [None] * 6 + [BasinMap(size=12, steps=30), Swarm(walkers=9), Sweep(steps=10)]


def expression(dice, names, depth):
    if not depth:
        return dice.choice(names if dice.random() < 0.75 else _NUMBERS)
    left, right = (expression(dice, names, dice.randrange(depth)) for _ in "lr")
    name = dice.choice(FUNCTIONS)
    call = f"{name}({left}, {right})" if name in ("min", "max") else f"{name}({left})"
    return dice.choice([call, call, f"({left})^2", *(f"({left}){sign}({right})" for sign in "++-*/^")])


def any_data(dice):
    columns = [dice.sample(_CELLS, dice.randint(1, 4)) for _ in range(dice.randint(1, 3))]
    columns.append(dice.choice([["no", "yes"], ["a", "b", "c"], _CELLS[:6], _CELLS]))
    rows = [[*"uvw"[: len(columns) - 1], "y"]]
    rows += [[dice.choice(cells) for cells in columns] for _ in range(dice.choice([2, 3, 8, 30]))]
    return DataSpec(
        data=choose(table_from_text("\n".join(map(",".join, rows)))),
        model=dice.choice(get_args(DataSpec.model_fields["model"].annotation)),
        formula="a + " + expression(dice, "abu", 3),
        loss=dice.choice([None] * 8 + [*get_args(LossName)]),
        scale=dice.choice([None, "none"]),
        bias=dice.random() < 0.8,
        l2=dice.choice([0, 0, 0.1]),
        test_split=dice.choice([0, 0, 0.3]),
        hidden=(2,),
    )


def at_extremes(dice, spec):
    """With some of its numbers at the ends of what they may be."""
    for name, field in type(spec).model_fields.items():
        if (
            float in (field.annotation, *get_args(field.annotation))
            and name != "start"
            and dice.random() < 0.12
        ):
            with suppress(InputError):
                spec = spec.replace(**{name: dice.choice(_EXTREMES)})
    return spec


def any_run(dice, batches):
    rule = dice.choice(list(Optimizer.registry.values()))
    schedule = dice.choice([Constant] * 5 + list(Schedule.registry.values()))
    noise = Noise(
        size=dice.choice([0, 0, 0, 0.1, 1e6]),
        on=dice.choice(["position", "gradient"]),
        shape=dice.choice(["uniform", "normal"]),
    )
    run = RunSpec(
        optimizer=at_extremes(dice, rule(alpha=dice.choice([None, None, None, 0, 0.1, 30, 1e100]))),
        schedule=at_extremes(dice, schedule()),
        steps=dice.choice([0, 1, 30, 30, 200]),
        noise=at_extremes(dice, noise),
        stop=at_extremes(dice, Stop()),
        batch_size=dice.choice([None, None, 1, 2]) if batches else None,
    )
    return at_extremes(dice, run)


def any_scene(dice):
    fitted = dice.random() < 0.35
    text = expression(dice, dice.choice(["x", "xy", "xy", "xy", "xyz"]), dice.randint(2, 6))
    if dice.random() < 0.15:  # a minimum that is reached by way of infinity
        text = f"1/(x^2 + 1/({text})^2) + y^2"
    choices = {
        name: dice.choice(get_args(View.model_fields[name].annotation))
        for name in ("height", "cost_scale", "plot", "against", "detail")
    }
    runs = [any_run(dice, fitted) for _ in range(dice.choice([1, 1, 2]))]
    if dice.random() < 0.1:
        runs[0] = runs[0].replace(start=[dice.choice([-1, 1]) * dice.choice(_EXTREMES) for _ in "xy"])
    plain = SurfaceSpec(name=dice.choice(list(SURFACES))) if dice.random() < 0.4 else FormulaSpec(text=text)
    return Scene(
        problem=at_extremes(dice, any_data(dice)) if fitted else plain,
        runs=runs,
        view=View(layers={name: dice.random() < 0.5 for name in Layers.model_fields}, **choices),
        explore=dice.choice(_EXPLORATIONS),
    )


def draw(scene, dice):
    stage = Studio(31).stage(scene)
    assert all(run.verdict.sentence for run in stage.runs)
    frame = Frame(stage, scene.view, Style(dice.choice([LIGHT, DARK]), vector=dice.random() < 0.2))
    for name, place in arrange(frame, 900, 600).items():
        figure, canvas = FIGURES[name](frame, place.width(), place.height()), Canvas()
        for step in (dice.randint(0, stage.last_step), stage.last_step):
            canvas.render(figure, step, 1)
        for _ in range(3):
            figure.read_out(dice.uniform(0, place.width()), dice.uniform(0, place.height()))
    return stage


def is_drawn(dice):
    """False if it is refused."""
    try:
        return bool(draw(any_scene(dice), dice))
    except InputError:
        return False


def test_any_scene_is_drawn_or_refused(qapp):
    assert sum(is_drawn(random.Random(f"0 {index}")) for index in range(40)) > 20


@pytest.mark.parametrize("start", [None, (0, 0)])
@pytest.mark.parametrize("explore", [*_EXPLORATIONS[-4:], Sweep(measure="cost")])
def test_a_minimum_where_the_formula_divides_by_zero_is_drawn(qapp, explore, start):
    problem = FormulaSpec(text="1/(x^2 + 1/(x^2 + 1/(x^2 + 1/(x^2 + y^2))))")
    view = View(layers=dict.fromkeys(Layers.model_fields.keys() - {"fog"}, True))
    scene = Scene(problem=problem, runs=[RunSpec(start=start)], view=view, explore=explore)
    stage = draw(scene, random.Random(0))
    assert [0, 0] in stage.problem.minima.tolist()


if __name__ == "__main__":
    app, drawn, faults = QGuiApplication([]), 0, 0
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", "path is deprecated")  # raised by importing ziamath
    for index in range(int(sys.argv[1])):
        name = f"{sys.argv[2]} {index}"
        try:
            drawn += is_drawn(random.Random(name))
        except Exception:
            faults += 1
            print(f"Scene {name}: {traceback.format_exc(-4)}", flush=True)
    print(f"{drawn:,} drawn, {faults} faults")
    sys.exit(bool(faults))
