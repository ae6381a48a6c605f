import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPoint

from gdsim.optimizers.base import Optimizer
from gdsim.problems.surfaces import SURFACES
from gdsim.scene.schema import MAX_RUNS
from gdsim.settings import setting
from tests.user import coloured, pixels


@pytest.fixture
def german():
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(QLocale.system())


def test_alpha_reads_the_same_in_any_locale(german, user):
    field = user.controls["alpha"].editor.field
    for text, alpha in (("1e-3", 0.001), ("0.002", 0.002), ("0,003", 0.003)):
        user.type(field, text)
        assert user.run.path[1] == pytest.approx(np.array([-5, 5]) * (1 - 2 * alpha), rel=1e-15)


@pytest.mark.parametrize(
    ("control", "text", "cause"),
    [("alpha", "-1", "not -1"), ("alpha", "nan", "not a finite number"), ("steps", "1e12", "10000000")],
)
def test_a_bad_number_is_named_and_changes_nothing(user, control, text, cause):
    user.click(user.window.side.more_button)
    before, widget = user.scene, user.controls[control]
    user.type(widget.editor.field if control == "alpha" else widget.form.editors["steps"], text)
    assert cause in user.status.replace("10,000,000", "10000000")
    assert user.scene == before
    assert user.session.document.undo_label is None


def test_dragging_alpha_redraws_the_whole_path_keeps_the_playhead_and_is_one_undo(user):
    before, slider, seen = user.scene, user.controls["alpha"].editor.slider, []
    user.press("Home", "Right", "Right", "Right")

    def check():
        seen.append(user.run.alpha)
        assert user.run.path[-1, 1] == pytest.approx(5 * (1 - 2 * seen[-1]) ** user.run.steps, rel=1e-9)
        assert user.step == 3

    user.drag(slider, *(QPoint(x, 10) for x in (20, 40, 60, 80)), each=check)
    assert seen == sorted(set(seen))
    user.press("Ctrl+Z")
    assert user.scene == before
    user.command("redo")
    assert user.run.alpha == seen[-1]


def test_divergence_is_named_leaves_the_view_alone_and_has_a_remedy(user):
    view = user.session.stage.landscape.range
    assert user.controls["alpha"].limit.text() == "limit 1"
    user.type(user.controls["alpha"].editor.field, "1.1")
    assert user.status == "Diverged: α = 1.1 is above this surface's limit of 1."
    assert user.session.stage.landscape.range == view
    for name in ("surface", "contour"):
        assert coloured(user.look(name), user.session.theme.runs[0]).sum() > 300
    user.click(user.window.status.remedy)
    assert user.run.alpha == 0.5
    assert user.status.startswith("Reached a minimum at (0, 0)")


def test_noise_is_seeded_and_can_be_rolled_again(user):
    user.type(user.controls["noise"].editor.field, "0.1")
    first = user.run.path
    kicks = first[1:] - 0.8 * first[:-1]
    assert 0.08 < np.abs(kicks).max() <= 0.1 + 1e-12
    user.click(user.controls["noise"].reroll)
    assert (user.run.path[1:] != first[1:]).all()
    user.press("Ctrl+Z")
    assert (user.run.path == first).all()


def test_a_start_typed_outside_the_view_brings_the_view_along(user):
    user.type(user.controls["start"].fields[0], "-40")
    assert user.run.path[0].tolist() == [-40, 5]
    assert user.session.stage.landscape.range[0][0] < -40


def test_runs_are_duplicated_edited_apart_and_limited(user):
    runs = user.controls["runs"]
    user.click(runs.add)
    user.type(user.controls["alpha"].editor.field, "0.6")
    assert [run.alpha for run in user.session.stage.runs] == [0.1, 0.6]
    picture = user.look("contour")
    assert all(coloured(picture, colour).sum() > 30 for colour in user.session.theme.runs[:2])
    user.click(runs.list.viewport(), runs.list.visualItemRect(runs.list.item(0)).center())
    assert user.controls["alpha"].editor.field.text() == "0.1"
    for _ in range(MAX_RUNS - 1):
        user.click(runs.add)
    assert len(user.scene.runs) == MAX_RUNS
    assert "at most 12 runs" in user.status
    user.click(runs.remove)
    assert len(user.scene.runs) == MAX_RUNS - 1


