"""A form built from a spec's declared settings."""

import re
from collections.abc import Iterable
from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QWidget

from gdsim.app.widgets.basic import Combo, clear, describe, label
from gdsim.app.widgets.numbers import Field, NumberSlider, parse_count
from gdsim.errors import InputError
from gdsim.settings import Display, Spec
from gdsim.text import parse_number

_SPELT = {"mse": "MSE", "sse": "SSE", "mae": "MAE", "relu": "ReLU", "numpy": "NumPy", "torch": "PyTorch"}


def _caption(text: str) -> QLabel:
    """Of one width, so that the fields of stacked forms line up."""
    caption = label(text)
    caption.setMinimumWidth(caption.fontMetrics().horizontalAdvance("Gradient at most") + 4)
    return caption


def form_layout(on: QWidget | None = None, rows: dict[str, QWidget] | None = None) -> QFormLayout:
    layout = QFormLayout(on, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for text, widget in (rows or {}).items():
        layout.addRow(_caption(text), widget)
    return layout


def choices_of(annotation: Any) -> list[object]:
    """The values that a Literal, or an optional one, allows."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    found = [choice for part in get_args(annotation) for choice in choices_of(part)]
    return [None, *found] if found and type(None) in get_args(annotation) else found


def choice_title(value: object) -> str:
    text = "automatic" if value is None else str(value).replace("-", " ")
    return " ".join(_SPELT.get(word.lower(), word) for word in text.capitalize().split())


class Form(QWidget):
    """Shows the settings of whatever spec it is given, and reports validated edits."""

    edited = Signal(object, str, object)  # the new spec, the setting's label, gesture
    refused = Signal(object)  # InputError

    def __init__(self) -> None:
        super().__init__()
        self._layout = form_layout(self)
        self._spec: Spec | None = None
        self._shape: object = None
        self._declared: dict[str, tuple[Display, Any]] = {}
        self.editors: dict[str, QCheckBox | Combo | Field | NumberSlider] = {}

    def show_spec(
        self, spec: Spec, names: Iterable[str] | None = None, automatic: dict[str, str] | None = None
    ) -> None:
        """`automatic` says what a setting that is left empty comes to."""
        displays = spec.settings()
        names = list(displays if names is None else names)
        self._spec = spec
        if self._shape != (type(spec), names):
            self._shape = (type(spec), names)
            self._build(type(spec), {name: displays[name] for name in names})
        for name, editor in self.editors.items():
            if isinstance(editor, QCheckBox):
                editor.setChecked(getattr(spec, name))
            else:
                editor.set_value(getattr(spec, name))
            if isinstance(editor, Field):
                editor.setPlaceholderText((automatic or {}).get(name, "off"))
            elif isinstance(editor, Combo) and name in (automatic or {}):
                editor.setItemText(0, f"Automatic: {(automatic or {})[name]}")

    def _build(self, kind: type[Spec], displays: dict[str, Display]) -> None:
        declared = {name: (each, kind.model_fields[name].annotation) for name, each in displays.items()}
        kept = {
            name: each for name, each in self.editors.items() if self._declared[name] == declared.get(name)
        }
        clear(self._layout, list(kept.values()))
        while self._layout.rowCount():
            self._layout.removeRow(0)
        self.editors, self._declared = {}, declared
        for name, display in displays.items():
            editor = self.editors[name] = kept.get(name) or self._editor(name, *declared[name])
            if isinstance(editor, QCheckBox):
                self._layout.addRow(editor)
                continue
            caption = _caption(
                display.label if display.symbol in display.label else f"{display.label} {display.symbol}"
            )
            if isinstance(editor, NumberSlider):
                self._layout.addRow(caption)
                self._layout.addRow(editor)
            else:
                self._layout.addRow(caption, editor)
        self.setVisible(bool(displays))

    def _editor(
        self, name: str, display: Display, annotation: Any
    ) -> QCheckBox | Combo | Field | NumberSlider:
        def change(value: object, gesture: object = None) -> None:
            assert self._spec is not None
            try:
                self.edited.emit(self._spec.replace(**{name: value}), display.label, gesture)
            except InputError as error:
                self.refused.emit(error)

        types = get_args(annotation) or (annotation,)
        if annotation is bool:
            box = QCheckBox(display.label)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            describe(box, display.label, display.help)
            box.clicked.connect(lambda: change(box.isChecked()))
            return box
        if choices := choices_of(annotation):
            combo = Combo(display.label, display.help, [(choice, choice_title(choice)) for choice in choices])
            combo.chosen.connect(change)
            return combo
        optional = type(None) in types
        if display.slider:
            slider = NumberSlider(
                display.label, display.help, display.slider, display.log, int in types, optional
            )
            slider.changed.connect(change)
            slider.field.refused.connect(self.refused)
            return slider
        if get_origin(annotation) is tuple:
            field = Field(display.label, display.help, _parse_counts, lambda counts: str(counts).strip("(),"))
        else:
            parse = str if annotation is str else parse_count if int in types else parse_number
            field = Field(display.label, display.help, parse, optional=optional)
        field.entered.connect(change)
        field.refused.connect(self.refused)
        return field


def _parse_counts(text: str) -> tuple[int, ...]:
    return tuple(parse_count(part) for part in re.split(r"[\s,;-]+", text.strip(" ,;")))
