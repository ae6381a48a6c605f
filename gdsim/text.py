"""Numbers as people read and type them."""

import math
import re
from collections.abc import Iterable

from gdsim.errors import InputError

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)


def number(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant digits, with a true minus sign and powers of ten."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    if exponent and 0 < int(exponent) < 6:
        mantissa, exponent = f"{value:.0f}", ""
    mantissa = mantissa.replace("-", "−")
    if not exponent:
        return mantissa
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return mantissa[:-1] + power if mantissa in ("1", "−1") else f"{mantissa}×{power}"


def places(scale: float) -> int:
    """The decimals that give three digits of `scale`. No pixel tells more, and a class can copy them down."""
    return 2 - math.floor(math.log10(scale))


def rounded(value: float, scale: float) -> float:
    return round(value, places(scale)) + 0.0


def point(values: Iterable[float], digits: int = 4) -> str:
    """A point as (3, 2), or a bare number in one dimension. Long ones are cut short."""
    parts = [number(value, digits) for value in values]
    if len(parts) > 5:
        parts[4:] = ["…"]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def quoted(text: str) -> str:
    """A user's words inside a message: on one line, and cut short."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def percent(share: float) -> str:
    """To the nearest tenth, but 100% means all and 0% none."""
    tenths = round(1000 * share)
    return f"{(min(max(tenths, 1), 999) if 0 < share < 1 else tenths) / 10:g}%"


def parse_number(text: str) -> float:
    """Read 1e-3, 0.001 or 0,001, whatever the locale."""
    plain = text.strip().replace("−", "-").replace(",", ".")
    if not _NUMBER.fullmatch(plain) or math.isinf(float(plain)):
        raise InputError(f"{quoted(text.strip())} is not a finite number. Write it like 0.001 or 1e-3.")
    return float(plain)
