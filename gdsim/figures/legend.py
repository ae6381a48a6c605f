"""Names for runs, and the key that shows them."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from gdsim.engine.run import Run
from gdsim.figures.ink import SMALL, Ink, elided, text_width
from gdsim.figures.theme import Look, faded
from gdsim.text import count, number, point

_SWATCH = 30
PITCH = 21


def run_label(run: Run, among: Sequence[Run] = ()) -> str:
    """The optimizer and α, with all else that is not at its default or differs `among` the runs."""
    return ", ".join(_facts(run, among))


def short_labels(runs: Sequence[Run]) -> list[str]:
    """Only what tells the runs apart."""
    facts = [_facts(run, runs) for run in runs]
    shared = set(facts[0]).intersection(*facts)
    return [", ".join([fact for fact in own if fact not in shared] or own[:2]) for own in facts]


def _facts(run: Run, among: Sequence[Run]) -> list[str]:
    spec, optimizer = run.spec, run.spec.optimizer
    parts = [
        optimizer.title,
        f"α = {number(run.alpha)}" + "".join(f" → {number(b.alpha)}" for b in spec.branches),
    ]
    for name, display in optimizer.settings().items():
        value = getattr(optimizer, name)
        varies = any(
            getattr(other.spec.optimizer, name) != value
            for other in among
            if type(other.spec.optimizer) is type(optimizer)
        )
        if name != "alpha" and (varies or value != type(optimizer).model_fields[name].default):
            parts.append(
                f"{display.symbol or display.label} = {number(value) if isinstance(value, float) else value}"
            )
    if spec.schedule.name != "constant":
        parts.append(spec.schedule.title.lower())
    if spec.noise.size:
        parts.append(f"{'gradient ' * (spec.noise.on == 'gradient')}noise {number(spec.noise.size)}")
    if spec.clip:
        parts.append(f"clipped at {number(spec.clip)}")
    if run.batches and spec.batch_size:
        parts.append("online" if spec.batch_size == 1 else f"batches of {spec.batch_size:,}")
    elif any(other.batches for other in among):
        parts.append("all rows")
    if any(other.spec.stop != spec.stop for other in among):
        parts += [
            f"until {rule} ≤ {number(bound)}"
            for rule, bound in spec.stop
            if bound is not None and rule != "epochs"
        ]
        parts += [count(spec.stop.epochs, "epoch")] if spec.stop.epochs else []
    if any((other.path[0] != run.path[0]).any() for other in among) and len(run.path[0]) <= 3:
        parts.append(f"from {point(run.path[0], 3)}")
    return parts


def legend_width(labels: Sequence[str]) -> float:
    return _SWATCH + max(text_width(label, SMALL) for label in labels) + 4


def paint_key(ink: Ink, x: float, y: float, look: Look) -> None:
    """A short piece of a run's trail, from x."""
    ink.segments([(x + 1, y, x + 21, y)], look.colour, 1.6 if look.ghost else 2.6)
    ink.markers((x + 11, y), look.marker, 4, look.colour)


def paint_legend(ink: Ink, area: QRectF, entries: Sequence[tuple[Look, str]]) -> None:
    pitch = min(area.height() / len(entries), PITCH)
    for index, (look, label) in enumerate(entries):
        x, y = area.left(), area.top() + (index + 0.5) * pitch
        paint_key(ink, x, y, look)
        size = int(min(SMALL, max(pitch, 8)))
        ink.text(x + _SWATCH, y, elided(label, area.width() - _SWATCH, size), size=size)


def paint_inset(ink: Ink, plot: QRectF, entries: Sequence[tuple[Look, str]]) -> None:
    """A legend on a plate, in the top right corner of `plot`."""
    width = min(legend_width([label for _, label in entries]), plot.width() - 16)
    height = min(PITCH * len(entries), plot.height() - 12)
    area = QRectF(plot.right() - width - 6, plot.top() + 6, width, height)
    ink.box(area.adjusted(-6, -2, 2, 2), faded(ink.theme.paper, 0.88), radius=4)
    paint_legend(ink, area, entries)
