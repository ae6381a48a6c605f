"""What the surface, the contour view and the curve share: runs walking over a landscape."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.landscape import BANDS, Landscape, interpolate
from gdsim.engine.sampling import costs_of
from gdsim.engine.stage import Track
from gdsim.figures.explore.basins import BasinLayer
from gdsim.figures.explore.key import KEY_WIDTH
from gdsim.figures.explore.swarm import paint_walkers
from gdsim.figures.figure import Figure
from gdsim.figures.geometry import bounded, clip_to_unit, distinct, inside_unit, lengths, pairs
from gdsim.figures.ink import Ink
from gdsim.figures.legend import PITCH, legend_width, paint_inset, short_labels
from gdsim.figures.overlays import paint_overlays
from gdsim.figures.theme import Look, faded, rgb
from gdsim.figures.trail import Trail
from gdsim.text import number

_LEVEL_WIDTH = 0.8


def stride_note(tracks: tuple[Track, ...]) -> str:
    stride = max(track.stride for track in tracks)
    return f"Drawn at least every {stride:,} steps" if stride > 1 else ""


class TerrainFigure(Figure):
    """Points go from weights to a unit square or cube, which holds what is in view, and on to the figure."""

    @property
    def landscape(self) -> Landscape:
        return self.stage.landscape

    @cached_property
    def basins(self) -> BasinLayer | None:
        return BasinLayer.of(self)

    @property
    def subtitle(self) -> str:
        notes = (
            self.landscape.plane.note,
            self.basins.note if self.basins else "",
            stride_note(self.stage.tracks),
        )
        return ". ".join(filter(None, notes))

    @property
    def key_room(self) -> float:
        """What the colours' key takes of the room, at its right."""
        return KEY_WIDTH - 14 if self.basins and self.style.colour_bar else 0

    @property
    @abstractmethod
    def area(self) -> QRectF:
        """Where marks may be drawn."""

    @property
    @abstractmethod
    def placement(self) -> object:
        """Equal for two figures that put every point in the same place."""

    @abstractmethod
    def to_unit(self, points: Array, costs: Array | None = None) -> Array:
        """Weights `(n, D)` in the unit square or cube. Without `costs` they lie on the landscape."""

    @abstractmethod
    def from_unit(self, unit: Array) -> Array: ...

    @abstractmethod
    def pick(self, x: float, y: float) -> Array | None:
        """The plane's coordinates under a point of the figure."""

    def unobscured(self, unit: Array) -> Mask:
        return np.ones(len(unit), dtype=bool)

    def place(self, points: Array) -> Array:
        return self.from_unit(self.to_unit(points))

    def across(self, points: Array) -> Array:
        """Weights `(n, D)` as 0..1 along the plane's axes."""
        with np.errstate(all="ignore"):
            return bounded(self.landscape.unit(self.landscape.plane.coordinates(points)))

    def route(self, track: Track) -> tuple[Array, Indices, Mask]:
        """The vertices of a track's line in unit space, the step of each, and which are iterates."""
        unit = self.to_unit(track.points, track.costs)
        kept = distinct(unit, 1.5 / max(self.area.width(), self.area.height()))
        return unit[kept], track.steps[kept], np.ones(int(kept.sum()), dtype=bool)

    @cached_property
    def trails(self) -> list[Trail]:
        return [self._trail(index) for index in self.order]

    def _trail(self, index: int) -> Trail:
        track, look = self.stage.tracks[index], self.frame.look(index)

        def build() -> Trail:
            unit, steps, iterates = self.route(track)
            clear = self.unobscured(unit)
            lit = clear[:-1] & clear[1:]
            segments, kept = clip_to_unit(pairs(unit)[lit], 1e-9)
            dots = iterates & clear & inside_unit(unit)
            return Trail.of(
                look, self.from_unit(segments), steps[1:][lit][kept], self.from_unit(unit[dots]), steps[dots]
            )

        return self.memo.get(("trail", index), (track, look, self.placement), build)

    def paint_levels(self, ink: Ink, segments: Array, opacity: float, light: float = 1) -> None:
        """Contour lines, from their segments in the unit square or cube, on ground of that brightness."""
        placed = self.from_unit(segments)
        if not self.style.vector or self.basins:
            ink.segments(placed, faded(self.theme.ink, opacity), _LEVEL_WIDTH)
            return
        # In a PDF a translucent line takes ten times the room, so each gets the colour that it would show.
        levels = np.rint(interpolate(self.landscape.tones, *segments.mean(axis=1).T[:2]) * BANDS)
        levels = np.nan_to_num(levels, nan=BANDS // 2)
        with ink.in_tenths() as tenths:
            for level in np.unique(levels):
                ground = light * self.theme.ground_rgb(level / BANDS)
                colour = QColor.fromRgbF(*ground + opacity * (rgb(self.theme.ink) - ground))
                ink.segments(tenths(placed[levels == level]), colour, 10 * _LEVEL_WIDTH)

    def paint_minima(self, ink: Ink) -> None:
        if self.basins and self.view.layers.minima and not self.view.layers.fog:
            self.basins.paint_ends(ink, self)
        if not self.view.layers.minima or self.view.layers.fog or not len(self.landscape.minima):
            return
        minima = self.landscape.minima
        costs = costs_of(self.stage.problem, minima)
        unit = self.to_unit(minima)
        shown = inside_unit(unit) & self.unobscured(unit)
        lowest = costs <= costs.min() + 1e-9 * (self.landscape.linear.high - self.landscape.linear.low)
        small = 4.5 if shown.sum() < 20 else 2.8
        ink.markers(self.from_unit(unit[shown & ~lowest]), "star", small, "#ffffff", "#1b2430", 0.9)
        ink.markers(self.from_unit(unit[shown & lowest]), "star", 7, "#ffe27a", "#1b2430", 1.1)

    def paint_marks(self, ink: Ink, step: int) -> None:
        with ink.within(self.area):
            paint_walkers(ink, self, step)
        start = self.start_handle
        if start is not None:
            ink.markers(start, "circle", 10, None, self.theme.casing, 3.6)
            ink.markers(start, "circle", 10, None, self.frame.look(self.frame.selected).colour, 1.8)
        with ink.within(self.area):
            paint_overlays(ink, self, step)
        taken: list[QRectF] = []
        for index in self.order:
            track, look = self.stage.tracks[index], self.frame.look(index)
            now = min(step, track.run.steps)
            unit = self.to_unit(track.run.path[now : now + 1], np.array([track.cost_at(track.costed(now))]))
            if inside_unit(unit)[0]:
                self.paint_walker(ink, unit, look)
            else:
                self._paint_exit(ink, track, look, now, taken)
        if self.view.focus and self.style.legend and len(self.stage.tracks) > 1:
            paint_inset(ink, *self._legend)

    @cached_property
    def _legend(self) -> tuple[QRectF, list[tuple[Look, str]]]:
        """For a view that fills the window: beyond the key, or in the top corner with less of the paths."""
        labels = self.memo.get("labels", self.stage.tracks, lambda: short_labels(self.stage.runs))
        entries = [(self.frame.look(index), label) for index, label in enumerate(labels)]
        plot, width = self.area & self.room.adjusted(0, 0, -self.key_room, 0), legend_width(labels) + 16
        if self.room.right() - plot.right() - self.key_room > width + 12:
            return self.room, entries
        x, y = np.concatenate([trail.segments.reshape(-1, 2) for trail in self.trails]).T
        x = x[y < plot.top() + PITCH * len(labels) + 20]
        if (x > plot.right() - width).sum() > (x < plot.left() + width).sum():
            plot.setWidth(min(width, plot.width()))
        return plot, entries

    def paint_walker(self, ink: Ink, unit: Array, look: Look) -> None:
        if self.unobscured(unit)[0] and not look.ghost:
            ink.head(self.from_unit(unit), look)
        else:
            ink.markers(self.from_unit(unit), look.marker, 5.5, faded(look.colour, 0.35), look.colour, 1.2)

    @cached_property
    def start_handle(self) -> Array | None:
        """Where the selected run's start is, if in view."""
        track = self.frame.track
        unit = self.to_unit(track.points[:1], track.costs[:1])
        return self.from_unit(unit)[0] if inside_unit(unit)[0] else None

    def _paint_exit(self, ink: Ink, track: Track, look: Look, step: int, taken: list[QRectF]) -> None:
        """An arrow where the run last left the view."""
        walked = track.steps <= step
        segments, _ = clip_to_unit(pairs(self.to_unit(track.points[walked], track.costs[walked])), 1e-9)
        ends = self.from_unit(segments)
        ends = ends[lengths(ends[:, 1] - ends[:, 0]) > 1e-6]
        if not len(ends):
            return
        tail, tip = ends[-1]
        ink.arrows(tip + (tail - tip) / lengths(tail - tip) * 22, tip, look.colour, 4, cased=True)
        if look.ghost or not self.style.tags:
            return
        words = {"diverged": "diverged", "undefined": "left the domain"}.get(track.ending, "out of view")
        text = f"α = {number(track.run.alpha)}: {words}"
        # Beside the path, on the side that has more room.
        back = (tail - tip) / lengths(tail - tip)
        inward = np.array(self.area.center().toTuple()) - tip
        aside = np.array([-back[1], back[0]]) * (1 if back[0] * inward[1] - back[1] * inward[0] >= 0 else -1)
        x, y = tip + 16 * aside
        down = 23 if inward[1] > 0 else -23
        while any(abs(plate.center().y() - y) < 20 and abs(plate.center().x() - x) < 200 for plate in taken):
            y += down
        taken.append(
            ink.tag(
                x,
                y,
                text,
                self.area,
                tuple(0.5 - 0.5 * np.sign(aside)),
                self.theme.alarm if track.diverged else None,
            )
        )

    def read_out(self, x: float, y: float) -> str:
        where = self.pick(x, y)
        if where is None:
            return ""
        plane, problem = self.landscape.plane, self.stage.problem
        names = plane.labels if plane.weights else ("PC 1", "PC 2")
        parts = [f"{name} = {number(value)}" for name, value in zip(names, where.tolist(), strict=True)]
        if self.basins:
            return ",  ".join(filter(None, (*parts, self.basins.read_out(where))))
        if problem.work > 2_000_000:
            return ",  ".join(parts)
        with np.errstate(all="ignore"):
            cost = float(problem.cost(plane.lift(where)))
            slope = float(lengths(problem.gradient(plane.lift(where))))
        parts += (
            [f"cost = {number(cost)}", f"slope = {number(slope)}"]
            if np.isfinite(cost)
            else ["cost undefined"]
        )
        return ",  ".join(parts)
