"""The equation, the errors and the key: beside the plot in a wide figure, else below it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from gdsim.arrays import Array
from gdsim.figures.fit import words
from gdsim.figures.fit.plot import class_look
from gdsim.figures.fit.shown import Records, Shown
from gdsim.figures.ink import SMALL, TEXT, Ink, elided, text_width
from gdsim.figures.theme import Look

_SWATCH = 19
_COLUMN = 58
_LABEL = 50
_FINE = 11
_LEAST_NUMBER = 40
_WIDE_NUMBER = -0.8888


@dataclass(frozen=True)
class Entry:
    """Of the key. A `look` with no marker is a dashed line."""

    text: str
    look: Look
    hollow: bool = False


def _flowed(widths: Sequence[float], room: float) -> list[list[int]]:
    """Positions of the pieces on each line."""
    lines: list[list[int]] = []
    used = np.inf
    for index, width in enumerate(widths):
        if used + width > room:
            lines.append([])
            used = 0
        lines[-1].append(index)
        used += width
    return lines


class Panel:
    """Its layout does not depend on the playhead, so nothing jumps while the numbers change."""

    def __init__(self, shown: Shown, key: Sequence[Entry], room: QRectF, batched: bool) -> None:
        self.shown, self.key = shown, key
        self.beside = room.width() >= 510 and room.width() > 1.45 * room.height()
        self.pitch = 15 if room.height() < 250 else 19
        self.sets = [("train", shown.train), ("test", shown.test)] if len(shown.test) else [("", shown.train)]
        outputs, self.width = len(shown.problem.output_names), room.width() - 12
        if self.beside:
            wanted = _LABEL + _COLUMN * (outputs + 1) if outputs > 1 else 215 + 30 * len(self.sets[1:])
            self.width = min(max(wanted, 0.24 * room.width()), 0.45 * room.width())
        self._notes = words.about_sample(shown)
        if self._notes[1:] and text_width(both := ". ".join(self._notes), _FINE) <= self.width:
            self._notes = [both]
        fixed = len(self.sets) + len(self._notes) + batched
        if self.beside:
            lines = int(room.height() / self.pitch) - fixed - 2
        else:
            lines = 3 + (outputs > 1) - (fixed > 2) + max(int(room.height() - 240) // 70, 0)
        widths = [_SWATCH + text_width(entry.text, SMALL) + 12 for entry in key]
        self._key_lines = _flowed(widths, self.width + 12)[: max(lines // 3, 1)]
        lines = max(lines - len(self._key_lines), 1 + (outputs > 1))
        self._letters = next((most for most in (24, 16) if len(self._equation_lines(most)) <= lines), 12)
        self._lines = self._equation_lines(self._letters)
        self._model_lines = min(2 + min(len(shown.train), 16) if outputs > 1 else len(self._lines), lines)
        if self.beside:
            self.left, self.top = room.right() - self.width - 4, room.top()
            self.rest = room.adjusted(0, 0, -self.width - 14, 0)
        else:
            height = (len(self._key_lines) + self._model_lines + fixed) * self.pitch
            self.left, self.top = room.left() + 6, room.bottom() - height
            self.rest = room.adjusted(0, 0, 0, -height - 2)

    def _equation_lines(self, letters: int) -> list[list[int]]:
        pieces = words.equation(self.shown, np.full(len(self.shown.problem.weights), _WIDE_NUMBER), letters)
        return _flowed([text_width(piece) + 4 for piece in pieces], self.width - 6)

    def paint(self, ink: Ink, w: Array, look: Look, batch: Records | None, about_batch: str) -> None:
        gap = self.pitch / 2 if self.beside else 0
        y = self.top + self.pitch / 2
        if not self.beside:
            y = self._paint_key(ink, y)
        if self.shown.several_outputs:
            self._paint_records(ink, y, w, look, batch)
        else:
            self._paint_equation(ink, y, w, look)
        y += self._model_lines * self.pitch + gap * bool(self._model_lines)
        y = (self._paint_errors_beside if self.beside else self._paint_errors_below)(ink, y, w)
        if self.beside:
            y = self._paint_key(ink, y + gap)
        if about_batch:
            text = elided(about_batch, self.width, SMALL)
            ink.text(self.left, y, text, size=SMALL, colour=look.colour)
        for line, note in enumerate(self._notes, bool(about_batch)):
            ink.text(self.left, y + line * self.pitch, note, size=_FINE, colour=ink.theme.muted)

    def _paint_equation(self, ink: Ink, y: float, w: Array, look: Look) -> None:
        pieces = words.equation(self.shown, w, self._letters)
        for row, line in enumerate(self._lines[: self._model_lines]):
            left_out, indent = len(pieces) - 1 - line[-1], 10 if row else 0
            if row < self._model_lines - 1 or not left_out:
                text = " ".join(pieces[index] for index in line)
            else:
                kept = line[: -1 if len(line) > 1 or row else None]
                text = " ".join(
                    [*(pieces[index] for index in kept), f"… {left_out + len(line) - len(kept):,} more"]
                )
            size = TEXT if text_width(text) <= self.width - indent else _FINE
            text = elided(text, self.width - indent, size)
            ink.text(self.left + indent, y + row * self.pitch, text, size=size, colour=look.colour)

    def _paint_records(self, ink: Ink, y: float, w: Array, look: Look, batch: Records | None) -> None:
        """The loss by record and output. Its corner is the cost."""
        train, muted = self.shown.train, ink.theme.muted
        records = train if batch is None else batch
        some = Records(records.problem, records.rows[: max(self._model_lines - 2, 0)])
        losses = train.losses(w)
        total = records.problem.model.loss.total
        rows = [(f"row {row + 1:,}", each) for row, each in zip(some.rows, some.losses(w), strict=True)]
        rows.append(("sum", losses.sum(axis=0)) if total else ("mean", losses.mean(axis=0)))
        first = max(_LABEL, text_width(f"row {self.shown.total:,}", SMALL))
        outputs = min(losses.shape[1], max(int((self.width - first) // (_COLUMN - 6)) - 1, 0))
        edges = self.left + np.linspace(first, min(self.width, 90 * (outputs + 2)), outputs + 2)[1:]
        ink.text(self.left, y, "error", size=SMALL, colour=muted)
        for index, x in enumerate(edges[:-1]):
            mark = class_look(ink.theme, index)
            ink.markers((x - 8, y), mark.marker, 4, mark.colour)
        ink.text(edges[-1], y, f"all {losses.shape[1]}", (1, 0.5), SMALL, muted)
        for name, values in rows:
            y += self.pitch
            last = values is rows[-1][1]
            ink.text(self.left, y, name, size=SMALL, colour=muted if last or batch is None else look.colour)
            for x, value in zip(edges, [*values[:outputs], values.sum()], strict=True):
                ink.text(x, y, words.compact(value), (1, 0.5), SMALL, bold=last)
        top = y - self.pitch / 2
        ink.segments([(self.left, top, edges[-1], top)], ink.theme.rule)

    def _paint_errors_beside(self, ink: Ink, y: float, w: Array) -> float:
        first = 24 * len(self.sets[1:])
        edges = self.left + np.linspace(first, min(self.width, 300), 4)[1:]
        for x, name in zip(edges, words.error_names(self.shown), strict=True):
            ink.text(x, y, name, (1, 0.5), SMALL, ink.theme.muted)
        for name, records in self.sets:
            y += self.pitch
            ink.text(self.left, y, name, size=SMALL, colour=ink.theme.muted)
            for x, value in zip(edges, words.errors(self.shown, records, w), strict=True):
                ink.text(x, y, value, (1, 0.5), bold=True)
        return y + self.pitch

    def _paint_errors_below(self, ink: Ink, y: float, w: Array) -> float:
        names, first = words.error_names(self.shown), 34 * len(self.sets[1:])
        widths = np.array([text_width(name, SMALL) + 5 for name in names])
        kept = slice(None)
        if self.width - first - widths.sum() < 3 * _LEAST_NUMBER:  # two that can be read, not three
            kept = slice(2) if self.shown.classes else slice(1, 3)
        widths = widths[kept]
        spare = min((self.width - first - widths.sum()) / len(widths), 90)
        for label, records in self.sets:
            ink.text(self.left, y, label, size=SMALL, colour=ink.theme.muted)
            x = self.left + first
            values = words.errors(self.shown, records, w)[kept]
            for name, width, value in zip(names[kept], widths, values, strict=True):
                ink.text(x, y, name, size=SMALL, colour=ink.theme.muted)
                size = min(SMALL, int(SMALL * (spare - 4) / text_width(value, SMALL, True)))
                ink.text(x + width, y, value, size=max(size, 7), bold=True)
                x += width + spare
            y += self.pitch
        return y

    def _paint_key(self, ink: Ink, y: float) -> float:
        for line in self._key_lines:
            x = self.left
            for entry in (self.key[index] for index in line):
                look = entry.look
                if not look.marker:
                    ink.segments([(x, y, x + _SWATCH - 4, y)], look.colour, 1.3, dashed=True)
                elif entry.hollow:
                    ink.markers((x + 7, y), look.marker, 3.8, None, look.colour, 1.2)
                else:
                    ink.markers((x + 7, y), look.marker, 4, look.colour)
                text = elided(entry.text, self.width - _SWATCH, SMALL)
                ink.text(x + _SWATCH, y, text, size=SMALL, colour=ink.theme.muted)
                x += _SWATCH + text_width(text, SMALL) + 12
            if line is self._key_lines[-1] and line[-1] < len(self.key) - 1:
                ink.text(x - 9, y, "…", size=SMALL, colour=ink.theme.muted)
            y += self.pitch
        return y
