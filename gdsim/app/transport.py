"""The playback bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gdsim.app.commands.view import DETAILS, show_detail
from gdsim.app.playback import SPEEDS
from gdsim.app.session import Session
from gdsim.app.widgets.basic import Combo, ToolButton, label, stack
from gdsim.app.widgets.numbers import Slider
from gdsim.figures.cost import horizon

_ZEROS = str.maketrans("123456789", "000000000")


class Transport(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        playback = self._playback = session.playback
        self.start = ToolButton("start", "To the start", "To the start (Home)", lambda: playback.seek(0))
        self.back = ToolButton("back", "Step back", "Step back (Left)", lambda: playback.skip(-1))
        self.play = ToolButton("play", "Play", "Play or pause (Space)", playback.toggle, size=28)
        self.forward = ToolButton("forward", "Step", "Step (Right)", lambda: playback.skip(1))
        self.end = ToolButton("end", "To the end", "To the end (End)", lambda: playback.place(None))
        self.back.setAutoRepeat(True)
        self.forward.setAutoRepeat(True)
        self.scrubber = Slider("Playhead", "Drag to any step.")
        self.scrubber.slid.connect(lambda step, _: playback.seek(step))
        self.counter = label()
        self.counter.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Combo(
            "Speed", "How fast to play ([ and ]).", [(speed, f"{speed:g}×") for speed in SPEEDS]
        )
        self.speed.setMinimumContentsLength(4)
        self.speed.chosen.connect(playback.set_speed)
        self.explain = Combo("Explain", "Show why the point moves as it does.", DETAILS.items())
        self.explain.setMinimumContentsLength(11)
        self.explain.chosen.connect(lambda detail: show_detail(session, detail))
        buttons = stack(self.start, self.back, self.play, self.forward, self.end, across=True, spacing=0)
        row = stack(
            buttons, self.scrubber, self.counter, self.speed, self.explain, across=True, spacing=10, on=self
        )
        row.setStretchFactor(self.scrubber, 1)
        row.setContentsMargins(8, 4, 12, 0)
        playback.changed.connect(self._refresh)
        playback.moved.connect(self._follow)
        session.changed.connect(self._show_detail)
        self._refresh()
        self._show_detail()

    def _refresh(self) -> None:
        playback = self._playback
        self.play.set_picture("pause" if playback.playing else "play")
        self.play.setAccessibleName("Pause" if playback.playing else "Play")
        self.speed.set_value(playback.speed)
        self._follow()

    def _follow(self) -> None:
        playback, seen = self._playback, self._playback.seen
        # Before a reveal, neither the counter nor the handle's place tells how long the run is.
        end, total = (playback.last, f"{playback.last:,}") if seen is None else (horizon(seen), "?")
        self.scrubber.setRange(0, end)
        self.scrubber.show_position(playback.step)
        # A fixed size spares the whole window a new layout at every step.
        widest = f"{end:,} / {end:,}".translate(_ZEROS)
        self.counter.setFixedSize(
            self.fontMetrics().horizontalAdvance(widest) + 8, self.fontMetrics().height() + 4
        )
        self.counter.setText(f"{playback.step:,} / {total}")

    def _show_detail(self) -> None:
        self.explain.set_value(self._session.scene.view.detail)
