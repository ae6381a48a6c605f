"""Says over the views that a table is being read, and offers to stop."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import label, push_button, stack
from gdsim.app.widgets.progress import ProgressBar

_AFTER_MS = 250
_NAME_WIDTH = 320


def progress_bar(job: Job) -> ProgressBar:
    bar = ProgressBar()
    bar.setFixedWidth(160)
    job.progressed.connect(bar.show_fraction)
    return bar


class Notice(QFrame):
    def __init__(self, job: Job, window: QWidget) -> None:
        super().__init__(window, frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self._window = window
        self.text = label()
        self.cancel = push_button("Cancel", "Stop reading, and keep what is shown (Esc).", job.cancel)
        self._bar = progress_bar(job)
        row = stack(self.text, self._bar, self.cancel, across=True, spacing=14, on=self)
        row.setContentsMargins(18, 10, 12, 10)
        self.hide()
        QShortcut(Qt.Key.Key_Escape, self).activated.connect(job.cancel)
        self._delay = QTimer(self, singleShot=True, interval=_AFTER_MS)
        self._delay.timeout.connect(self._appear)
        job.ended.connect(self.withdraw)

    def announce(self, task: str, cancellable: bool = True) -> None:
        """It appears only if the work takes a while."""
        self.text.setText(
            self.fontMetrics().elidedText(f"{task}…", Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        )
        self._bar.setVisible(cancellable)
        self.cancel.setVisible(cancellable)
        self._delay.start()

    def withdraw(self) -> None:
        self._delay.stop()
        self.hide()

    def _appear(self) -> None:
        self.adjustSize()
        self.move((self._window.width() - self.width()) // 2, self._window.height() // 4)
        self.show()
        self.raise_()
