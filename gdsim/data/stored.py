"""A dataset as plain JSON values: rows of numbers when small, base64 when large."""

import base64
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, ValidationError

from gdsim.arrays import Array, read_only
from gdsim.data.limits import MAX_CELLS, MAX_COLUMNS, MAX_NAME_LENGTH, MAX_ROWS
from gdsim.errors import InputError
from gdsim.text import quoted

READABLE_NUMBERS = 5_000
_PIECE = 3 << 18  # base64 takes three bytes to four characters, and this is a multiple of both

_Name = Annotated[str, Field(max_length=2 * MAX_NAME_LENGTH)]
_Names = Annotated[list[_Name], Field(max_length=MAX_COLUMNS, fail_fast=True)]
_Row = Annotated[list[float], Field(max_length=MAX_COLUMNS, fail_fast=True)]
_Rows = Annotated[list[_Row], Field(max_length=MAX_ROWS, fail_fast=True)]


class _Stored(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    name: _Name
    feature_names: _Names
    target_names: _Names
    features: _Rows | str | InstanceOf[memoryview]
    targets: _Rows | str | InstanceOf[memoryview]
    classes: _Names = []
    rows_skipped: int = Field(0, ge=0, le=MAX_ROWS)
    skip_reason: str = Field("", max_length=2_000)
    sample: bool = False


def base64_pieces(matrix: Array) -> Iterator[bytes]:
    """In pieces, since no other thread can run while one is made."""
    raw = matrix.astype("<f8", copy=False).data.cast("B")
    return (base64.b64encode(raw[at : at + _PIECE]) for at in range(0, len(raw), _PIECE))


def as_base64(matrix: Array) -> str:
    return b"".join(base64_pieces(matrix)).decode("ascii")


def pack(matrix: Array, when_large: Callable[[Array], str]) -> list[list[float]] | str:
    return matrix.tolist() if matrix.size <= READABLE_NUMBERS else when_large(matrix)


def stored_fields(stored: object) -> dict[str, Any]:
    """The arguments of `Dataset`, from a file that anybody may have written. Base64 may be a memoryview."""
    try:
        fields = dict(_Stored.model_validate(stored))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = f" at {quoted(str(fault['loc'][0]))}" if fault["loc"] else ""
        cause = "it is not a table" if fault["type"] == "model_type" else fault["msg"].lower()
        raise InputError(f"The stored data is damaged{place}: {cause}.") from error
    for role in ("feature", "target"):
        if isinstance(fields[f"{role}s"], str | memoryview):
            fields[f"{role}s"] = _unpack(fields[f"{role}s"], len(fields[f"{role}_names"]))
    return fields


def _unpack(text: str | memoryview, columns: int) -> Array:
    if len(text) * 3 // 4 > 8 * MAX_CELLS + 2:
        raise InputError(f"The stored data has more than {MAX_CELLS:,} numbers, which is the limit.")
    try:
        raw, filled = np.empty(len(text) * 3 // 4, np.uint8), 0  # growing it would stop other threads
        for at in range(0, len(text), _PIECE):
            piece = np.frombuffer(base64.b64decode(text[at : at + _PIECE], validate=True), np.uint8)
            raw[filled : filled + len(piece)] = piece
            filled += len(piece)
        return read_only(np.frombuffer(raw[:filled], dtype="<f8").reshape(-1, columns))
    except ValueError as error:
        raise InputError("The stored data is damaged: its numbers do not make whole rows.") from error
