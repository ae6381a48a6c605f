"""The columns that are chosen when the user has not said."""

import re
from collections.abc import Sequence

import numpy as np

from gdsim.arrays import Array
from gdsim.data.contents import Column, Table
from gdsim.data.limits import MAX_CLASSES
from gdsim.data.reading.cells import is_number, is_text
from gdsim.errors import InputError
from gdsim.text import quoted

_TARGET_NAME = re.compile("y|target|label|class|outcome|response", re.IGNORECASE)
_LIKELY_NAME = re.compile("species|variety|diagnosis|survived", re.IGNORECASE)
_CLASS_NAME = re.compile("species|variety|diagnosis|category", re.IGNORECASE)
_JUDGED_ROWS = 5_000


def default_target(table: Table, features: Sequence[Column], classes: Sequence[str]) -> Column:
    """A column named like a target; else the last usable one, unless that only describes the rows."""
    free = [column for column in table.columns if column not in features]
    if classes and (labelled := _holder_of(classes, free)):
        return labelled
    usable = [c for c in free if _measures(c) or (_has_classes(c) and not classes)]
    numbers = [column for column in usable if column.kind == "number"]
    if not features and len(numbers) == 1 and len(usable) > 1:
        usable.remove(numbers[0])  # the one column of numbers has to be the feature
    for names in (_TARGET_NAME, _LIKELY_NAME):
        for column in reversed(usable):
            if names.fullmatch(column.name) and not _is_coordinate(column, table):
                return column
    # Text amid the numbers is more often an attribute than the thing to predict.
    last = next((c for c in reversed(free) if _mostly_filled(c) and len(c.labels) != 1), None)  # not remarks
    fitting = [c for c in usable if c.kind == "number" or c is last or _CLASS_NAME.fullmatch(c.name)]
    fitting = [column for column in fitting if not _holds_years(column)] or fitting
    # With a code and then names at its end, a table does not keep its target last, so it is likely first.
    if len(fitting) > 2 and fitting[-1] is not free[-1] and _is_code(fitting[-1]):
        return fitting[0]
    last_resort = [c for c in free if c.kind == "number" and (not c.is_id or c is free[-1])]
    for candidates in (fitting, usable, last_resort):
        if candidates:
            return candidates[-1]
    raise InputError(f"{table.name} has no column of numbers to fit.{_hint(table)}")


def default_features(table: Table, targets: Sequence[Column]) -> list[Column]:
    """The other columns that measure something."""
    free = [column for column in table.columns if column not in targets and column.kind == "number"]
    features = [column for column in free if _measures(column)]
    features = [column for column in features if not column.problem] or features
    # With nothing else to go on, 1, 2, 3… is the x of a series, unless its name says that it is a key.
    features = features or [c for c in free if _mostly_filled(c) and not (c.is_id and c.named_id)][:1]
    if not features:
        raise InputError(
            f"{table.name} needs a column of numbers for the feature, besides the target.{_hint(table)}"
        )
    return features


def names_classes(column: Column) -> bool:
    """Whether its name says that its values are labels, even if they are numbers."""
    return column.name.casefold() in ("class", "label") or bool(_CLASS_NAME.fullmatch(column.name))


def _holder_of(classes: Sequence[str], columns: Sequence[Column]) -> Column | None:
    """The column with these labels or, so that its message can list the right ones, the likeliest."""
    wanted = {name.casefold() for name in classes}

    def shared(column: Column) -> int:
        return len(wanted & {label.casefold() for label in column.labels})

    words = not all(map(is_number, classes))
    likely = [c for c in reversed(columns) if shared(c) == len(wanted) or (words and _has_classes(c))]
    return max(likely, key=shared, default=None)


def _hint(table: Table) -> str:
    """Why columns that the user takes for numbers are none."""
    texts = (
        row[position]
        for position, column in enumerate(table.columns)
        for row in table.preview
        if column.kind != "date" and is_text(row[position]) and re.search(r"\d", row[position])
    )
    text = next(texts, "")
    hint = f" {quoted(text)} is not a number." if text else ""
    if len(table.columns) == 1:
        if table.sheets:
            return f"{hint} Only one column was found: give each value a cell of its own."
        quotes = ", and that whole rows are not in quotes" if (table.options.separator or "") in text else ""
        return f"{hint} Only one column was found: check the separator (--separator){quotes}."
    if any(c.kind == "date" for c in table.columns):
        hint += " Dates and times cannot be fitted: write them as numbers, such as days or seconds."
    if any(c.is_id for c in table.columns):
        hint += " Row numbers and ids are used only when chosen."
    return hint


def _is_coordinate(column: Column, table: Table) -> bool:
    """The y of x, y, z, or of x, y and a class."""
    names = [name.casefold() for name in table.names]
    return column.name.casefold() == "y" and "x" in names[: names.index("y")]


def _some_values(column: Column) -> Array:
    values = column.values[:: len(column.values) // _JUDGED_ROWS + 1]
    return values[~np.isnan(values)]


def _holds_years(column: Column) -> bool:
    values = _some_values(column)
    years = (values >= 1900) & (values <= 2050) & (values % 1 == 0)
    return column.kind == "number" and int(years.sum()) > 0.9 * len(values)


def _is_code(column: Column) -> bool:
    """A few much-repeated whole numbers from 0 or 1. Two of them are more likely classes."""
    values = _some_values(column)
    levels = np.unique(values).tolist()
    counting = levels in (list(range(len(levels))), list(range(1, len(levels) + 1)))
    return column.kind == "number" and counting and 3 <= len(levels) <= min(5, len(values) // 10)


def _mostly_filled(column: Column) -> bool:
    return 2 * column.missing <= len(column.values)


def _measures(column: Column) -> bool:
    if column.kind != "number" or column.is_id or column.is_mixed or not _mostly_filled(column):
        return False
    return bool(column.problem or np.fmin.reduce(column.values) < np.fmax.reduce(column.values))


def _has_classes(column: Column) -> bool:
    repeats = len(column.labels) < len(column.values) - column.missing
    return 2 <= len(column.labels) <= MAX_CLASSES and repeats and _mostly_filled(column) and not column.is_id
