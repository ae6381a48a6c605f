"""What the text of one cell means."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from gdsim.data.contents import DecimalMark

SHEET_ERRORS = frozenset(
    {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
)
NO_TEXT = SHEET_ERRORS | {"", "?", "na", "n/a", "<na>", "nan", "-nan", "null", "\\n"}
# These mean "no value" among numbers, but can be labels among text.
NO_NUMBER = NO_TEXT | {"none", "missing", "n.a.", "n.d.", "nd", "-", "--", "–", "—", ".", "..", "...", "…"}
NO_NUMBER |= {"inf", "-inf", "infinity", "-infinity", "∞"}

_LONGEST_NUMBER = 400
# Web pages, right-to-left systems and files that were joined leave these in numbers.
_INVISIBLE = "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u2060\ufeff"
_TYPOGRAPHY = str.maketrans("−–‐‑－＋．，’\u00a0\u202f\u2009", "-----+.,'   ", _INVISIBLE)
_CURRENCY = r"(?:(?:R|US)?\$|[€£¥₹]|CHF|EUR|USD|GBP|Fr\.|kr\.?|zł|Kč)"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?)(?:{_CURRENCY} ?(?P<inner_sign>-?))?(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)"
    rf"(?:[eEdD](?P<exponent>[+-]\d+)|[eE](?P<unsigned>\d+))?(?: ?(?:(?P<percent>%)|{_CURRENCY}))?"
)
# (4) and 4.50-, but not 2- or 65-, which may be a grade or a range of ages.
_ACCOUNTANTS_MINUS = re.compile(rf"(?:{_CURRENCY} *)?\((.*)\)|(.*[.,]\d+)-")
# A short cut for the commonest cells.
_PLAIN = re.compile(r"-?[0-9]{1,20}([.,][0-9]{1,30})?([eE][+-][0-9]{2})?")
_NUMBER_FIRST = re.compile(r"[<>~≈]? ?[-+−]?\.?\d")
_FORMS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(\d*|(?!0)\d{1,3}(?:[,' ]\d{3})+|(?!0)\d\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    "comma": re.compile(r"(\d*|(?!0)\d{1,3}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}([ T].*)?|\d{{4}}[-/]\d\d|\d\d?:\d\d.*"
    rf"|(\d\d?[-. ]+)?{_MONTH}[-. ]+\d[\d,: ]*",
    re.IGNORECASE,
)


class Readings(NamedTuple):
    """A number's value under each decimal mark, or None where that mark makes no sense of it."""

    point: float | None
    comma: float | None


@lru_cache(maxsize=8_192)
def readings(cell: str) -> Readings | None:
    """None if the cell is not a finite number."""
    text = cell.strip().translate(_TYPOGRAPHY)
    if owed := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{owed[1] or owed[2] or ''}"
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    if not match or (match["sign"] and match["inner_sign"]):
        return None
    sign = match["sign"] or match["inner_sign"] or ""
    exponent = int(match["exponent"] or match["unsigned"] or 0)
    values: list[float | None] = []
    for form in _FORMS.values():
        parts = form.fullmatch(match["digits"])
        whole, fraction = parts.groups("") if parts else ("", "")
        digits = "".join(filter(str.isdecimal, whole))
        # Nobody writes thousands marks before an exponent: 1.234e5 is not ambiguous.
        if not (whole or fraction) or (digits != whole and (match["exponent"] or match["unsigned"])):
            values.append(None)
            continue
        value = float(f"{sign}{digits}.{fraction}e{exponent - 2 * bool(match['percent'])}")
        values.append(value if math.isfinite(value) else None)
    return None if values == [None, None] else Readings(*values)


def is_number(cell: str) -> bool:
    return _PLAIN.fullmatch(cell) is not None or readings(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in NO_NUMBER


def starts_with_number(cell: str) -> bool:
    return _NUMBER_FIRST.match(cell) is not None


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_date(cell: str) -> bool:
    return len(cell) < 50 and _DATE.fullmatch(cell) is not None
