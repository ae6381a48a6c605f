"""ziamath, kept from taking twice as long for each level of brackets. For one thread at a time."""

from typing import Any, ClassVar

import ziamath
from ziamath.nodes.mrow import Mrow

from gdsim.errors import InputError
from gdsim.figures.painting import give_way
from gdsim.text import quoted

_LONGEST = 6000
_MOST_ROWS = 8000

ziamath.config.svg2 = False
ziamath.config.precision = 3


class _Row(Mrow, tag="mrow"):  # type: ignore[call-arg]
    """ziamath lays each row out twice: first without its brackets, to learn how tall they must be."""

    made: ClassVar[int] = 0

    def _get_height_nostretch(self, line: list[Any], **options: Any) -> Any:
        give_way()
        _Row.made += 1
        if _Row.made > _MOST_ROWS:  # phantoms and long arrows double the work in ways of their own
            raise OverflowError
        # While an outer row is being measured, no bracket's height counts.
        return (0, 0) if options.get("nostretch") else super()._get_height_nostretch(line, **options)


def maths_svg(latex: str, size: int, colour: str, inline: bool) -> str:
    if len(latex) > _LONGEST:
        raise InputError("This formula is too long to typeset.")
    _Row.made = 0
    # ziamath would space this sign as a subtraction.
    signed = latex.replace(r"\left(-", r"\left({-}")
    try:
        svg: str = ziamath.Latex(signed, size=size, color=colour, inline=inline).svg()
    except Exception as error:
        # The converter has no error type of its own: bad LaTeX raises whatever it runs into.
        raise InputError(f"{quoted(latex)} is not LaTeX that can be typeset.") from error
    # Or Qt outlines each letter in a PDF, which makes it look bold.
    return svg.replace("<svg ", '<svg stroke="none" stroke-width="0" ', 1)
