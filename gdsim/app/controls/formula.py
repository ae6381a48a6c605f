"""The formula, typeset and editable, and a slider for each of its constants."""

from functools import partial

from gdsim.app.controls.base import Control
from gdsim.app.controls.formula_entry import FormulaEntry
from gdsim.app.edits import held_still, with_new_problem
from gdsim.app.session import Session
from gdsim.app.widgets.basic import clear, label, stack
from gdsim.app.widgets.maths import MathsLabel
from gdsim.app.widgets.numbers import NumberSlider
from gdsim.problems.formula import Constant, FormulaProblem, parse, with_constant
from gdsim.scene.problem import FormulaSpec, SurfaceSpec, build_problem
from gdsim.scene.schema import Scene


def _formula_shown(session: Session) -> FormulaProblem | None:
    problem = session.stage.problem if session.stage else None
    return problem if isinstance(problem, FormulaProblem) else None


def _read(before: Scene, text: str) -> tuple[Scene, Scene]:
    """The runs keep their settings while the weights stay the same."""
    problem = FormulaSpec(text=text)
    afresh = with_new_problem(before, problem)
    if parse(text).names != build_problem(before.problem).weights:
        return afresh, afresh
    return before.replace(problem=problem).with_view(range=None), afresh


class FormulaControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.maths = MathsLabel(least_height=34, most_lines=3)
        tip = "Type any cost. Add “; k = 10” to make k a slider."
        self.entry = FormulaEntry(session, "Formula", tip, "x^2 + k*y^2; k = 10", _read)
        stack(self.maths, self.entry, spacing=4, on=self)

    def applies(self) -> bool:
        return _formula_shown(self.session) is not None

    def refresh(self) -> None:
        problem = _formula_shown(self.session)
        assert problem is not None
        self.maths.set_latex(problem.latex, problem.text)
        self.entry.show_text(problem.text)


def _kind(constant: Constant) -> tuple[str, str, bool]:
    """Constants of one kind can use the same slider."""
    return constant.name, constant.label, constant.log


class ConstantsControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._layout = stack(spacing=2, on=self)
        self._kinds: list[tuple[str, str, bool]] = []
        self.sliders: dict[str, NumberSlider] = {}

    def applies(self) -> bool:
        problem = _formula_shown(self.session)
        return problem is not None and bool(problem.constants)

    def refresh(self) -> None:
        problem = _formula_shown(self.session)
        assert problem is not None
        if [_kind(constant) for constant in problem.constants] != self._kinds:
            self._build(problem.constants)
        for constant in problem.constants:
            slider = self.sliders[constant.name]
            if not slider.slider.isSliderDown():
                slider.interval = constant.interval
            slider.set_value(constant.value)

    def _build(self, constants: tuple[Constant, ...]) -> None:
        kept = {each.name: self.sliders[each.name] for each in constants if _kind(each) in self._kinds}
        clear(self._layout, list(kept.values()))
        self._kinds = [_kind(each) for each in constants]
        self.sliders = {each.name: kept.get(each.name) or self._slider(each) for each in constants}
        for constant in constants:
            self._layout.addWidget(label(constant.label))
            self._layout.addWidget(self.sliders[constant.name])

    def _slider(self, constant: Constant) -> NumberSlider:
        name = constant.name
        slider = NumberSlider(constant.label, f"The formula's {name}.", constant.interval, constant.log)
        slider.changed.connect(partial(self._change, name))
        slider.slider.sliderReleased.connect(self.catch_up)
        slider.field.refused.connect(self.session.refused)
        return slider

    def _change(self, name: str, value: float, gesture: object) -> None:
        def change(scene: Scene) -> Scene:
            spec = scene.problem
            if isinstance(spec, SurfaceSpec):
                spec = spec.replace(constants=tuple((dict(spec.constants) | {name: value}).items()))
            elif isinstance(spec, FormulaSpec):
                spec = spec.replace(text=with_constant(spec.text, name, value))
            return held_still(scene, self.session.stage).replace(problem=spec)

        self.session.edit(name, change, gesture)
