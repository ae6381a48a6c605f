"""Questions, and waits that leave the window drawing."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QMessageBox, QProgressDialog, QWidget

from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import label
from gdsim.errors import InputError

T = TypeVar("T")
Role = QMessageBox.ButtonRole

_UNNOTICED_SECONDS = 0.05


def ask(parent: QWidget, text: str, detail: str, answers: dict[str, Role]) -> Role:
    """The role of the button that is chosen. Enter takes the first, and Esc the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "gdsim", f"{text}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, role) for answer, role in answers.items()]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    role = box.buttonRole(box.clickedButton() or buttons[-1])
    box.deleteLater()
    return role


def patiently(parent: QWidget, text: str, work: Callable[[], T], cancellable: bool = True) -> T:
    """Do `work` on a thread, behind a progress dialog if it takes long. Cancelling raises `InputError`."""
    results: list[T] = []
    errors: list[InputError] = []
    job = Job(parent)
    job.finished.connect(results.append)
    job.failed.connect(errors.append)
    job.start(lambda _: work())
    job.wait(_UNNOTICED_SECONDS)
    if job.running:
        dialog, loop = QProgressDialog(parent, maximum=0), QEventLoop()
        dialog.setWindowTitle("gdsim")
        dialog.setModal(True)
        dialog.setLabel(label(text))
        if cancellable:
            dialog.canceled.connect(job.cancel)
            dialog.rejected.connect(job.cancel)
        else:
            dialog.setCancelButtonText("")
            dialog.finished.connect(dialog.show, Qt.ConnectionType.QueuedConnection)
        job.ended.connect(loop.quit)
        dialog.show()
        loop.exec()
        dialog.hide()
        dialog.deleteLater()
    job.deleteLater()
    if not results:
        raise errors[0] if errors else InputError(f"{text.rstrip('…')} did not finish.")
    return results[0]
