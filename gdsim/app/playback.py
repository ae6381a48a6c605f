"""The playhead. It only indexes runs that are already computed."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)
_RUN_SECONDS = 7
_SLOWEST_RATE = 2.5


class Playback(QObject):
    moved = Signal()
    changed = Signal()  # playing, speed or length

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.last = 0
        self.speed = 1.0
        # None follows the end. A number is kept even while an edit makes the runs too short for it.
        self.position: int | None = None
        self._veiled = False
        self._furthest = 0  # since the playhead was last placed
        self._owed = 0.0
        self._ticked = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        return self.last if self.position is None else min(self.position, self.last)

    @property
    def seen(self) -> int | None:
        """While the runs' ends are a secret, the furthest step that the class has been shown."""
        return min(max(self._furthest, self.step), self.last) if self._veiled else None

    def veil(self, veiled: bool) -> None:
        if veiled != self._veiled:
            self._veiled = veiled
            self.changed.emit()
            self.moved.emit()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def rate(self) -> float:
        """Steps a second. At normal speed any run, short or long, takes a few seconds."""
        return self.speed * max(self.last / _RUN_SECONDS, _SLOWEST_RATE)

    def set_last(self, last: int) -> None:
        if last != self.last:
            self.last = last
            self.changed.emit()
            self.moved.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))])

    def place(self, position: int | None) -> None:
        """Put the playhead where a scene has it, even before that scene's runs have arrived."""
        self._furthest = 0
        self._move(position)

    def seek(self, step: int) -> None:
        self._furthest = max(self._furthest, self.step)
        self._move(None if step >= self.last else max(step, 0))

    def _move(self, position: int | None) -> None:
        self.pause()
        self.position = position
        self.moved.emit()

    def skip(self, steps: int) -> None:
        self.seek(self.step + steps)

    def play(self) -> None:
        if self.step >= self.last:
            self.place(0)
        self._owed, self._ticked = 0.0, time.perf_counter()
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def _tick(self) -> None:
        now = time.perf_counter()
        self._owed += min(now - self._ticked, 0.25) * self.rate
        self._ticked = now
        steps, self._owed = divmod(self._owed, 1)
        if self.step + steps >= self.last:
            self.place(None)
        elif steps:
            self.position = self.step + int(steps)
            self.moved.emit()
