"""What data and problems are called on the screen and over an export."""

from gdsim.data.dataset import Dataset
from gdsim.data.samples import SAMPLES
from gdsim.engine.stage import Stage
from gdsim.scene.problem import DataSpec


def data_title(data: Dataset) -> str:
    """A sample goes by the name that its menu gave it, also once it is marked as edited."""
    key, *mark = data.name.partition(" ")
    return SAMPLES[key].title + "".join(mark) if data.sample and key in SAMPLES else data.name


def problem_title(stage: Stage) -> str:
    spec, title = stage.scene.problem, stage.problem.title
    if isinstance(spec, DataSpec) and spec.data.sample:
        return f"{title.removesuffix(spec.data.name)}“{data_title(spec.data)}”"
    return title
