"""Lessons, lectures and presenter mode."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication

from gdsim.app.actions import Command
from gdsim.app.desktop.home import settings
from gdsim.app.lecture.clicker import Clicker
from gdsim.app.lecture.desk import Desk
from gdsim.app.widgets.basic import ToolButton
from gdsim.app.window import Window

_LESSONS = "Open a ready-made lesson."


def install(window: Window) -> None:
    desk = Desk(window)
    show, document = desk.show, window.session.document
    click = Clicker(window, show).click

    def add(
        group: int,
        name: str,
        text: str,
        run: Callable[[], object],
        keys: Sequence[str] = (),
        tip: str = "",
        enabled: Callable[[], bool] | None = lambda: show.slide is not None,
    ) -> None:
        window.commands.add(Command(name, text, run, "Lecture", group, keys, tip, enabled=enabled))

    def lessons() -> None:
        desk.gallery.open()
        _ = desk.bar  # made now, so that the lesson need not wait for it

    def presenting() -> bool:
        return window.presenting

    add(0, "lessons", "Lessons…", lessons, ["Ctrl+L"], _LESSONS, None)
    add(1, "present", "Present", desk.present, ["F5", "Shift+F5"], "Full screen; Esc leaves.", None)
    _offer_displays(window)
    add(1, "spotlight", "Spotlight", lambda: desk.presenter.toggle_spotlight(), ["L"], "", presenting)
    add(1, "blank", "Blank the screen", lambda: desk.presenter.go_blank(), ["B", "."], "", presenting)
    add(2, "advance", "Next stop, answer or slide", partial(click, show.advance), ["PgDown"], "", None)
    add(2, "retreat", "Back", partial(click, show.back), ["PgUp"], "", None)
    add(2, "next-slide", "Next slide", partial(click, partial(show.turn, 1)), ["Ctrl+PgDown"])
    add(2, "previous-slide", "Previous slide", partial(click, partial(show.turn, -1)), ["Ctrl+PgUp"])
    add(2, "reveal", "Reveal or hide the answer", show.toggle_answer, ["V"], "", lambda: _asks(desk))
    add(2, "restore-slide", "Restore the slide", show.restore, ["R"], "Put the slide back as it was made.")
    add(3, "add-slide", "Add this scene as a slide", desk.add_slide, ["Ctrl+Shift+N"], "", None)
    add(3, "update-slide", "Update the slide", show.update, ["Ctrl+U"], "Put what is shown into the slide.")
    add(
        3,
        "edit-slides",
        "Edit slides",
        desk.toggle_editor,
        ["F2"],
        "Write, reorder and delete slides.",
        lambda: document.work.lecture is not None and not window.presenting,
    )
    add(3, "slide-earlier", "Move the slide up", partial(show.move, -1), ["Ctrl+Shift+PgUp"])
    add(3, "slide-later", "Move the slide down", partial(show.move, 1), ["Ctrl+Shift+PgDown"])
    add(3, "delete-slide", "Delete the slide", show.delete)
    window.side.problem_links.addWidget(ToolButton("", "Lessons", _LESSONS, lessons, "Lessons"))


def _asks(desk: Desk) -> bool:
    return desk.show.slide is not None and desk.show.slide.asks


def _offer_displays(window: Window) -> None:
    menu = window.commands.menu("Lecture/Present on", 1)

    def choose(name: str, _checked: bool = False) -> None:
        settings().setValue("display", name)

    def fill() -> None:
        menu.clear()
        titles = {"": "The display that the window is on"} | {
            screen.name(): f"{screen.name()} ({screen.size().width()}×{screen.size().height()})"
            for screen in QGuiApplication.screens()
        }
        chosen = settings().value("display")
        for name, title in titles.items():
            action = menu.addAction(title.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(name == (chosen if chosen in titles else ""))
            action.triggered.connect(partial(choose, name))

    menu.aboutToShow.connect(fill)
