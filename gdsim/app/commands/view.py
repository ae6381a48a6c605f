"""The View menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from gdsim.app.actions import Command
from gdsim.app.session import Session
from gdsim.app.views.terrain_view import TerrainView
from gdsim.app.widgets.form import choices_of
from gdsim.scene.schema import Scene
from gdsim.scene.view import Layers, View

if TYPE_CHECKING:
    from gdsim.app.window import Window

DETAILS = {"none": "Explain…", "step": "This step", "slice": "Along the step", "table": "Iterates"}
_TERRAIN = ("surface", "contour", "curve")
_LAYER_KEYS = {
    "ahead": "H",
    "minima": "M",
    "field": "G",
    "terms": "A",
    "curvature": "C",
    "probe": "P",
    "fog": "O",
}
_CHOICES: dict[str, tuple[str, ...]] = {
    "height": ("surface", "curve"),
    "plot": ("cost",),
    "cost_scale": ("cost",),
    "against": ("cost",),
}
_TITLES = {
    "auto": "Automatic",
    "log": "Logarithmic",
    "alpha": "Learning rate",
    "sharpness": "Sharpness against 2/α",
}


def show_detail(session: Session, detail: str) -> None:
    """The step's numbers come with their arrows, and go with them."""

    def change(scene: Scene) -> Scene:
        view = scene.view
        terms = detail == "step" if "step" in (detail, view.detail) else view.layers.terms
        return scene.with_view(detail=detail, layers=view.layers.replace(terms=terms), focus=None)

    session.edit("Explain", change)


def install(window: "Window") -> None:
    session = window.session

    def view() -> View:
        return session.scene.view

    def toggle_detail(detail: str) -> None:
        show_detail(session, "none" if view().detail == detail else detail)

    def toggle_layer(name: str, label: str) -> None:
        session.edit_view(label, layers=view().layers.replace(**{name: not getattr(view().layers, name)}))

    def holds(name: str, value: object) -> bool:
        return getattr(view(), name) == value

    def zoom(notches: float) -> None:
        shown = [each for each in window.board.views.values() if isinstance(each, TerrainView)]
        if shown:
            shown[-1].zoom(notches)

    def turn(around: float, up: float) -> None:
        session.edit_view("Orbit", turn, camera=view().camera.turned(around, up))

    def fill(place: int) -> None:
        names = list(window.board.views)
        if len(names) == 1 or place < len(names):
            window.board.toggle_fill(names[min(place, len(names) - 1)])

    add = window.commands.add
    views: tuple[str, ...]
    for (detail, text), key in zip(list(DETAILS.items())[1:], "ESI", strict=True):
        add(
            Command(
                f"detail-{detail}",
                text,
                partial(toggle_detail, detail),
                "View",
                0,
                [key],
                checked=partial(holds, "detail", detail),
            )
        )
    for name, display in Layers.settings().items():
        views = ("contour",) if name == "field" else (*_TERRAIN, "cost") if name == "ahead" else _TERRAIN
        checked = partial(lambda name: getattr(view().layers, name), name)
        add(
            Command(
                f"layer-{name}",
                display.label,
                partial(toggle_layer, name, display.label),
                "View",
                1,
                [_LAYER_KEYS[name]],
                display.help,
                checked,
                views=views,
            )
        )
    for name, views in _CHOICES.items():
        display = View.settings()[name]
        for value in map(str, choices_of(View.model_fields[name].annotation)):
            run = partial(session.edit_view, display.label, **{name: value})
            text = _TITLES.get(value, value.capitalize())
            add(
                Command(
                    f"{name}-{value}",
                    text,
                    run,
                    f"View/{display.label}",
                    2,
                    tip=display.help,
                    checked=partial(holds, name, value),
                    views=views,
                )
            )
    add(
        Command(
            "zoom-in", "Zoom in", partial(zoom, 2), "View", 3, [QKeySequence.StandardKey.ZoomIn, "Ctrl+="]
        ),
        Command("zoom-out", "Zoom out", partial(zoom, -2), "View", 3, [QKeySequence.StandardKey.ZoomOut]),
        Command(
            "reset-view",
            "Reset views",
            lambda: session.edit_view(
                "Reset views", range=None, camera=session.scene.home_camera, focus=None
            ),
            "View",
            3,
            ["Ctrl+0"],
        ),
    )
    for side, (around, up) in {"Left": (10, 0), "Right": (-10, 0), "Up": (0, -6), "Down": (0, 6)}.items():
        add(
            Command(
                f"turn-{side.lower()}",
                side,
                partial(turn, around, up),
                "View/Turn the surface",
                3,
                [f"Alt+{side}"],
            )
        )
    for place, word in enumerate(("first", "second", "third", "fourth")):
        add(
            Command(
                f"fill-{place + 1}",
                f"The {word} view, or all again",
                partial(fill, place),
                "View/Fill the window",
                3,
                [f"Ctrl+{place + 1}"],
            )
        )
