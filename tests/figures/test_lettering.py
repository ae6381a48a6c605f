"""Where the words of a figure land: inside it, whole, and clear of each other and of the colour key."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QTransform

from gdsim.engine.studio import Studio
from gdsim.export.options import Options
from gdsim.export.sheet import Sheet
from gdsim.figures.canvas import inking
from gdsim.figures.figure import Frame, Style
from gdsim.figures.ink import TEXT, Ink, text_width
from gdsim.figures.layout import FIGURES
from gdsim.figures.overlays import probe_ends
from gdsim.figures.theme import LIGHT
from gdsim.scene.lessons import lesson
from gdsim.scene.problem import FormulaSpec
from gdsim.scene.run import RunSpec
from gdsim.scene.schema import Scene
from gdsim.scene.view import Layers, View
from tests.user import pixels

pytestmark = pytest.mark.usefixtures("qapp")


def slide(name, number):
    return lesson(name).slides[number - 1].scene


def figure_of(scene, name, size):
    return FIGURES[name](Frame(Studio(61).stage(scene), scene.view, Style(title_inset=60)), *size)


def drawn(figure, step=3):
    image = QImage(figure.width, figure.height, QImage.Format.Format_RGB32)
    image.fill("white")
    with inking(image, LIGHT, 1) as ink:
        figure.paint(ink, step)
    return pixels(image)


@pytest.fixture
def lettering(monkeypatch):
    """Gives each text of a figure with the box that it fills."""

    def of(figure):
        found = []

        def text(ink, x, y, words, align=(0, 0.5), size=TEXT, colour=None, bold=False, turn=0):
            width = text_width(words, size, bold)
            box = QRectF(-align[0] * width, size * (0.2 - 1.2 * align[1]), width, 0.8 * size)
            found.append((words, QTransform().translate(x, y).rotate(turn).mapRect(box)))

        monkeypatch.setattr(Ink, "text", text)
        drawn(figure)
        return [each for each in found if each[0]]

    return of


THREE_WEIGHTS = slide("linear-neuron", 2).with_view(focus=None, plane=None)


@pytest.mark.parametrize(
    ("scene", "name", "size"),
    [
        (THREE_WEIGHTS, "contour", (315, 290)),
        (slide("adaptive", 1).with_view(focus=None), "cost", (310, 250)),
        (slide("line-search", 1), "slice", (220, 290)),
        (slide("linear-neuron", 1), "fit", (200, 290)),
        (THREE_WEIGHTS.with_view(plane=(0, 2)), "contour", (315, 296)),
        (slide("batches", 4), "contour", (930, 540)),
        (slide("basins", 2), "contour", (750, 640)),
    ],
)
def test_words_are_whole_inside_and_apart(scene, name, size, lettering):
    figure = figure_of(scene, name, size)
    found = lettering(figure)
    assert [words for words, box in found if "…" in words or not figure.bounds.contains(box)] == []
    assert [(a, b) for (a, first), (b, second) in combinations(found, 2) if first.intersects(second)] == []


def test_a_small_surface_names_all_three_axes_whole(lettering):
    boxes = dict(lettering(figure_of(THREE_WEIGHTS, "surface", (315, 250))))
    assert len([words for words in boxes if words.startswith("PC") and words.endswith(")")]) == 2
    assert "cost (log-like scale)" in dict(lettering(figure_of(slide("scaling", 1), "surface", (465, 240))))


def test_a_surface_has_the_basins_key_only_when_alone_and_then_beside_it(lettering):
    scene = slide("basins", 1)
    assert "Minima" not in dict(lettering(figure_of(scene, "surface", (465, 290))))
    alone = figure_of(scene.with_view(focus="surface"), "surface", (750, 640))
    corners = np.array(np.meshgrid([0, 1], [0, 1], [0, 1])).reshape(3, -1).T
    assert alone.from_unit(corners)[:, 0].max() < dict(lettering(alone))["Minima"].left()


def test_a_swept_cost_that_shoots_up_leaves_the_plot():
    figure = figure_of(slide("sweeps", 3), "sweep", (900, 500))
    along_the_top = drawn(figure)[round(figure.axes.top) - 1]
    assert (along_the_top[:, 0] - along_the_top[:, 2] > 60).sum() <= 4  # the orange ones


def test_the_probe_on_a_curve_has_the_slope_that_it_reads():
    view = View(layers=Layers(probe=True))
    scene = Scene(problem=FormulaSpec(text="x^2"), runs=(RunSpec(start=(1,)),), view=view)
    figure = figure_of(scene, "curve", (600, 400))
    (x0, y0), (x1, y1) = (figure.axes.values_at(*end) for end in probe_ends(figure, 0))
    assert (y1 - y0) / (x1 - x0) == pytest.approx(2)


def test_an_export_calls_a_sample_what_its_menu_does():
    assert (
        Sheet(Studio(31).stage(slide("linear-neuron", 1)), Options()).title == "Linear neuron on “Noisy line”"
    )
