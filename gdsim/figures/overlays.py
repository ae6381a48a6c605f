"""Layers drawn over a landscape at the playhead: the step's arrows, curvature and the slope probe."""

import math
from typing import TYPE_CHECKING

import numpy as np

from gdsim.arrays import Array
from gdsim.engine.curvature import curvature_at
from gdsim.engine.sampling import gradients_of
from gdsim.engine.slices import slope_towards
from gdsim.figures.geometry import clip_to_unit, inside_unit, lengths, pairs
from gdsim.figures.ink import Ink
from gdsim.figures.step import explanation
from gdsim.figures.theme import faded
from gdsim.figures.ticks import round_up
from gdsim.text import number

if TYPE_CHECKING:
    from gdsim.figures.terrain import TerrainFigure

# As shares of the view's width.
_SHORTEST_ARROWS = 0.07
_REACH = 0.13
_CIRCLE = np.linspace(0, 2 * np.pi, 49)


@np.errstate(all="ignore")
def paint_overlays(ink: Ink, figure: "TerrainFigure", step: int) -> None:
    layers, run = figure.view.layers, figure.frame.track.run
    here = run.path[min(step, run.steps)]
    notes = []
    if layers.curvature and inside_unit(figure.across(here[None]))[0]:
        notes.append(_paint_curvature(ink, figure, here))
    if layers.terms:
        notes.append(_paint_terms(ink, figure, step))
    if layers.probe:
        _paint_probe(ink, figure, step)
    for row, note in enumerate(filter(None, notes) if figure.style.tags else ()):
        ink.tag(figure.area.left() + 6, figure.area.bottom() - 6 - 23 * row, note, figure.area, (0, 1))


def _paint_line(
    ink: Ink, figure: "TerrainFigure", points: Array, colour: str, width: float, dashed: bool = False
) -> None:
    ink.segments(
        figure.from_unit(clip_to_unit(pairs(figure.to_unit(points)), 1e-9)[0]), colour, width, dashed
    )


def _tag_beyond(ink: Ink, figure: "TerrainFigure", tail: Array, tip: Array, text: str, colour: str) -> None:
    if not figure.style.tags:
        return
    outward = (tip - tail) / max(float(lengths(tip - tail)), 1)
    x, y = tip + 10 * outward
    ink.tag(x, y, text, figure.area, tuple(0.5 - 0.5 * np.clip(1.6 * outward, -1, 1)), colour)


def _scaled(figure: "TerrainFigure", direction: Array, reach: float) -> Array:
    """`direction`, as long as `reach` of the view."""
    spans = np.diff(figure.landscape.range).ravel()
    return (
        direction
        * reach
        / max(float(lengths(direction @ figure.landscape.plane.basis / spans)), 0.2 / spans.max())
    )


def _paint_terms(ink: Ink, figure: "TerrainFigure", step: int) -> str:
    shown = explanation(figure.frame, step)
    if shown is None:
        return ""
    here = figure.frame.track.run.path[shown.step]
    arrows = [
        (term, term.origin - here, term.vector)
        for term in shown.parts
        if term.origin is not None and term.vector is not None
    ]
    spans = np.diff(figure.landscape.range).ravel()
    longest = max(float(lengths(vector @ figure.landscape.plane.basis / spans)) for _, _, vector in arrows)
    if not inside_unit(figure.across(here[None]))[0] or not 1e-300 < longest < np.inf:
        return ""
    zoom = round_up(max(0.999 * _SHORTEST_ARROWS / longest, 1))

    def paint_arrow(tail: Array, vector: Array, colour: str, width: float) -> None:
        points = here + zoom * np.array([tail, tail + vector])
        if figure.landscape.is_curve:
            # Along the weight's axis, at the walker's height.
            unit = np.column_stack([figure.across(points), np.repeat(figure.to_unit(here[None])[:, 1], 2)])
        else:
            unit = figure.to_unit(points)
        ends = figure.from_unit(clip_to_unit(unit[None], 0.05)[0])
        ink.arrows(ends[:, 0], ends[:, 1], colour, width, cased=True)

    if len(arrows) > 1:
        paint_arrow(0 * here, np.asarray(shown.terms["step"].vector), figure.theme.ink, 1.6)
    for term, tail, vector in arrows:
        paint_arrow(tail, vector, figure.theme.term(term.role), 3.2)
    for term in shown.points:
        unit = figure.to_unit((here + zoom * (np.asarray(term.origin) - here))[None])
        shape = "plus" if term.role == "trial" else "diamond"
        ink.markers(
            figure.from_unit(unit[inside_unit(unit)]),
            shape,
            5.5,
            figure.theme.term(term.role),
            figure.theme.casing,
            1.2,
        )
    return f"Arrows {number(zoom)}× as long" if zoom > 1 else ""


