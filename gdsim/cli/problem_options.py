"""The options that choose a surface, a formula or data, and a model of that data."""

from typing import Any, get_args

from gdsim.cli.console import greek_spelled
from gdsim.cli.parser import Parser, assignment, flag, number, several, whole
from gdsim.data.contents import ReadOptions
from gdsim.errors import InputError
from gdsim.problems.formula import with_constant
from gdsim.problems.models.losses import LossName
from gdsim.problems.models.network import ACTIVATIONS
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.first_fit import unprompted_fit
from gdsim.scene.problem import DataSpec, FormulaSpec, ProblemSpec, SurfaceSpec
from gdsim.text import quoted

_MODELS = ("linear", "logistic", "network")
_READING = ("skip_rows", "sheet", "separator", "header", "decimal")
_COLUMNS = ("target", "features", "classes")
_MODELLING = ("loss", "huber_delta", "scale", "bias", "l2", "test_split", "hidden", "activation")


def add_problem_options(parser: Parser) -> None:
    problem = parser.add_argument_group("problem")
    add = problem.add_mutually_exclusive_group().add_argument
    add("--surface", metavar="NAME", help="see: gdsim list surfaces (default: bowl)")
    add("--formula", metavar="TEXT", help="such as 'x^2 + k*y^2; k = 10'")
    add("--data", metavar="FILE", help="a table, or a sample: see gdsim list datasets")
    problem.add_argument(
        "--constant", type=assignment, action="append", metavar="NAME=VALUE", help="of a surface or a formula"
    )

    add = parser.add_argument_group("table").add_argument
    add("--target", metavar="COL", help="by name, else by position from 1; a network can have several")
    add("--features", metavar="A,B", help="likewise")
    add("--classes", metavar="A,B", help="the labels to keep; of two, B is the positive one")
    add("--skip-rows", type=whole, metavar="N", help="pass over the first N lines")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--separator", metavar="MARK", help="comma, semicolon, tab, blanks, bar, or the mark itself")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--header", action="store_true", help="the first row holds names")
    add("--no-header", dest="header", action="store_false", help="the first row holds data")

    add = parser.add_argument_group("model").add_argument
    add("--model", help="linear (default), logistic, network, or a formula such as 'a*(1-exp(-b*x))'")
    add("--loss", choices=get_args(LossName), metavar="NAME", help=", ".join(get_args(LossName)))
    add("--huber-delta", type=number, metavar="X", help="where the Huber loss turns linear (default: 1)")
    add(
        "--scale", choices=("standard", "none"), help="of the features (default: standard, but for a formula)"
    )
    add("--bias", action="store_true", help="give a neuron a bias (default)")
    add("--no-bias", dest="bias", action="store_false", help="fit through the origin")
    add("--l2", type=number, metavar="X", help="add X/2 times the squared weights, not the biases")
    add("--test-split", type=number, metavar="SHARE", help="hold back this share of the rows, such as 0.2")
    add("--hidden", type=several(whole), metavar="N,N", help="units in up to three layers (default: 8)")
    add("--activation", choices=ACTIVATIONS, help="of the hidden units (default: tanh)")


def changed_problem(spec: ProblemSpec, options: dict[str, Any], seed: int) -> ProblemSpec:
    if "data" in options:
        spec = _with_data(spec, options, seed)
    else:
        _refuse(options, _READING + _COLUMNS, "needs --data, the table to read")
    if "surface" in options:
        spec = SurfaceSpec(name=options["surface"])
    if "formula" in options:
        spec = FormulaSpec(text=options["formula"])
    if isinstance(spec, DataSpec):
        spec = _with_model(spec, options)
    else:
        _refuse(options, ("model", *_MODELLING), "is for a model of data, so it needs --data")
    for name, value in options.get("constant", ()):
        spec = _with_constant(spec, name, value)
    return spec


def _refuse(options: dict[str, Any], names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if name in options:
            raise InputError(f"{flag(f'no-{name}' if options[name] is False else name)} {reason}.")


def _with_data(spec: ProblemSpec, options: dict[str, Any], seed: int) -> DataSpec:
    from gdsim.scene.sources import open_data  # the table readers are slow to import

    reading = ReadOptions(**{name: options[name] for name in _READING if name in options})
    columns = {name: options[name] for name in _COLUMNS if name in options}
    data = open_data(options["data"], seed=seed, reading=reading, **columns)
    if isinstance(spec, DataSpec):
        return spec.replace(data=data)
    return DataSpec.suited_to(data) if options.keys() & {"model", *_MODELLING} else unprompted_fit(data)


def _with_model(spec: DataSpec, options: dict[str, Any]) -> DataSpec:
    model = options.get("model")
    if model in _MODELS:
        spec = spec.with_model(model)
    elif model is not None and (model.isidentifier() or not model):
        raise InputError(
            f"There is no model {quoted(model)}. Choose {', '.join(_MODELS)}, or type a formula."
        )
    elif model is not None:
        spec = spec.with_model("formula").replace(formula=model)
    elif options.get("loss") == "log-loss" and spec.model == "linear":
        spec = spec.with_model("logistic")
    spec = spec.replace(**{name: options[name] for name in _MODELLING if name in options})
    if spec.model != "network":
        _refuse(options, ("hidden", "activation"), "is for a network, so it needs --model network")
    idle = tuple(name for name in _MODELLING if name not in spec.relevant)
    _refuse(options, idle, f"has no effect on the {spec.model} model with the {spec.loss_name} loss")
    return spec


def _with_constant(spec: ProblemSpec, name: str, value: float) -> ProblemSpec:
    if isinstance(spec, SurfaceSpec):
        constants = SURFACES[spec.name].constants if spec.name in SURFACES else ()
        name = next((each.name for each in constants if name and greek_spelled(each.name) == name), name)
        return spec.replace(constants=tuple((dict(spec.constants) | {name: value}).items()))
    if isinstance(spec, FormulaSpec):
        return spec.replace(text=with_constant(spec.text, name, value))
    if spec.model != "formula":
        raise InputError(f"The {spec.model} model has no constant {quoted(name)}.")
    return spec.replace(formula=with_constant(spec.formula, name, value))
