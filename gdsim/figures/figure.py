"""What every figure is: a ground, trails that grow with the playhead, and marks that move with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.engine.stage import Stage, Track
from gdsim.figures.ink import SMALL, TITLE, Ink, abridged, elided, text_width
from gdsim.figures.theme import LIGHT, Look, Theme, faded
from gdsim.figures.trail import Trail
from gdsim.scene.view import View

T = TypeVar("T")

_DETAIL = r",? (through|within|after) [^.]*"  # what a subtitle can best do without


@dataclass(frozen=True)
class Style:
    theme: Theme = LIGHT
    axes: bool = True
    colour_bar: bool = True
    title: bool = True
    tags: bool = True  # words beside the walkers and over the plot
    legend: bool = True  # beside the cost plot, where there are several runs
    title_inset: float = 0  # kept free at the right of the title, for the window's buttons
    draft: bool = False  # the user is dragging: speed before polish
    vector: bool = False  # no bitmaps where paths can do
    seen: int | None = None  # before a reveal: axes and tables tell nothing of the steps after this one


@dataclass(frozen=True, eq=False)
class Frame:
    """What is drawn, but for the playhead. `view` may be newer than the stage's own."""

    stage: Stage
    view: View
    style: Style

    @property
    def selected(self) -> int:
        return min(self.view.selected, len(self.stage.tracks) - 1)

    @property
    def track(self) -> Track:
        return self.stage.tracks[self.selected]

    def look(self, index: int) -> Look:
        return self.style.theme.look(index, self.stage.tracks[index].run.spec.ghost)

    def explained(self, step: int) -> int:
        """The step whose update is explained: the playhead's, or at the end of the run the last."""
        return max(min(step, self.track.run.steps - 1), 0)


class Memo:
    """Results that outlive a figure. Each slot keeps the last one, until its key changes."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}

    def get(self, slot: Hashable, key: object, compute: Callable[[], T]) -> T:
        kept = self._slots.get(slot)
        if kept is None or kept[0] != key:
            kept = self._slots[slot] = (key, compute())
        return kept[1]

    def holds(self, slot: Hashable, key: object) -> bool:
        return slot in self._slots and self._slots[slot][0] == key


class Figure(ABC):
    """One view of a frame at one size. It is cheap to make, and a new one is made for each edit."""

    name: ClassVar[str]
    has_draft: ClassVar[bool] = False  # whether `Style.draft` changes its ground

    def __init__(self, frame: Frame, width: float, height: float, memo: Memo | None = None) -> None:
        self.frame = frame
        self.stage = frame.stage
        self.view = frame.view
        self.style = frame.style
        self.theme = frame.style.theme
        self.width = width
        self.height = height
        self.memo = memo or Memo()

    @cached_property
    def bounds(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    @cached_property
    def room(self) -> QRectF:
        """What is left for the plot and its labels."""
        return self.bounds.adjusted(8, 36 if self.style.title else 10, -8, -6)

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def subtitle(self) -> str:
        """What the reader must know to read the figure rightly, such as a stride or a slice."""
        return ""

    @abstractmethod
    def ground_key(self, step: int) -> object:
        """Equal for two figures of one class, size and style only if their grounds look the same."""

    @abstractmethod
    def paint_ground(self, ink: Ink, step: int) -> None: ...

    @cached_property
    def trails(self) -> list[Trail]:
        """In drawing order. Return the same objects while they look the same: their pixels are kept."""
        return []

    @abstractmethod
    def paint_marks(self, ink: Ink, step: int) -> None: ...

    @property
    def ready(self) -> bool:
        """Whether the ground can be drawn at its best without a wait."""
        return True

    def prepare(self, step: int, scale: float) -> None:  # noqa: B027
        """Begin what can be done of the ground ahead of `paint_ground`, at `scale` pixels a unit."""

    @property
    def shows_ahead(self) -> bool:
        return self.view.layers.ahead and not self.view.layers.fog

    @cached_property
    def order(self) -> list[int]:
        """From the bottom up. Short paths lie on long ones, which would hide them on a shared line."""
        tracks = self.stage.tracks
        with np.errstate(all="ignore"):
            keys = [(not track.run.spec.ghost, -np.ptp(track.points, axis=0).sum()) for track in tracks]
        return sorted(range(len(tracks)), key=keys.__getitem__)

    def paint_heading(self, ink: Ink) -> None:
        if self.style.title:
            title = elided(self.title, self.width - 28 - self.style.title_inset, TITLE, True)
            ink.text(14, 18, title, size=TITLE, bold=True)
            left = 26 + text_width(title, TITLE, True)
            ink.text(
                left,
                19,
                abridged(self.subtitle, _DETAIL, self.width - left - 8 - self.style.title_inset, SMALL),
                size=SMALL,
                colour=self.theme.muted,
            )
        elif self.subtitle and self.style.tags:
            ink.tag(self.width, 0, self.subtitle, self.bounds, (1, 0), self.theme.muted)

    def paint_ahead(self, ink: Ink, trail: Trail) -> None:
        """The whole path, faintly: the trail covers the part that has been walked."""
        ink.segments(trail.segments, faded(trail.look.colour, 0.5), 1)

    def paint(self, ink: Ink, step: int) -> None:
        """Draw it all, with nothing cached. The background is the caller's."""
        self.paint_ground(ink, step)
        for trail in self.trails:
            if self.shows_ahead and len(trail.segments) and trail.segment_steps[-1] > step:
                self.paint_ahead(ink, trail)
        for trail in self.trails:
            trail.paint(ink, -1, step)
        self.paint_marks(ink, step)
        self.paint_heading(ink)

    def read_out(self, x: float, y: float) -> str:
        """What lies under the pointer."""
        return ""
