"""Tab goes through the controls as they are laid out. Qt's own order is that in which they were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def tab(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`."""
    stops = list(_stops(window))
    if not stops:
        return False
    here: QWidget | None = window.focusWidget()
    while here is not None and here not in stops:
        here = here.parentWidget()
    place = 0 if here is None else stops.index(here) + (1 if forward else -1)
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # or the style draws no ring
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[place % len(stops)].setFocus(reason)
    return True


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
        yield widget
    children = widget.findChildren(QWidget, options=_DIRECT)
    children.sort(key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *children]):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """Not by `itemAt`, whose wrappers outlive their items and are then taken for new objects."""
    if layout is not None:
        inner = layout.findChildren(QLayout, options=_DIRECT)
        parts: dict[int, QWidget | QLayout] = {layout.indexOf(each): each for each in widgets}
        parts |= {layout.indexOf(each): each for each in inner}
        for part in (parts[index] for index in sorted(parts) if index >= 0):
            yield from [part] if isinstance(part, QWidget) else _laid_out(part, widgets)
