"""Shows how a table was understood, and lets the user correct it and choose its columns."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from gdsim.app.data.lists import Picker
from gdsim.app.data.notice import progress_bar
from gdsim.app.data.preview import Preview
from gdsim.app.data.reading import Picks, Reading, for_the_window, read
from gdsim.app.data.summary import rows_skipped, rows_used
from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import Combo, describe, label, set_kind, stack
from gdsim.app.widgets.numbers import Field, parse_count
from gdsim.arrays import Progress
from gdsim.data.contents import SEPARATORS, ReadOptions
from gdsim.data.dataset import Dataset
from gdsim.errors import InputError

_SIZE = 940, 680
_CHOICES: dict[str, tuple[str, str, dict[object, str]]] = {
    "sheet": ("Sheet", "The workbook's sheet to read.", {}),
    "separator": (
        "Separator",
        "What stands between cells.",
        {mark: name.capitalize() for name, mark in SEPARATORS.items()},
    ),
    "header": ("First row", "Whether it holds the columns' names.", {True: "Names", False: "Data"}),
    "decimal": (
        "Decimal mark",
        "Of columns that do not show their own.",
        {"point": "Point: 1.5", "comma": "Comma: 1,5"},
    ),
}


class ColumnsDialog(QDialog):
    chosen = Signal(object)  # a Reading that has data

    def __init__(self, reading: Reading, present: Dataset | None, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Columns of {reading.name}")
        self.reading, self._present = reading, present
        self._options = reading.options
        self.job = Job(self)
        self.skip = Field(
            "Skip rows", "Lines to pass over first. Titles are usually found anyway.", parse_count
        )
        self.combos = {name: Combo(title, tip) for name, (title, tip, _) in _CHOICES.items()}
        self.skip.setFixedSize(90, self.combos["header"].sizeHint().height())
        self.options = {name: QWidget() for name in ("sheet", "skip_rows", "separator", "header", "decimal")}
        for name, holder in self.options.items():
            editor = self.combos.get(name, self.skip)
            stack(label(editor.accessibleName(), "muted"), editor, spacing=2, on=holder)
        self.preview, self.picker = Preview(), Picker()
        self.notes, self.summary = label(kind="muted", wrap=True), label(wrap=True)
        self.progress = progress_bar(self.job)
        buttons = QDialogButtonBox()
        self.fit = buttons.addButton("Fit", QDialogButtonBox.ButtonRole.AcceptRole)
        self.fit.setDefault(True)
        cancel = buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        describe(cancel, "Cancel", "Leave the scene as it is.")
        describe(self.fit, "Fit", "Fit the model to these columns.")
        foot = stack(self.summary, self.progress, buttons, across=True, spacing=12)
        foot.setStretch(0, 1)
        top = stack(*self.options.values(), None, across=True, spacing=12)
        column = stack(top, self.preview, self.notes, self.picker, foot, spacing=10, on=self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setStretchFactor(self.preview, 1)
        column.setStretchFactor(self.picker, 1)
        room = self.screen().availableSize()
        self.resize(min(_SIZE[0], room.width() - 40), min(_SIZE[1], room.height() - 80))
        for name, combo in self.combos.items():
            combo.setMinimumContentsLength(12)
            combo.chosen.connect(partial(self._correct, name))
        self.skip.entered.connect(partial(self._correct, "skip_rows"))
        self.skip.refused.connect(self._complain)
        self.picker.picked.connect(self._pick)
        self.job.finished.connect(self._show)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._show(reading)
        unclear = reading.table and any(column.problem for column in reading.table.columns)
        (self.combos["decimal"] if unclear and reading.mistake else self.picker.targets).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.preview.scroll_to_target()
        self.picker.targets.scroll_to_chosen()

    def _correct(self, name: str, value: object) -> None:
        reading = self.reading
        assert reading.source is not None
        try:
            self._options = replace(self._options, **{name: value})  # type: ignore[arg-type]
        except InputError as error:
            self._complain(error)
            return
        self.picker.setEnabled(False)
        self._start(partial(read, reading.name, reading.source, self._options, reading.picks))

    def _pick(self, picks: Picks) -> None:
        reading = self.reading
        self._start(lambda _: reading.choosing(picks))

    def _start(self, work: Callable[[Progress], Reading]) -> None:
        present = self._present
        self.job.start(lambda progress: work(progress).compared_with(present))
        self.fit.setEnabled(False)
        self.progress.show_fraction(0)
        self.progress.show()

    def _complain(self, error: InputError) -> None:
        self.summary.setText(str(error))
        set_kind(self.summary, "alarm")

    def _show(self, reading: Reading) -> None:
        self.reading, table = reading, reading.table
        self._show_options(table.options if table else ReadOptions())
        self.preview.show_reading(reading)
        self.picker.show_reading(reading)
        self.picker.setEnabled(True)
        self.picker.setVisible(table is not None)
        notes = [for_the_window(note) for note in table.notes[:3]] if table else []
        self.notes.setText(" ".join(note for note in notes if note != reading.mistake))
        self.notes.setVisible(bool(self.notes.text()))
        data = reading.data
        self.summary.setText(f"{rows_used(data)} {rows_skipped(data)}".strip() if data else reading.mistake)
        set_kind(self.summary, "" if reading.data else "alarm")
        self.fit.setEnabled(reading.data is not None)
        self.progress.hide()

    def _show_options(self, found: ReadOptions) -> None:
        self.skip.set_value(self._options.skip_rows)
        for name, combo in self.combos.items():
            titles: dict[object, str] = (
                {each: each for each in self.reading.sheets} if name == "sheet" else _CHOICES[name][2]
            )
            given, guess = getattr(self._options, name), getattr(found, name)
            automatic = (
                "Automatic" if guess is None or given is not None else f"{titles.get(guess, guess)} (found)"
            )
            combo.set_choices([(None, automatic), *titles.items()])
            combo.set_value(given)
        for name, holder in self.options.items():
            applies = {"sheet": bool(self.reading.sheets), "separator": not self.reading.sheets}.get(
                name, True
            )
            holder.setVisible(applies and self.reading.source is not None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter on a number that was refused must not fit the table as it was.
        if event.key() == Qt.Key.Key_Escape or not self.skip.isModified():
            super().keyPressEvent(event)

    def accept(self) -> None:
        if self.fit.isEnabled():
            super().accept()
            self.chosen.emit(self.reading)

    def reject(self) -> None:
        self.job.cancel()
        super().reject()
