"""The scene: everything that a picture depends on."""

from pydantic import Field

from gdsim.problems.surfaces import SURFACES
from gdsim.scene.explore import Exploration
from gdsim.scene.problem import ProblemSpec, SurfaceSpec
from gdsim.scene.run import RunSpec
from gdsim.scene.view import Camera, View
from gdsim.settings import Spec

MAX_RUNS = 12


class Scene(Spec):
    problem: ProblemSpec = Field(default_factory=lambda: SurfaceSpec(name="bowl"))
    runs: tuple[RunSpec, ...] = Field(default_factory=lambda: (RunSpec(),), min_length=1, max_length=MAX_RUNS)
    seed: int = Field(default=0, ge=0, lt=2**63)
    view: View = Field(default_factory=View)
    explore: Exploration | None = None

    @property
    def selected(self) -> int:
        return min(self.view.selected, len(self.runs) - 1)

    @property
    def home_camera(self) -> Camera:
        """The one from which the problem's demo can be seen."""
        surface = SURFACES.get(self.problem.name) if isinstance(self.problem, SurfaceSpec) else None
        return Camera(elevation=surface.elevation) if surface and surface.elevation else Camera()

    def with_problem(self, problem: ProblemSpec) -> "Scene":
        """A camera that nobody has moved goes to the new problem's home."""
        scene = self.replace(problem=problem)
        return scene.with_view(camera=scene.home_camera) if self.view.camera == self.home_camera else scene

    def with_run(self, index: int, **changes: object) -> "Scene":
        runs = list(self.runs)
        runs[index] = runs[index].replace(**changes)
        return self.replace(runs=tuple(runs))

    def with_view(self, **changes: object) -> "Scene":
        return self.replace(view=self.view.replace(**changes))
