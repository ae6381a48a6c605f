import subprocess
import sys

import pytest

from gdsim.errors import InputError
from gdsim.figures.typeset import Maths, typeset
from gdsim.scene.problem import FormulaSpec, build_problem

NESTED = r"\left(\left(\frac{x}{\sqrt{y + 1}} + 1\right)^{2} - \left|\frac{1}{x}\right|\right)^{3}"
_PLAIN_ZIAMATH = """
import sys, ziamath
ziamath.config.svg2, ziamath.config.precision = False, 3
sys.stdout.write(ziamath.Latex(sys.argv[1], size=24, color="#000000").svg())
"""


def test_brackets_are_those_that_ziamath_draws_by_itself():
    expected = subprocess.check_output([sys.executable, "-c", _PLAIN_ZIAMATH, NESTED])
    assert typeset(NESTED, "#000000").result().partition(b">")[2] == expected.partition(b">")[2]


@pytest.mark.parametrize("opening", ["1+x*(", "1/(x+", "sqrt(x+", "sin("])
def test_the_deepest_formulas_are_typeset(qapp, opening):
    def width(depth):
        latex = build_problem(FormulaSpec(text=opening * depth + "y" + ")" * depth)).latex
        return Maths(typeset(latex, "#000000").result(), 24).width

    assert width(29) > 2 * width(2)


def test_maths_that_would_take_days_is_refused_and_the_next_is_typeset():
    with pytest.raises(InputError, match="not LaTeX that can be typeset"):
        typeset(r"\phantom{x" * 40 + "}" * 40, "#000000").result()
    assert b"<path" in typeset("x + 17", "#000000").result()


def test_a_sign_after_a_bracket_is_not_spaced_as_a_subtraction(qapp):
    def width(latex):
        return Maths(typeset(latex, "#000000").result(), 24).width

    assert width(r"\left(-x\right)") - width(r"\left(x\right)") < width("-x") - width("x") + 2
