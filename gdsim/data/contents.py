"""What a table was understood to hold, and the options that correct it."""

from dataclasses import dataclass
from typing import Literal

from gdsim.arrays import Array
from gdsim.errors import InputError

DecimalMark = Literal["point", "comma"]
Kind = Literal["number", "text", "date", "empty"]

PREVIEW_ROWS = 50
BLANKS = " "
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "blanks": BLANKS, "bar": "|"}


class SheetError(InputError):
    """One sheet cannot be read. Another of the workbook's `sheets` may be."""

    def __init__(self, message: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheets = sheets


@dataclass(frozen=True)
class ReadOptions:
    """None means: find it out."""

    skip_rows: int = 0  # lines of the file, or rows of the sheet, to pass over first
    sheet: str | None = None  # by name, else by position from 1
    separator: str | None = None  # one character, or a key of SEPARATORS; a space is any run of blanks
    header: bool | None = None
    decimal: DecimalMark | None = None

    def __post_init__(self) -> None:
        if self.skip_rows < 0:
            raise InputError("The number of rows to skip cannot be negative.")
        if self.decimal not in (None, "point", "comma"):
            raise InputError("The decimal mark must be point or comma.")
        if self.separator is not None:
            separator = (SEPARATORS | {"\\t": "\t", "space": BLANKS}).get(self.separator, self.separator)
            if (
                len(separator) != 1
                or not separator.isascii()
                or separator.isalnum()
                or separator in '"\r\n\0'
            ):
                raise InputError(
                    f"The separator must be one punctuation mark, or one of: {', '.join(SEPARATORS)}."
                )
            object.__setattr__(self, "separator", separator)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Array  # NaN where there is none; of text, positions in `labels`
    missing: int = 0  # cells without a value, stray text among them
    labels: tuple[str, ...] = ()  # of text, in sorted order; empty if there are very many
    is_id: bool = False  # a row number or another key, which measures nothing
    named_id: bool = False  # and its name says so, not just its values
    stray_count: int = 0  # cells of text among the numbers
    strays: str = ""  # the first of them, and its line
    problem: str = ""  # why the column cannot be chosen until an option is given

    @property
    def is_mixed(self) -> bool:
        """More text among its numbers than typing errors explain, as in the codes of tickets."""
        return self.stray_count > max(2, len(self.values) // 20)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    options: ReadOptions = ReadOptions()  # as given or found; `decimal` stays None unless it was given
    preview: tuple[tuple[str, ...], ...] = ()  # the first rows below the header, as they are written
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # sentences for the user: lines left out, ambiguous columns
    sample: bool = False

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)
