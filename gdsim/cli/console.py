"""Text that any terminal can show."""

import codecs
import io
import re
import sys
import unicodedata

_PLAIN = {
    "−": "-",
    "–": "-",
    "×": "x",
    "·": "*",
    "“": '"',
    "”": '"',
    "’": "'",
    "∞": "inf",
    "≈": "~",
    "‖": "|",
}


def printable(text: str) -> str:
    """Without the control characters by which a column's name could steer the terminal."""
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def tolerate_any_encoding() -> None:
    """Spell out what the console's encoding lacks: a question mark for a minus sign would mislead."""
    codecs.register_error("gdsim-spell", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="gdsim-spell")


def greek_spelled(text: str) -> str:
    """“kappa” for κ. Empty for anything but one small Greek letter."""
    name = unicodedata.name(text, "") if len(text) == 1 else ""
    is_greek = name.startswith("GREEK SMALL LETTER")
    return name.split()[-1].lower().replace("lamda", "lambda") if is_greek else ""


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    letter, before = error.object[error.start], error.object[max(error.start - 1, 0)]
    name = unicodedata.name(letter, "")
    if word := greek_spelled(letter):
        return word, error.start + 1
    begins_power = name.startswith("SUPERSCRIPT") and "SUPERSCRIPT" not in unicodedata.name(before, "")
    plain = "".join(_PLAIN.get(part, part) for part in unicodedata.normalize("NFKD", letter))
    return "^" * begins_power + (plain.encode("ascii", "ignore").decode() or "?"), error.start + 1
