"""On the way to another slide or file, the views do not draw the old one again."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from gdsim.app.session import Session

_LONGEST_MS = 120


class Curtain(QObject):
    """The new words and playhead would each call for a picture that only delays the right one."""

    def __init__(self, session: Session, board: QWidget) -> None:
        super().__init__(board)
        self._session, self._board = session, board
        self._timer = QTimer(self, singleShot=True, interval=_LONGEST_MS)
        self._timer.timeout.connect(self._lift)
        session.document.arrived.connect(self._drop)
        session.changed.connect(self._catch_up)

    @property
    def _behind(self) -> bool:
        stage = self._session.stage
        return stage is not None and stage.scene is not self._session.scene

    def _drop(self) -> None:
        if self._behind and not self._timer.isActive():
            self._board.setUpdatesEnabled(False)
            self._timer.start()

    def _catch_up(self) -> None:
        if self._timer.isActive() and not self._behind:
            self._lift()

    def _lift(self) -> None:
        self._timer.stop()
        self._board.setUpdatesEnabled(True)
