"""Which character parts the cells of a text table."""

import re
from collections import Counter

from gdsim.data.contents import BLANKS
from gdsim.data.reading.cells import is_number
from gdsim.data.reading.shape import Row
from gdsim.data.reading.splitting import split_rows, without_row_ends
from gdsim.errors import InputError
from gdsim.text import quoted

CONTENT_LINE = re.compile(r"^(?!#[ #]|#$|% |//).+", re.MULTILINE)
_MARKS = ("\t", ";", "|", ",")
_COMMA_NUMBER = re.compile(r"-?\d+(,\d+)?")
_COMMAS_IN_A_LIST = re.compile(r"-?\d+,\d+(, +-?\d+,\d+)+")
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 20_000


def find_separator(text: str) -> str:
    """The one that uncovers the most numbers; between equals, clevercsv decides.

    Its measure alone knows neither runs of blanks nor that the comma of 1,5;2,5 is a decimal mark.
    """
    lines = [line for line in CONTENT_LINE.findall(text)[:2_000] if not Row(0, [line]).is_empty]
    if not any(";" in line.rstrip("; ") for line in lines):  # they only end the rows
        lines = [without_row_ends(line, ",") for line in lines]
    if _is_one_column(lines):
        return ";"
    _refuse_two_kinds_of_comma(lines)
    # Spread over the later lines, away from any preamble.
    lines = lines[len(lines) // 4 :] if len(lines) > 8 else lines
    wanted = max(3, min(_SAMPLE_LINES, _SAMPLE_CHARACTERS * len(lines) // (sum(map(len, lines)) + 1)))
    lines = lines[:: len(lines) // wanted + 1]
    lines = [line for line in lines if line.count('"') % 2 == 0] or lines
    split = {mark: _cells(lines, mark) for mark in (*_MARKS, BLANKS)}
    if _has_tab_stops(split["\t"]) or any(_blanks_cut_across(split, mark) for mark in ";|,"):
        del split[BLANKS]
    scores = {mark: _score(rows) for mark, rows in split.items()}
    best = [mark for mark, score in scores.items() if score == max(scores.values())]
    if len(best) == 1 or (best[-1] == BLANKS and len(best) == 2):
        return best[0]
    return _clevercsv_choice("\n".join(lines)[:4_000].replace("\0", ""), best) or best[0]


def doubts_on_commas(rows: list[Row]) -> tuple[str, ...]:
    """For rows without a header that were parted at commas: 12,5 may be one number.

    Decimals come with a fixed few places, or else without a zero at the end. 0 and 1 are classes.
    """
    lines = [",".join(row.cells) for row in rows if not row.is_empty and not row.is_marked]
    places = {line.partition(",")[2] for line in lines} - {""}
    if not all(map(_COMMA_NUMBER.fullmatch, lines)) or places <= {"0", "1"}:
        return ()
    zeros = sum(digits.endswith("0") for digits in places)
    if zeros == len(places) or (zeros and set(map(len, places)) not in ({1}, {2}, {3})):
        return ()
    example = quoted(next(line for line in lines if "," in line))
    return (
        f"Lines such as {example} are read as two whole numbers. "
        "If the comma is a decimal mark, the table has only one column (--separator semicolon).",
    )


def _is_one_column(lines: list[str]) -> bool:
    """Of decimal commas, not two of whole numbers: it has one name above it, or a cell such as 3,05."""
    if len(lines) < 3 or not all(map(_COMMA_NUMBER.fullmatch, lines[1:])):
        return False
    if _COMMA_NUMBER.fullmatch(lines[0]):
        return any(re.search(r",0\d", line) for line in lines)
    return "," not in lines[0] and not Row(0, lines[:1]).is_marked and any("," in line for line in lines)


def _refuse_two_kinds_of_comma(lines: list[str]) -> None:
    if len(lines) > 2 and 2 * sum(bool(_COMMAS_IN_A_LIST.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            "Commas stand both inside the numbers and between them, as in “1,5, 2,5”. "
            "Put semicolons between the cells, or name the separator (--separator)."
        )


def _clevercsv_choice(sample: str, marks: list[str]) -> str | None:
    import clevercsv

    dialect = clevercsv.Detector().detect(sample, delimiters=[mark for mark in marks if mark != BLANKS])
    return dialect.delimiter if dialect and dialect.delimiter in marks else None


def _cells(lines: list[str], separator: str) -> list[list[str]]:
    lines = [without_row_ends(line, separator) for line in lines]
    try:
        return [row.cells for line in lines for row in split_rows(f"{line}\n", separator, 1)[0]]
    except InputError:
        return []


def _score(rows: list[list[str]]) -> int:
    """The digits that stand in cells of their own, in the rows of the commonest width."""
    digits: Counter[int] = Counter()
    for cells in rows:
        if len(cells) > 1:
            digits[len(cells)] += sum(map(str.isdecimal, "".join(filter(is_number, cells))))
    return max(digits.values(), default=-1)


def _blanks_cut_across(split: dict[str, list[list[str]]], mark: str) -> bool:
    """The mark parts all rows alike, and blanks would leave the likes of 7,Flat in most of them."""
    beside_digit = re.compile(rf"\d[{mark}]|[{mark}]\d")
    cut = sum(any(beside_digit.search(c) and not is_number(c) for c in cells) for cells in split[BLANKS])
    return 2 * cut > len(split[BLANKS]) and len(set(map(len, split[mark]))) == 1 and _score(split[mark]) > 0


def _has_tab_stops(rows: list[list[str]]) -> bool:
    """Tabs alone part the cells: as many in most rows, and never two numbers in one cell."""
    widths = Counter(map(len, rows)).most_common(1)
    crowded = any(
        not is_number(cell) and len(words := re.split(" +", cell.strip())) > 1 and all(map(is_number, words))
        for cells in rows
        for cell in cells
    )
    return bool(widths) and widths[0][0] > 1 and widths[0][1] >= 0.9 * len(rows) and not crowded
