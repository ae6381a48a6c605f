"""Going through a lecture with a clicker."""

from PySide6.QtWidgets import QApplication

from gdsim.scene.file import Lecture, Slide
from tests.teacher import LECTURE, UNCOMPUTABLE, alpha_of, bowl, set_alpha
from tests.user import pixels


def place(user):
    return user.document.work.slide, user.step


def test_the_clicker_goes_through_stops_reveal_and_slides_and_back(teach):
    user = teach()
    assert place(user) == (0, 0)
    user.press("PgDown", "PgDown")
    assert place(user) == (0, 2)
    user.press("PgDown")
    assert user.session.playback.playing
    user.press("PgDown")
    assert (place(user), user.session.playback.playing) == ((0, 200), False)
    user.press("PgDown")
    assert (place(user), user.document.veiled) == ((1, 0), True)
    user.press("PgDown", "PgDown")
    assert (place(user), user.document.veiled) == ((1, 12), False)
    user.press("PgDown", "PgDown")
    assert (place(user), user.status) == ((2, 3), "This is the last slide.")
    user.press("PgUp")
    assert (place(user), user.document.veiled) == ((1, 0), True)
    user.press("PgUp")
    assert place(user) == (0, 200)
    user.press("PgUp", "PgUp", "PgUp", "PgUp")
    assert place(user) == (0, 0)
    assert (user.document.undo_label, user.document.modified) == (None, False)


def test_playing_ends_exactly_on_the_stop_and_stops_past_the_end_are_one(teach):
    user = teach(Lecture(slides=(Slide(scene=bowl(0.01, 900), stops=(77, 950, 990)), Slide(scene=bowl(0.5)))))
    user.session.playback.set_speed(10.0)
    for stop in (77, 900):
        user.press("PgDown")
        user.until(lambda: not user.session.playback.playing)
        assert place(user) == (0, stop)
    user.press("PgDown")
    assert place(user) == (1, 12)


def test_a_lone_scene_is_stepped(teach):
    user = teach(None)
    user.press("Home", "PgDown", "PgDown", "PgUp")
    assert user.step == 1


def test_the_clicker_works_whatever_has_the_focus_and_changes_no_value(teach):
    user = teach(Lecture(slides=(Slide(scene=bowl(0.1, 300), stops=tuple(range(300))),)))
    user.press("F2")
    user.click(user.window.side.more_button)
    work, widget, tried = user.document.work, user.window.board, 0
    while (widget := widget.nextInFocusChain()) is not user.window.board:
        if widget.isVisible() and widget.isEnabled() and widget.focusPolicy().value & 1:
            widget.setFocus()
            user.press("PgDown")
            tried += 1
            assert (user.step, user.document.work) == (tried, work), widget.accessibleName()
    assert tried > 30


def test_page_keys_that_are_no_click_change_no_value(teach):
    user = teach(None)
    user.press("Ctrl+D")
    work = user.document.work
    for widget in (
        user.controls["alpha"].editor.slider,
        user.controls["optimizer"].combo,
        user.controls["runs"].list,
    ):
        widget.setFocus()
        user.press("Shift+PgDown", "Shift+PgUp", "Shift+PgUp")
        assert user.document.work is work
    user.command("export")
    choices = QApplication.activeModalWidget().choices
    choices.activateWindow()
    choices.format.setFocus()
    user.until(choices.format.hasFocus)
    user.press("PgDown")
    assert choices.kind == "png"


def test_nothing_tells_a_runs_length_or_its_costs_before_the_reveal(teach):
    def shown(alpha, steps):
        scene = bowl(alpha, steps).with_view(detail="table")
        user = teach(Lecture(slides=(Slide(scene=scene, question="How long?"),)))
        transport, numbers = user.window.transport, user.look("table")[:, :60].tobytes()
        cost = user.look("cost").tobytes()
        return user, (transport.counter.text(), transport.scrubber.maximum(), cost, numbers)

    (_, falling), (user, rising) = shown(0.1, 2), shown(1.1, 40)
    assert falling == rising and rising[0] == "0 / ?"
    user.press("Shift+Right", "Shift+Right", "Left")
    axes = user.view("cost").figure.axes
    assert (user.window.transport.counter.text(), axes.x.high) == ("19 / ?", 20)
    user.press("V", "End")
    assert (user.window.transport.counter.text(), user.view("cost").figure.axes.x.high) == ("40 / 40", 40)


