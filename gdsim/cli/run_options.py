"""The options that set a scene's runs."""

from typing import Any

from gdsim.cli.parser import Parser, assignment, number, optional, several, whole
from gdsim.errors import InputError
from gdsim.optimizers.base import Optimizer
from gdsim.optimizers.schedules import Schedule
from gdsim.problems.base import Problem
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import MAX_RUNS
from gdsim.settings import Spec
from gdsim.text import count, quoted

# Each maps an option to its field.
_PLAIN = {name: name for name in ("steps", "clip", "batch_size", "shuffle")}
_NOISE = {"noise": "size", "noise_on": "on", "noise_shape": "shape"}
_STOP = {f"stop_{name}": name for name in ("step", "gradient", "cost", "epochs")}


def add_run_options(parser: Parser) -> None:
    add = parser.add_argument_group("runs").add_argument
    add(
        "--optimizer",
        action="append",
        metavar="NAME",
        help="see: gdsim list optimizers; repeat it for a race",
    )
    add(
        "--alpha",
        type=optional(number),
        action="append",
        metavar="X",
        help="α (default: one that works here)",
    )
    add(
        "--start",
        type=optional(several(number)),
        action="append",
        metavar="A,B",
        help="a number for each weight",
    )
    add("--steps", type=optional(whole), metavar="N", help="how many updates to make")
    add("--set", type=assignment, action="append", metavar="NAME=VALUE", help="an optimizer's setting")
    add("--schedule", type=_schedule, metavar="NAME[:K=V,...]", help="for α; see: gdsim list schedules")
    add("--clip", type=optional(number), metavar="X", help="shorten any longer gradient to this length")
    add("--noise", type=number, metavar="X", help="on -X..X for each weight, or with deviation X")
    add("--noise-on", choices=("position", "gradient"), help="default: position, not scaled by α")
    add("--noise-shape", choices=("uniform", "normal"), help="default: uniform")
    add(
        "--batch-size",
        type=optional(whole),
        metavar="N",
        help="rows for each update; 1 is online (default: all)",
    )
    add("--shuffle", action="store_true", help="draw a new order of the rows for each epoch (default)")
    add("--no-shuffle", dest="shuffle", action="store_false", help="keep the file's order")

    add = parser.add_argument_group("stop after the first update at which").add_argument
    add("--stop-step", type=optional(number), metavar="X", help="the update's length is at most X")
    add("--stop-gradient", type=optional(number), metavar="X", help="the new gradient's norm is at most X")
    add("--stop-cost", type=optional(number), metavar="X", help="the new cost is at most X")
    add("--stop-epochs", type=optional(whole), metavar="N", help="N passes over the rows are done")


def _schedule(text: str) -> tuple[str, dict[str, float]]:
    name, _, settings = text.partition(":")
    return "constant" if name == "none" else name, dict(several(assignment)(settings) if settings else ())


def changed_runs(runs: tuple[RunSpec, ...], options: dict[str, Any], problem: Problem) -> tuple[RunSpec, ...]:
    if not problem.rows and any(options.get(name) is not None for name in ("batch_size", "stop_epochs")):
        raise InputError("--batch-size and --stop-epochs count rows, so they need --data.")
    if "optimizer" in options:
        runs = _race(runs, options["optimizer"])
    settings = dict(options.get("set", ()))
    _check_settings(runs, settings)
    return tuple(
        _changed(run, options | _own(options, index, len(runs)), settings) for index, run in enumerate(runs)
    )


def _race(runs: tuple[RunSpec, ...], names: list[str]) -> tuple[RunSpec, ...]:
    """The scene's own run of each optimizer where it has one; else its first, with a new optimizer and α."""
    if len(names) > MAX_RUNS:
        raise InputError(f"A scene can have at most {MAX_RUNS} runs, not {len(names)}.")
    spare = sorted(runs, key=lambda run: run.ghost)
    first, race = spare[0], []
    for name in names:
        own = next((index for index, run in enumerate(spare) if run.optimizer.name == name), None)
        new = first.replace(optimizer=Optimizer.named(name)(), branches=(), ghost=False)
        race.append(new if own is None else spare.pop(own))
    return tuple(race)


def _check_settings(runs: tuple[RunSpec, ...], settings: dict[str, float]) -> None:
    known = dict.fromkeys(name for run in runs for name in run.optimizer.settings())
    for name in settings:
        if name not in known:
            owners = " or ".join(dict.fromkeys(run.optimizer.name for run in runs))
            raise InputError(
                f"There is no setting {quoted(name)} in {owners}. Choose from {', '.join(known)}."
            )


def _own(options: dict[str, Any], index: int, runs: int) -> dict[str, Any]:
    """A run's α and start, which are given once for all runs or once for each."""
    own = {}
    for name in options.keys() & {"alpha", "start"}:
        given = options[name]
        if runs > 1 and len(given) not in (1, runs):
            raise InputError(
                f"--{name} is given {len(given)} times for {count(runs, 'run')}: give one, or one each."
            )
        own[name] = given[index if len(given) == runs else -1]
    return own


def _changed(run: RunSpec, options: dict[str, Any], settings: dict[str, float]) -> RunSpec:
    def given(fields: dict[str, str]) -> dict[str, Any]:
        return {field: options[name] for name, field in fields.items() if name in options}

    own_settings = {name: value for name, value in settings.items() if name in run.optimizer.settings()}
    if "schedule" in options:
        name, values = options["schedule"]
        run = run.replace(schedule={**values, "name": Schedule.named(name).name})
    return run.replace(
        optimizer=run.optimizer.replace(**own_settings | given({"alpha": "alpha"})),
        noise=_part(run.noise, "The noise's", given(_NOISE)),
        stop=_part(run.stop, "The stop rule's", given(_STOP)),
        **given(_PLAIN | {"start": "start"}),
    )


def _part(spec: Spec, owner: str, changes: dict[str, Any]) -> Spec:
    try:
        return spec.replace(**changes)
    except InputError as error:
        raise InputError(f"{owner} {error}") from None