def _paint_curvature(ink: Ink, figure: "TerrainFigure", here: Array) -> str:
    curvature = curvature_at(figure.stage.problem, here)
    if curvature is None:
        return "No curvature here"
    values = curvature.eigenvalues
    if len(values) == 1:
        return f"Curvature {number(values[0])}"
    # The steeper an axis curves, the shorter it is drawn, as the axes of a contour's ellipse are.
    sizes = np.maximum(np.abs(values[[0, -1]]), 1e-300)
    shares = np.sqrt(sizes.min() / sizes)
    flattest = _scaled(figure, curvature.axes[[0, -1]][shares.argmax()], 1.4 * _REACH)
    halves = curvature.axes[[0, -1]] * (shares * lengths(flattest))[:, None]
    if values[0] * values[-1] > 0:
        _paint_line(
            ink,
            figure,
            here + np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)]) @ halves,
            figure.theme.ink,
            1.2,
        )
    for value, half, share in zip(values[[0, -1]], halves, shares, strict=True):
        colour = figure.theme.term("decay" if value >= 0 else "gradient")
        points = here + np.linspace(-1, 1, 13)[:, None] * half * max(1, 0.3 / share)
        _paint_line(ink, figure, points, figure.theme.casing, 4.6)
        _paint_line(ink, figure, points, colour, 2.4, dashed=value < 0)
        centre, end = figure.place(points[[6, -1]])
        if np.isfinite([centre, end]).all():
            _tag_beyond(ink, figure, centre, end, f"λ = {number(value, 3)}", colour)
    return f"Condition number {number(curvature.condition, 3)}"


def _probe_vector(figure: "TerrainFigure", angle: Array | float) -> Array:
    """In weight space, with a last axis of D. Along a curve there is only left and right."""
    plane, spans = figure.landscape.plane, np.diff(figure.landscape.range).ravel()
    along = np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    if figure.landscape.is_curve:
        along = np.where(along[..., :1] < 0, -1.0, 1.0)
    if spans.max() < 3 * spans.min():
        spans = spans.min()  # a true circle
    return (along * (_REACH / lengths(along / spans))[..., None]) @ plane.basis.T


def probe_ends(figure: "TerrainFigure", step: int) -> Array | None:
    """The probe's foot and tip in the figure, or None if it is not shown."""
    run = figure.frame.track.run
    here = run.path[min(step, run.steps)]
    if not figure.view.layers.probe or not inside_unit(figure.across(here[None]))[0]:
        return None
    points = np.array([here, here + _probe_vector(figure, math.radians(figure.view.probe_angle))])
    costs = None
    if figure.landscape.is_curve:  # seen from the side, the arrow must have the slope that it reads
        with np.errstate(all="ignore"):
            costs = run.problem.cost(here.copy()) + (points - here) @ run.problem.gradient(here.copy())
    ends = figure.from_unit(figure.to_unit(points, costs))
    return ends if np.isfinite(ends).all() else None


def _paint_probe(ink: Ink, figure: "TerrainFigure", step: int) -> None:
    ends = probe_ends(figure, step)
    if ends is None:
        return
    run = figure.frame.track.run
    here = run.path[min(step, run.steps)]
    if not figure.landscape.is_curve:
        _paint_line(ink, figure, here + _probe_vector(figure, _CIRCLE), figure.theme.ink, 1, dashed=True)
    slope = slope_towards(run.problem, here, _probe_vector(figure, math.radians(figure.view.probe_angle)))
    # At right angles to the gradient, what is left is rounding.
    level = abs(slope) <= 1e-12 * float(lengths(gradients_of(run.problem, here[None])[0]))
    words = (
        "0, level"
        if level
        else f"+{number(slope, 3)}, uphill"
        if slope > 0
        else f"{number(slope, 3)}, downhill"
    )
    colour = figure.theme.ink if level else figure.theme.term("gradient" if slope > 0 else "velocity")
    ink.markers(ends[1], "circle", 9, faded(figure.theme.paper, 0.6), colour, 1.2)
    ink.arrows(ends[0], ends[1], colour, 3.2, cased=True)
    _tag_beyond(ink, figure, ends[0], ends[1], f"slope {words}", colour)
