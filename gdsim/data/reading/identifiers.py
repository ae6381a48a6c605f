"""Telling row numbers, ids and dates written as numbers from columns that measure something."""

import re
from dataclasses import replace

import numpy as np

from gdsim.arrays import Array
from gdsim.data.contents import Column
from gdsim.data.reading.layout import ROW_NAMES

_THING = "row|line|record|obs|observation|sample|subject|patient|case|student|customer|person|item|serial"
_NUMBER = "no|nr|num|number|code|index"
_KEY = re.compile(
    rf"(.* )?(id|uid|guid)|id .*|(user|{_THING})id|({_THING}|s|sl|sr)( code)? ?({_NUMBER})"
    r"|#|unnamed \d+|row ?names?|zip( ?code)?|post(al)? ?code|(.* )?(date|datetime|timestamp)|date .*"
)
_KEY_IF_DISTINCT = re.compile(rf"{_THING}|{_NUMBER}|idx|instant|key|participant|n[°º]|")
_VARIABLE = re.compile(r"[xy] ?\d*")
_CHECKED_ROWS = 5_000


def with_id_flags(column: Column, title: str, position: int, width: int) -> Column:
    """`title` is the column's name in the file, which may be empty."""
    words = re.sub(r"[\s_.:-]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", title)).casefold().strip()
    if column.kind == "text":
        named = bool(_KEY.fullmatch(words)) and len(column.labels) not in range(1, len(column.values) // 2)
        return replace(column, is_id=named, named_id=named)
    values = column.values[:_CHECKED_ROWS]
    values = values[~np.isnan(values)]
    if column.kind != "number" or not len(values):
        return column
    if words in ("timestamp", ROW_NAMES):
        return replace(column, is_id=True, named_id=True)
    if (values != np.floor(values)).any() or np.abs(values).max() > 1e19 or _VARIABLE.fullmatch(words):
        return column
    distinct = _different(values) == len(values)
    named = bool(_KEY.fullmatch(words) or (distinct and title and _KEY_IF_DISTINCT.fullmatch(words)))
    first = position == 0 and width > 2
    looks_so = (
        _counts_rows(values, first) or _are_dates(values) or (first and not title and _are_serials(values))
    )
    return replace(column, is_id=named or looks_so, named_id=named)


def _different(values: Array) -> int:
    return len(set(values.tolist()))  # the first `np.unique` takes 15 ms to import masked arrays


def _counts_rows(values: Array, first: bool) -> bool:
    """In the first column, any run of whole numbers; elsewhere, a long one from 0 or 1."""
    ordered = np.sort(values)
    steps = np.diff(values if len(values) < 20 else ordered)
    return bool((steps == 1).all()) and (
        len(values) >= 3 if first else len(values) >= 20 and ordered[0] in (0, 1)
    )


def _are_dates(values: Array) -> bool:
    """As in 20240131."""
    year, month, day = values // 10_000, values // 100 % 100, values % 100
    return bool(
        ((year >= 1900) & (year <= 2100) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all()
    )


def _are_serials(values: Array) -> bool:
    """Mostly long, hardly ever repeated, and not round as prices are."""
    unique = _different(values) > 0.9 * len(values)
    return bool(len(values) >= 20 and unique and np.median(values) >= 1e5 and np.mean(values % 10 == 0) < 0.3)
