"""The Run and Edit menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from gdsim.app import edits
from gdsim.app.actions import Command
from gdsim.app.controls import runs
from gdsim.app.controls.run import reroll

if TYPE_CHECKING:
    from gdsim.app.window import Window


def install(window: "Window") -> None:
    session, playback, document = window.session, window.session.playback, window.session.document

    def scale_alpha(factor: float) -> None:
        if (alpha := edits.last_alpha(session.spec, session.run)) is not None:
            session.edit(
                "Learning rate", lambda scene: edits.with_alpha(scene, float(f"{alpha * factor:.3g}"))
            )

    def select(offset: int) -> None:
        session.edit_view(
            "Select run", select, selected=(session.scene.selected + offset) % len(session.scene.runs)
        )

    def several() -> bool:
        return len(session.scene.runs) > 1

    def name_history() -> None:
        for name, label in (("undo", document.undo_label), ("redo", document.redo_label)):
            window.commands[name].setText(f"{name.capitalize()} {label or ''}".strip().replace("&", "&&"))

    window.commands.add(
        Command(
            "undo",
            "Undo",
            document.undo,
            "Edit",
            0,
            [QKeySequence.StandardKey.Undo],
            enabled=lambda: document.undo_label is not None,
        ),
        Command(
            "redo",
            "Redo",
            document.redo,
            "Edit",
            0,
            [QKeySequence.StandardKey.Redo],
            enabled=lambda: document.redo_label is not None,
        ),
        Command("play", "Play or pause", playback.toggle, "Run", 0, ["Space"]),
        Command("forward", "Step", partial(playback.skip, 1), "Run", 0, ["Right"]),
        Command("back", "Step back", partial(playback.skip, -1), "Run", 0, ["Left"]),
        Command("forward-ten", "Ten steps", partial(playback.skip, 10), "Run", 0, ["Shift+Right"]),
        Command("back-ten", "Ten steps back", partial(playback.skip, -10), "Run", 0, ["Shift+Left"]),
        Command("start", "To the start", partial(playback.seek, 0), "Run", 0, ["Home"]),
        Command("end", "To the end", partial(playback.place, None), "Run", 0, ["End"]),
        Command("faster", "Faster", partial(playback.change_speed, 1), "Run", 0, ["]", "Up"]),
        Command("slower", "Slower", partial(playback.change_speed, -1), "Run", 0, ["[", "Down"]),
        Command("alpha-up", "Double α", partial(scale_alpha, 2), "Run", 1, ["+", "="]),
        Command("alpha-down", "Halve α", partial(scale_alpha, 0.5), "Run", 1, ["-"]),
        Command(
            "reroll", "Roll again", partial(reroll, session), "Run", 1, ["D"], "Draw new random numbers."
        ),
        Command(
            "remedy",
            "Apply the remedy",
            window.status.apply_remedy,
            "Run",
            1,
            ["T"],
            enabled=lambda: window.status.remedy.isVisibleTo(window.status),
        ),
        Command("add-run", "Duplicate this run", partial(runs.duplicate_run, session), "Run", 2, ["Ctrl+D"]),
        Command(
            "remove-run",
            "Remove this run",
            partial(runs.remove_run, session),
            "Run",
            2,
            ["Del"],
            enabled=several,
        ),
        Command("next-run", "Select the next run", partial(select, 1), "Run", 2, ["N"], enabled=several),
        Command("ghost", "Pin as ghost", partial(runs.pin_ghost, session), "Run", 2, ["Ctrl+G"]),
        Command("branch", "Branch at the playhead", partial(runs.branch_here, session), "Run", 2, ["Ctrl+B"]),
    )
    window.commands.menu("Edit").aboutToShow.connect(name_history)
