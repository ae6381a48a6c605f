"""The selected run's main settings: optimizer, α, noise and start."""

import math
import re
from functools import partial

from gdsim.app import edits
from gdsim.app.controls.base import Control
from gdsim.app.session import Session
from gdsim.app.widgets.basic import Combo, ToolButton, label, stack
from gdsim.app.widgets.numbers import Field, NumberSlider, plain_number
from gdsim.engine.curvature import stability_limit
from gdsim.optimizers.base import Optimizer
from gdsim.scene.run import Noise
from gdsim.scene.schema import Scene
from gdsim.text import number, parse_number, short

_SEPARATE_FIELDS = 3
_NAME_LETTERS = 16  # in letters, not pixels, since presenter mode enlarges the type


class OptimizerControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.combo = Combo("Optimizer", "The rule that turns the gradient into a step.")
        self.combo.chosen.connect(self._choose)
        stack(self.combo, on=self)

    def refresh(self) -> None:
        self.combo.set_choices((kind, kind.title) for kind in Optimizer.registry.values())
        self.combo.set_value(type(self.session.spec.optimizer))

    def _choose(self, kind: type[Optimizer]) -> None:
        if kind is not type(self.session.spec.optimizer):
            self.session.edit("Optimizer", lambda scene: edits.with_optimizer(scene, kind))


class AlphaControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        display = Optimizer.settings()["alpha"]
        assert display.slider is not None
        self._usual = display.slider
        self.caption, self.limit = label(), label(kind="alarm")
        self.editor = NumberSlider(display.label, display.help, display.slider, log=True, optional=True)
        self.editor.changed.connect(self._change)
        self.editor.field.refused.connect(session.refused)
        self.editor.slider.sliderReleased.connect(self.catch_up)
        stack(stack(self.caption, None, self.limit, across=True), self.editor, spacing=2, on=self)

    def refresh(self) -> None:
        spec, run = self.session.spec, self.session.run
        alpha = edits.last_alpha(spec, run)
        self.caption.setText(f"α from step {spec.branches[-1].at:,}" if spec.branches else "Learning rate α")
        if alpha is not None and not self.editor.slider.isSliderDown():
            self.editor.interval = self._interval(alpha)
        self.editor.set_value(alpha)
        limit = stability_limit(run) if run and run.finished and not self.session.document.veiled else None
        self.editor.set_mark(limit.value if limit else None)
        self.limit.setText(
            f"{'limit' if limit.is_global else 'local limit'} {number(limit.value)}" if limit else ""
        )
        where = "everywhere" if limit and limit.is_global else "at the minimum that the run heads for"
        self.limit.setToolTip(f"With a larger α the run cannot settle. This holds {where}.")

    def _interval(self, alpha: float) -> tuple[float, float]:
        """The usual six powers of ten, moved along if α lies outside them."""
        low, high = self._usual
        if low <= alpha <= high or alpha == 0:
            return low, high
        middle = min(max(round(math.log10(alpha)), -300), 300)
        return 10.0 ** (middle - 3), 10.0 ** (middle + 3)

    def _change(self, alpha: float | None, gesture: object) -> None:
        self.session.edit("Learning rate", lambda scene: edits.with_alpha(scene, alpha), gesture)


class NoiseControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        display = Noise.settings()["size"]
        assert display.slider is not None
        self.caption = label()
        self.editor = NumberSlider(display.label, display.help, display.slider)
        self.editor.changed.connect(self._change)
        self.editor.field.refused.connect(session.refused)
        self.reroll = ToolButton(
            "dice", "Roll again", "Draw new random numbers.", lambda: reroll(session), size=16
        )
        stack(stack(self.caption, None, self.reroll, across=True), self.editor, spacing=0, on=self)

    def refresh(self) -> None:
        noise = self.session.spec.noise
        self.caption.setText(f"Noise on the {noise.on}" if noise.size else "Noise")
        self.editor.set_value(noise.size)

    def _change(self, size: float, gesture: object) -> None:
        def change(scene: Scene) -> Scene:
            return scene.with_run(scene.selected, noise=scene.runs[scene.selected].noise.replace(size=size))

        self.session.edit("Noise", change, gesture)


def reroll(session: Session) -> None:
    session.edit("Roll again", lambda scene: scene.replace(seed=(scene.seed + 1) % 2**63))


def _parse_point(text: str) -> tuple[float, ...]:
    """Commas separate, unless semicolons or blanks alone already do."""
    text = text.strip(" ()[]")
    separator = ";" if ";" in text else r",\s+|\s+" if re.search(r"\s", text) else ","
    return tuple(parse_number(part) for part in re.split(separator, text))


def _write_point(point: object) -> str:
    return ", ".join(map(plain_number, point)) if isinstance(point, tuple) else ""


class StartControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tip = "Where the run begins. You can also click or drag in a view."
        self.fields = [Field("Start", tip) for _ in range(_SEPARATE_FIELDS)]
        self.names = [label(kind="muted") for _ in self.fields]
        self.whole = Field(
            "Start", "All the weights, with commas between them.", _parse_point, _write_point, optional=True
        )
        row = [widget for pair in zip(self.names, self.fields, strict=True) for widget in pair]
        stack(label("Start"), stack(*row, self.whole, across=True), spacing=3, on=self)
        for index, field in enumerate(self.fields):
            field.entered.connect(partial(self._change_one, index))
            field.refused.connect(session.refused)
        self.whole.entered.connect(self._change)
        self.whole.refused.connect(session.refused)

    def _start(self) -> tuple[float, ...]:
        run = self.session.run
        return tuple(run.path[0].tolist()) if run else ()

    def refresh(self) -> None:
        weights, start = self.session.stage.problem.weights if self.session.stage else (), self._start()
        separate = len(weights) <= _SEPARATE_FIELDS
        for index, (name, field) in enumerate(zip(self.names, self.fields, strict=True)):
            shown = separate and index < len(weights)
            name.setVisible(shown)
            field.setVisible(shown)
            if shown:
                name.setText(short(weights[index], _NAME_LETTERS // len(weights)))
                field.setAccessibleName(f"Start of {weights[index]}")
                field.set_value(start[index])
        self.whole.setVisible(not separate)
        if not separate:
            self.whole.set_value(start)

    def _change_one(self, index: int, value: float) -> None:
        start = self.session.spec.start or self._start()
        self._change((*start[:index], value, *start[index + 1 :]))

    def _change(self, start: tuple[float, ...] | None) -> None:
        def change(scene: Scene) -> Scene:
            # The view is let go, so that it grows to hold a start typed outside it.
            return (
                edits.held_still(scene, self.session.stage)
                .with_run(scene.selected, start=start)
                .with_view(range=None)
            )

        self.session.edit("Start", change)