def test_the_gallery_shows_thumbnails_and_switches_surface(user):
    picker = user.controls["surface"]
    user.type(user.controls["alpha"].editor.field, "0.9")
    user.click(picker.button)
    items = picker.gallery.list
    assert items.count() == len(SURFACES) >= 20
    user.until(lambda: pixels(items.item(2).icon().pixmap(124, 88).toImage()).std() > 10)
    item = items.item(list(SURFACES).index("himmelblau"))
    user.click(items.viewport(), items.visualItemRect(item).center())
    assert user.scene.problem.name == "himmelblau"
    assert user.run.verdict.kind == "minimum"


def test_every_optimizer_can_be_chosen_and_gets_its_form(user):
    user.click(user.window.side.more_button)
    for kind in Optimizer.registry.values():
        user.choose(user.controls["optimizer"].combo, kind.title)
        assert type(user.run.spec.optimizer) is kind
        assert user.run.costs[-1] < user.run.costs[0] / 2
        if others := set(kind.settings()) - {"alpha"}:
            assert set(user.controls["settings"].form.editors) == others


def test_a_new_optimizer_reaches_the_form_and_the_explainer(open_window, monkeypatch):
    monkeypatch.setattr(Optimizer, "registry", dict(Optimizer.registry))

    class Shrink(Optimizer):
        name = "shrink"
        title = "Shrink"
        share: float = setting(0.5, "Share", "How much is taken off.", slider=(0, 1))

        def update(self, w, g, state, alpha, t, probe):
            return -self.share * w, state

    user = open_window()
    user.choose(user.controls["optimizer"].combo, "Shrink")
    user.click(user.window.side.more_button)
    user.type(user.controls["settings"].form.editors["share"].field, "0.25")
    assert user.run.path[1].tolist() == [-3.75, 3.75]
    user.press("Home", "E")
    assert coloured(user.look("contour"), user.session.theme.term("gradient")).sum() > 50
    assert user.look("step").std() > 10


def test_a_schedule_is_set_and_plotted(user):
    user.click(user.window.side.more_button)
    schedule = user.controls["schedule"]
    user.choose(schedule.combo, "Exponential decay")
    user.type(schedule.form.editors["gamma"].field, "0.5")
    user.click(schedule.plot)
    assert user.view("cost").figure.title == "Learning rate by step"
    assert user.session.frame.track.series("alpha").values[:3].tolist() == [0.1, 0.05, 0.025]


def test_a_ghost_stays_and_a_branch_keeps_the_velocity(user):
    user.choose(user.controls["optimizer"].combo, "Momentum")
    user.type(user.controls["alpha"].editor.field, "0.01")
    user.press("Ctrl+G", "Home", "Right", "Right", "Ctrl+B")
    user.type(user.controls["alpha"].editor.field, "0.2")
    trunk, ghost, branch = user.session.stage.runs
    assert ghost.spec.ghost
    assert (ghost.path == trunk.path).all()
    assert (branch.path[:3] == trunk.path[:3]).all()
    # The same velocity at 20 times the α is 20 times the step.
    assert branch.path[3] - branch.path[2] == pytest.approx(20 * (trunk.path[3] - trunk.path[2]))


def test_a_long_run_shows_progress_and_can_be_cancelled(user):
    status = user.window.status
    user.session.edit_run("Steps", steps=10_000_000)
    user.until(lambda: status.busy and 0 < user.run.steps < user.run.planned_steps)
    assert status.progress.isVisible()
    user.click(status.cancel)
    assert 0 < user.run.steps < 10_000_000
    assert user.scene.runs[0].steps == user.run.steps
    assert not status.progress.isVisible()


def test_a_duplicate_starts_with_its_original_after_the_formula_is_edited(user):
    user.press("Ctrl+D")
    user.type(user.controls["formula"].entry.field, "(x - 30)^2 + y^2")
    first, second = user.session.stage.runs
    assert first.path[0].tolist() == second.path[0].tolist()


def test_more_comes_into_sight_in_a_low_window(open_window):
    user = open_window(size=(900, 480))
    side = user.window.side
    side.ensureWidgetVisible(side.more_button, 0, 0)
    user.click(side.more_button)
    user.until(lambda: not user.controls["steps"].visibleRegion().isEmpty(), 2)


def test_an_alpha_of_zero_has_the_usual_slider_whatever_came_before(user):
    editor = user.controls["alpha"].editor
    usual = editor.interval
    for text in ("1e-300", "0"):
        user.type(editor.field, text)
    assert (editor.interval, editor.slider.value()) == (usual, 0)