def test_the_old_slide_is_not_drawn_again_on_the_way_to_the_next(teach):
    user = teach()
    board = user.window.board
    user.window.commands["next-slide"].trigger()
    assert not board.updatesEnabled()
    user.session.settle()
    assert board.updatesEnabled()


def test_the_clicker_drops_a_half_typed_number_and_closes_an_open_list(teach):
    user = teach()
    field = user.controls["alpha"].editor.field
    user.type(field, "7", enter=False)
    user.press("PgDown")
    assert (user.step, alpha_of(user.scene), field.text()) == (1, 0.1, "0.1")
    user.controls["optimizer"].combo.showPopup()
    user.wait()
    user.press("PgDown")
    assert (user.step, QApplication.activePopupWidget(), user.document.undo_label) == (2, None, None)


def test_nothing_gives_the_answer_away(teach):
    user = teach()
    user.press("Ctrl+PgDown")
    words = user.desk.bar.words
    user.until(lambda: words.ready)
    hidden = pixels(words.grab().toImage())
    assert not user.view("contour").figure.shows_ahead
    assert "blows" not in words.accessibleDescription()
    set_alpha(user, "1.2")
    user.press("End")
    assert user.status.startswith("Step 12: cost")
    assert not user.window.status.remedy.isVisible()
    assert not user.controls["alpha"].limit.text()
    assert not user.view("contour").figure.shows_ahead
    user.press("V", "End")
    assert user.status.startswith("Diverged")
    assert user.view("contour").figure.shows_ahead
    shown = pixels(words.grab().toImage())
    lower = slice(len(shown) // 2, None), slice(20, None)
    assert (hidden[lower] == 255).all()
    assert (shown[lower] < 100).any()


def test_a_tweak_stays_with_its_slide_until_it_is_restored(teach):
    user = teach()
    set_alpha(user, "0.3")
    user.press("Right", "Ctrl+PgDown")
    assert alpha_of(user.scene) == 1.1
    user.press("Ctrl+PgUp", "Right")
    assert alpha_of(user.scene) == 0.3
    user.press("R")
    assert (user.scene, user.step, user.document.modified) == (LECTURE.slides[0].scene, 0, False)
    user.press("Ctrl+PgDown", "Ctrl+PgDown", "Ctrl+Z")
    assert (user.document.work.slide, alpha_of(user.scene)) == (0, 0.3)
    user.press("Ctrl+PgDown", "Ctrl+Shift+Z")
    assert (user.document.work.slide, alpha_of(user.scene)) == (0, 0.1)


def test_a_bad_slide_does_not_trap_the_clicker_and_can_be_deleted(teach):
    user = teach(Lecture(slides=tuple(Slide(scene=each) for each in (bowl(0.1), UNCOMPUTABLE, bowl(0.5)))))
    user.press("PgDown")
    assert "3 numbers" in user.status
    assert user.desk.bar.fault.isVisible()
    assert not user.document.modified
    user.press("PgDown")
    assert alpha_of(user.scene) == 0.5
    user.press("PgUp", "PgUp")
    assert (alpha_of(user.scene), user.document.modified) == (0.1, False)
    user.press("PgDown")
    user.command("delete-slide")
    assert [alpha_of(slide.scene) for slide in user.document.work.lecture.slides] == [0.1, 0.5]
    user.press("Ctrl+Z")
    assert len(user.document.work.lecture.slides) == 3


def test_a_lecture_opens_on_its_first_slide_that_works(teach):
    user = teach(Lecture(slides=(Slide(scene=UNCOMPUTABLE), Slide(scene=bowl(0.5)))))
    assert (user.document.work.slide, user.run.alpha) == (1, 0.5)
    assert "3 numbers" in user.status


def test_the_longest_words_leave_room_for_the_views(teach):
    long = "word " * 800
    slide = Slide(scene=bowl(0.1), title="W" * 200, caption=long, question=long, answer=long)
    user = teach(Lecture(slides=(slide,)), size=(1024, 740))
    assert (user.window.width(), user.window.height()) == (1024, 740)
    assert user.desk.bar.words.verticalScrollBar().maximum() > 0
