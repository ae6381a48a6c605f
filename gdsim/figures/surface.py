"""The landscape in 3D."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt

from gdsim.arrays import Array, Indices, Mask
from gdsim.engine.fog import clearing
from gdsim.engine.landscape import interpolate
from gdsim.engine.scales import Scale
from gdsim.engine.stage import Track
from gdsim.figures.axes import Axis
from gdsim.figures.box import Box
from gdsim.figures.explore.key import KEY_WIDTH, key_area
from gdsim.figures.facets import paint_facets
from gdsim.figures.geometry import bounded, clip_to_unit, distinct, inside_unit, lengths, pairs
from gdsim.figures.graphics import renderer
from gdsim.figures.ink import Ink
from gdsim.figures.mesh import Mesh, first_hit, in_sight
from gdsim.figures.projection import Projection
from gdsim.figures.terrain import TerrainFigure
from gdsim.figures.theme import Look, rgb

if TYPE_CHECKING:
    from gdsim.figures.opengl import Renderer

_DRAPE_GAP = 0.012
_MOST_DRAPED = 5000


class SurfaceFigure(TerrainFigure):
    name = "surface"
    title = "Surface"
    has_draft = True

    @cached_property
    def scale(self) -> Scale:
        return self.landscape.height(self.view.height)

    @cached_property
    def heights(self) -> Array:
        key = (self.landscape, self.scale)
        return self.memo.get("heights", key, lambda: self.scale(self.landscape.costs).astype(np.float32))

    @cached_property
    def projection(self) -> Projection:
        room = self.room.adjusted(0, 0, -self.key_room, 0)
        return Projection.fitted(self.view.camera, Box.room_within(room, self.style.axes))

    @property
    def key_room(self) -> float:
        """Beside the contours it shares their key. In an export, only its shape tells that it is alone."""
        alone = self.view.focus == self.name if self.style.legend else self.width > 1.45 * self.height
        return super().key_room if alone else 0

    @property
    def area(self) -> QRectF:
        return self.bounds

    @property
    def placement(self) -> object:
        return self.projection, self.landscape, self.scale, self.view.layers.fog

    def to_unit(self, points: Array, costs: Array | None = None) -> Array:
        across = self.across(points)
        if costs is not None and self.landscape.plane.is_slice:
            with np.errstate(all="ignore"):
                return bounded(np.column_stack([across, self.scale(costs)]))
        return self._on_surface(across)

    def _on_surface(self, across: Array) -> Array:
        return np.concatenate(
            [across, interpolate(self.heights, across[..., 0], across[..., 1])[..., None]], axis=-1
        )

    def from_unit(self, unit: Array) -> Array:
        return self.projection.place(unit)

    def unobscured(self, unit: Array) -> Mask:
        # Off a slice a path passes through the surface, and in fog the hills are not drawn.
        if self.landscape.plane.is_slice or self.view.layers.fog:
            return super().unobscured(unit)
        return in_sight(self.heights, unit, self.projection.eye)

    def pick(self, x: float, y: float) -> Array | None:
        inside, _ = clip_to_unit(self.projection.ray(x, y)[None], 0.002)
        hit = first_hit(self.heights, inside[0]) if len(inside) else None
        return None if hit is None else self.landscape.from_unit(hit[:2].clip(0, 1))

    def route(self, track: Track) -> tuple[Array, Indices, Mask]:
        if self.landscape.plane.is_slice:
            return super().route(track)
        return self.memo.get(
            ("route", self.stage.tracks.index(track)),
            (track, self.landscape, self.scale),
            lambda: self._draped(track),
        )

    def _draped(self, track: Track) -> tuple[Array, Indices, Mask]:
        """Long steps are cut into short ones that follow the ground, so that none runs inside a hill."""
        across = self.across(track.points)
        kept = distinct(self._on_surface(across), 0.004)
        across, steps = across[kept], track.steps[kept]
        segments, inside = clip_to_unit(pairs(across), 1e-9)
        spans = lengths(segments[:, 1] - segments[:, 0])
        cuts = np.ceil(spans / max(_DRAPE_GAP, spans.sum() / _MOST_DRAPED)).astype(np.intp).clip(1)
        # A segment that does not begin where the last one ended gets a break and its own first point.
        fresh = np.concatenate([[True], ~inside_unit(across[1:-1])])[: len(inside)][inside]
        counts = cuts + 2 * fresh
        owner = np.repeat(np.arange(len(cuts)), counts)
        share = (np.arange(len(owner)) - np.repeat(np.cumsum(counts) - cuts - 1, counts)) / cuts[owner]
        points = segments[owner, 0] + share[:, None] * (segments[owner, 1] - segments[owner, 0])
        points[share < 0] = np.nan
        ends = np.flatnonzero(inside)[owner] + 1
        iterates = (share == 1) & inside_unit(across[ends])
        # The start comes first, so that it has its dot even before there is a step.
        unit = self._on_surface(np.concatenate([across[:1], points]))
        return unit, np.append(steps[0], steps[ends]), np.append(True, iterates)

    def paint_walker(self, ink: Ink, unit: Array, look: Look) -> None:
        if self.landscape.plane.is_slice:
            foot = self._on_surface(unit[:, :2])
            if np.isfinite(foot).all():
                ink.segments(self.from_unit(np.stack([unit, foot], axis=1)), self.theme.ink, 1.2, dashed=True)
                ink.markers(self.from_unit(foot), "circle", 2.5, self.theme.ink)
        super().paint_walker(ink, unit, look)

    def ground_key(self, step: int) -> object:
        return (
            self.placement,
            self.basins,
            self.view.layers.minima,
            self.view.layers.fog and (self.stage.tracks, step),
        )

    def paint_ground(self, ink: Ink, step: int) -> None:
        if self.style.axes:
            flat = [
                Axis(label, *span)
                for label, span in zip(self.landscape.plane.labels, self.landscape.range, strict=True)
            ]
            upright = Axis(self.scale.label("cost"), self.scale.low, self.scale.high, gain=self.scale.gain)
            Box(self.projection, (flat[0], flat[1], upright)).paint(ink, self.bounds)
        if self.style.vector or not self._paint_with_opengl(ink, step):
            paint_facets(ink, self._mesh(step, 30 if self.style.draft else 80), self.projection)
            if not self.style.draft and not self.view.layers.fog:
                lines = self._on_surface(self.landscape.level_segments)
                self.paint_levels(ink, lines[self.unobscured(lines.mean(axis=1))], 0.3, light=0.9)
        self.paint_minima(ink)
        if self.basins and self.key_room:
            self.basins.paint_key(ink, key_area(self.room.adjusted(0, 0, -KEY_WIDTH, 0), self.room))

    def _mesh(self, step: int, cells: int) -> Mesh:
        """With about `cells` a side, or all that were sampled."""

        def build() -> Mesh:
            size = len(self.heights)
            stride = next(
                stride for stride in range(max((size - 1) // cells, 1), 0, -1) if (size - 1) % stride == 0
            )
            heights, tones = self.heights[::stride, ::stride], self.landscape.tones[::stride, ::stride]
            colours = (
                self.basins.draped(self.landscape, len(heights))
                if self.basins
                else self.theme.ground_rgb(tones)
            )
            if fog:
                seen = clearing(self.stage, step)[::stride, ::stride]
                colours = colours + (1 - seen[..., None]) * (rgb(self.theme.panel) - colours)
                heights = np.where(seen > 0, heights, np.nan)
            return Mesh.lit(heights, colours, tones)

        fog = self.view.layers.fog and (self.stage.tracks, step)
        return self.memo.get(
            ("mesh", cells), (self.landscape, self.basins, self.scale, self.theme, fog), build
        )

    def prepare(self, step: int, scale: float) -> None:
        if graphics := renderer():
            self._draw(graphics, step, scale)

    def _size(self, scale: float) -> QSize:
        return QSize(round(self.width * scale), round(self.height * scale))

    def _draw(self, graphics: "Renderer", step: int, scale: float) -> bool:
        draft, size = self.style.draft, self._size(scale)
        # Smooth edges come from drawing larger and shrinking, which costs less than multisampling.
        finer = 1.0 if draft else float(np.clip(np.sqrt(2.4e6 / (size.width() * size.height())), 1, 2))
        finer = min(finer, graphics.largest / max(size.width(), size.height()))
        matrix = self.projection.clip_matrix(self.width, self.height)
        line = (*rgb(self.theme.ink), 0.45 * scale * finer)
        return graphics.draw(self._mesh(step, 80 if draft else 480), draft, matrix, size * finer, line)

    def _paint_with_opengl(self, ink: Ink, step: int) -> bool:
        graphics, scale = renderer(), ink.painter.deviceTransform().m11()
        if graphics is None or not self._draw(graphics, step, scale):
            return False
        image, size = graphics.image(), self._size(scale)
        if image.size() != size:
            image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        ink.painter.drawImage(QRectF(0, 0, size.width() / scale, size.height() / scale), image)
        return True
