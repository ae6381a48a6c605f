import pytest
from hypothesis import given, settings

from gdsim.errors import InputError
from gdsim.figures.maths_lines import MathsLines, pieces_of
from gdsim.figures.typeset import Maths, typeset
from gdsim.problems.formula import formula_problem
from gdsim.problems.surfaces import surface_problem
from tests.problems.strategies import formulas


def set_pieces(latex):
    return [Maths(typeset(piece, "#000000").result(), 17) for piece in pieces_of(latex)]


def test_a_formula_is_cut_between_its_terms_and_not_within_them():
    assert pieces_of(formula_problem("-x - (x+1)(y-1) + 1/(x+y)").latex) == [
        "f(x, y) =",
        "-x",
        r"{}- \left(x + 1\right)",
        r"\left(y - 1\right)",
        r"{}+ \frac{1}{x + y}",
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(formulas())
def test_the_pieces_are_balanced_and_make_up_the_whole(text):
    try:
        latex = formula_problem(" - ".join([text] * 5)).latex
    except InputError:
        return
    pieces = pieces_of(latex)
    assert " ".join(piece.removeprefix("{}") for piece in pieces) == latex
    assert len(pieces) <= 13
    assert all(p.count("{") == p.count("}") and p.count(r"\left") == p.count(r"\right") for p in pieces)


@pytest.mark.parametrize(("name", "lines"), [("bowl", 1), ("beale", 2), ("goldstein-price", 3)])
def test_a_long_formula_takes_more_lines_rather_than_tiny_letters(qapp, name, lines):
    laid = MathsLines(set_pieces(surface_problem(name).latex), 290, 1, 3)
    assert len(laid.lines) == lines
    assert 0.65 < laid.zoom <= 1
    assert all(laid.zoom * sum(piece.width for piece in line) < 290.001 for line in laid.lines)
