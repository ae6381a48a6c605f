"""A dataset in a sentence or two."""

from gdsim.data.dataset import Dataset
from gdsim.text import count, short

_MOST_NAMES = 3


def _names(names: tuple[str, ...], noun: str) -> str:
    if len(names) > _MOST_NAMES:
        return count(len(names), noun)
    *others, last = (short(name) for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def what_is_fitted(data: Dataset) -> str:
    return f"Predicts {_names(data.target_names, 'target')} from {_names(data.feature_names, 'feature')}."


def rows_used(data: Dataset) -> str:
    whole = f" of {data.rows + data.rows_skipped:,}" if data.rows_skipped else ""
    return f"{data.rows:,}{whole} rows used." if whole else f"{count(data.rows, 'row')} used."


def rows_skipped(data: Dataset) -> str:
    return f"Skipped {data.skip_reason}." if data.skip_reason else ""
