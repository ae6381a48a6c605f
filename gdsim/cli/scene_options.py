"""The options that describe a scene or change a loaded one. Every command that takes a scene shares them."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from gdsim.cli.explore_options import add_explore_options, with_exploration
from gdsim.cli.parser import Parser, whole
from gdsim.cli.problem_options import add_problem_options, changed_problem
from gdsim.cli.run_options import add_run_options, changed_runs
from gdsim.data.contents import ReadOptions
from gdsim.errors import InputError
from gdsim.problems.base import Problem
from gdsim.scene.file import scene_of
from gdsim.scene.lessons import locate
from gdsim.scene.picture import is_picture, read_document, read_picture
from gdsim.scene.problem import build_problem
from gdsim.scene.schema import Scene

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def add_scene_options(parser: Parser) -> None:
    parser.add_argument(
        "scene",
        nargs="?",
        metavar="SCENE",
        help="a .gdsim file, an exported PNG or a lesson, which options change",
    )
    parser.add_argument("--slide", type=whole, metavar="N", help="of a lecture, counted from 1")
    parser.add_argument(
        "--seed", type=whole, metavar="N", help="for noise, batches, splits, samples and networks"
    )
    add_problem_options(parser)
    add_run_options(parser)
    add_explore_options(parser)


def scene_from(options: dict[str, Any]) -> tuple[Scene, Problem]:
    """The scene that the options describe, and its problem, built."""
    if "scene" in options:
        loaded, options = _loaded(options)
    elif "slide" in options:
        raise InputError("--slide needs a lecture: give a .gdsim file or a lesson's name.")
    else:
        loaded = Scene(seed=0)
    scene = loaded.replace(seed=options.get("seed", loaded.seed))
    scene = scene.with_problem(changed_problem(scene.problem, options, scene.seed))
    problem = build_problem(scene.problem, scene.seed)
    if options.keys() & {"surface", "formula", "data", "model", "bias", "hidden", "scale"}:
        scene = _without_stale_weights(scene, problem)
    return with_exploration(scene.replace(runs=changed_runs(scene.runs, options, problem)), options), problem


def _loaded(options: dict[str, Any]) -> tuple[Scene, dict[str, Any]]:
    """The scene, and the options that are left: a picture without its table uses those that read one."""
    path, slide, rest = locate(options["scene"]), options.get("slide", 1), dict(options)
    if path.suffix.lower() in _TABLE_SUFFIXES:
        raise InputError(f"{path.name} is not a scene. To fit a table, put --data before its name.")
    if not ("data" in options and is_picture(path) and read_picture(path).missing):
        return scene_of(read_document(path), slide), rest
    reading = ReadOptions(
        **{each.name: rest.pop(each.name) for each in fields(ReadOptions) if each.name in rest}
    )
    classes = rest.pop("classes").split(",") if "classes" in rest else ()
    return scene_of(read_document(path, Path(rest.pop("data")), reading, classes), slide), rest


def _without_stale_weights(scene: Scene, problem: Problem) -> Scene:
    """Forget the range that framed another problem, and starts of another length."""
    for index, run in enumerate(scene.runs):
        if run.start is not None and len(run.start) != len(problem.weights):
            scene = scene.with_run(index, start=None)
    return scene.with_view(range=None, plane=None)
