"""What is shown, against a fresh computation of the scene."""

from dataclasses import fields, replace
from functools import partial

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QRegion
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QSlider,
    QWidget,
)

from gdsim.app.controls.base import Control, Group
from gdsim.app.controls.formula_entry import FormulaEntry
from gdsim.app.jobs import Job
from gdsim.app.widgets.basic import stack
from gdsim.app.widgets.numbers import Field
from gdsim.figures.canvas import Canvas
from gdsim.figures.figure import Frame, Style
from gdsim.figures.layout import FIGURES, arrange
from tests.user import pixels

# A trail that grows piece by piece has slightly other edges than one that is drawn at once.
_EDGE_SHADE = 90
_ODD_PIXELS = 12


def _same(what, shown, fresh):
    assert np.array_equal(shown, fresh, equal_nan=True), f"Stale {what}:\n{shown}\nis not\n{fresh}"


def check_dialogs(user):
    """One may open another, but two of the window's own are never on show together."""
    shown = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
    own = [each.windowTitle() for each in shown if each.parentWidget() is user.window]
    assert len(own) < 2, f"Stacked dialogs: {own}"


def check_numbers(stage, fresh, whole):
    """Unless `whole`, the user has cancelled what comes after the runs."""
    for track, expected in zip(stage.tracks, fresh.tracks, strict=True):
        run = track.run
        assert run.finished and run.spec == expected.run.spec and run.alpha == expected.run.alpha
        _same("path", run.path, expected.run.path)
        if run.problem.rows:  # a sum over rows rounds differently with the points that are costed beside it
            assert_allclose(track.costs, expected.costs, rtol=1e-9, atol=1e-15 * expected.costs[0])
        else:
            _same("costs", track.costs, expected.costs)
        assert run.verdict.sentence == expected.run.verdict.sentence
    assert stage.landscape.range == fresh.landscape.range
    if whole:
        _same("landscape", stage.landscape.costs, fresh.landscape.costs)
        assert type(stage.explored) is type(fresh.explored)
        for field in fields(fresh.explored) if fresh.explored else ():
            if isinstance(values := getattr(fresh.explored, field.name), np.ndarray):
                _same(f"exploration's {field.name}", getattr(stage.explored, field.name), values)


def check_main_controls(user, fresh):
    """Against the scene itself, which takes no time."""
    controls, run, transport = user.controls, fresh.runs[user.scene.selected], user.window.transport
    expected = {
        controls["alpha"].editor.field: run.spec.branches[-1].alpha if run.spec.branches else run.alpha,
        controls["noise"].editor.field: run.spec.noise.size,
        controls["noise-kind"].seed: user.scene.seed,
        **dict(zip(controls["start"].fields, run.path[0], strict=False)),
    }
    for field, value in expected.items():
        if field.isVisible() and not field.isModified():
            shown = float(field.text())
            assert abs(shown - value) <= 1e-11 * abs(value), f"{field.accessibleName()}: {shown} for {value}"
    if controls["formula"].isVisible() and not _half_typed(controls["formula"]):
        assert controls["formula"].entry.field.text() == run.problem.text
    if controls["optimizer"].isVisible():
        assert controls["optimizer"].combo.currentText() == run.spec.optimizer.title
    total = "?" if user.session.document.veiled else f"{fresh.last_step:,}"
    assert transport.counter.text() == f"{user.step:,} / {total}"


def _reading(widget):
    if isinstance(widget, QLineEdit):
        return widget.text(), widget.placeholderText()
    if isinstance(widget, QComboBox):
        return widget.currentText(), widget.count()
    if isinstance(widget, QListWidget):
        return widget.currentRow(), [widget.item(row).text() for row in range(widget.count())]
    if isinstance(widget, QAbstractButton):
        return widget.text(), widget.isChecked(), widget.isEnabled()
    return widget.value() if isinstance(widget, QSlider) else widget.text()


def _readings(control):
    for job in control.findChildren(Job):
        job.wait()
    kinds = QLineEdit | QComboBox | QListWidget | QAbstractButton | QSlider | QLabel
    shown = [each for each in control.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
    return sorted(f"{each.accessibleName()} {_reading(each)}" for each in shown)


def _half_typed(control):
    return any(field.isModified() for field in control.findChildren(Field)) or any(
        entry.mistake.isVisible() for entry in control.findChildren(FormulaEntry)
    )


def check_all_controls(user):
    """Each against a twin that has no past."""
    shown = [
        control
        for control in user.window.findChildren(Control)
        if control.parentWidget().isVisible() and not _half_typed(control)
    ]
    holder, twins = Group(), [type(control)(user.session) for control in shown]
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    stack(*twins, on=holder)
    holder.show()
    for widget in holder.findChildren(QWidget):  # a layout shows what is added to it later
        QCoreApplication.sendPostedEvents(widget, QEvent.Type.MetaCall)
    try:
        for control, twin in zip(shown, twins, strict=True):
            old, new = _readings(control), _readings(twin)
            assert old == new, f"Stale {type(control).__name__}:\n{old}\nis not\n{new}"
    finally:
        holder.deleteLater()
        QCoreApplication.sendPostedEvents(holder, QEvent.Type.DeferredDelete)


def _drawn_at_its_best(view):
    view.refine()
    if view.visibleRegion().isEmpty():  # Qt paints nothing under the blank screen
        view.grab()
    return view.finished


def check_pixels(user, fresh):
    views, scene = user.window.board.views, user.scene
    frame = Frame(fresh, scene.view, Style(user.session.theme))
    board = user.window.board
    assert list(views) == list(arrange(frame, board.width() + 1, board.height() + 1, whole=False))
    for name, view in views.items():
        QCoreApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
        view.repaint()
        user.until(partial(_drawn_at_its_best, view))
        if user.scene is not scene:  # a job has finished meanwhile, and made an edit
            return
        shown = QImage(view.size(), QImage.Format.Format_RGB32)
        view.render(shown, QPoint(), QRegion(), QWidget.RenderFlag.DrawWindowBackground)
        seen = user.session.playback.seen if name in ("cost", "table") else None
        styled = replace(frame, style=replace(frame.style, title_inset=view.title_inset, seen=seen))
        figure = FIGURES[name](styled, view.width() / view.scale, view.height() / view.scale)
        expected = Canvas().render(figure, user.step, view.scale)
        odd = (
            0 if shown == expected else (np.abs(pixels(shown) - pixels(expected)) > _EDGE_SHADE).any(-1).sum()
        )
        assert odd <= _ODD_PIXELS, f"Stale pixels in the {name} view:\n{odd} differ"
