"""Edits that touch more than one field, as functions from scene to scene."""

from gdsim.engine.run import Run
from gdsim.engine.stage import Stage
from gdsim.errors import InputError
from gdsim.optimizers.base import Optimizer
from gdsim.scene.explore import Sweep
from gdsim.scene.problem import ProblemSpec
from gdsim.scene.run import Branch, RunSpec, Stop
from gdsim.scene.schema import MAX_RUNS, Scene


def with_new_problem(scene: Scene, problem: ProblemSpec) -> Scene:
    """Keeps the choice of optimizers, and leaves what depends on the problem to its own demo."""
    fresh = [
        run.replace(
            optimizer=run.optimizer.replace(alpha=None),
            start=None,
            steps=None,
            stop=Stop(),
            branches=(),
            batch_size=run.batch_size if problem.kind == "data" else None,
        )
        for run in scene.runs
        if not run.ghost
    ]
    runs = tuple(dict.fromkeys(fresh)) or (RunSpec(),)
    explore = (
        scene.explore.replace(low=None, high=None) if isinstance(scene.explore, Sweep) else scene.explore
    )
    return (
        scene.with_problem(problem)
        .replace(runs=runs, explore=explore)
        .with_view(range=None, plane=None, selected=0, against="steps")
    )


def pinned(run: Run) -> RunSpec:
    """The run's settings with its automatic α and start written in, so that other edits leave them be."""
    spec = run.spec
    return spec.replace(optimizer=spec.optimizer.replace(alpha=run.alpha), start=tuple(run.path[0].tolist()))


def held_still(scene: Scene, stage: Stage | None) -> Scene:
    """Fix the range and each run's α and start as shown: only what is dragged should move."""
    if stage is None or (stage.scene.problem, stage.scene.runs) != (scene.problem, scene.runs):
        return scene
    return scene.replace(runs=tuple(pinned(run) for run in stage.runs)).with_view(range=stage.landscape.range)


def with_optimizer(scene: Scene, kind: type[Optimizer]) -> Scene:
    """α means something else to each rule, so the new one finds its own."""
    return scene.with_run(scene.selected, optimizer=kind(), branches=())


def last_alpha(spec: RunSpec, run: Run | None) -> float | None:
    """The α that `with_alpha` sets. An automatic one is that of `run`, once it has been computed."""
    if spec.branches:
        return spec.branches[-1].alpha
    return run.alpha if spec.optimizer.alpha is None and run else spec.optimizer.alpha


def with_alpha(scene: Scene, alpha: float | None) -> Scene:
    """Of a branched run, the α after the last branch."""
    spec = scene.runs[scene.selected]
    if spec.branches and alpha is not None:
        return scene.with_run(
            scene.selected, branches=(*spec.branches[:-1], spec.branches[-1].replace(alpha=alpha))
        )
    return scene.with_run(scene.selected, optimizer=spec.optimizer.replace(alpha=alpha))


def with_run_added(scene: Scene, spec: RunSpec, select: bool = True) -> Scene:
    if len(scene.runs) == MAX_RUNS:
        raise InputError(f"A scene holds at most {MAX_RUNS} runs. Remove one first.")
    return scene.replace(runs=(*scene.runs, spec)).with_view(
        selected=len(scene.runs) if select else scene.selected
    )


def without_run(scene: Scene) -> Scene:
    runs = scene.runs[: scene.selected] + scene.runs[scene.selected + 1 :]
    return scene.replace(runs=runs).with_view(selected=max(scene.selected - 1, 0))


def branched(run: Run, step: int) -> RunSpec:
    """A copy that is the same run up to `step`, and goes on from there at half the α."""
    earlier = tuple(branch for branch in run.spec.branches if branch.at < step)
    alpha = earlier[-1].alpha if earlier else run.alpha
    steps = run.planned_steps if step < run.planned_steps else 2 * max(step, 1)
    return pinned(run).replace(
        branches=(*earlier, Branch(at=step, alpha=alpha / 2)), steps=steps, ghost=False
    )
