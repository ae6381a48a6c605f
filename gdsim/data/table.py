"""Reading a table from a file or from pasted text."""

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from gdsim.arrays import Progress, no_progress
from gdsim.data.contents import Column, ReadOptions, Table
from gdsim.data.limits import MAX_BYTES, MAX_ROWS, MAX_WORKBOOK_BYTES, check_size
from gdsim.errors import InputError

__all__ = ["Column", "ReadOptions", "Table", "first_text", "read_table", "table_from_text"]

DETECT = ReadOptions()
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEAD_BYTES = 1 << 22
_SHOWN_BYTES = 1 << 16
_CODE_PAGE_NOTE = (
    "The text is read as Western European (Windows-1252). If names look wrong, save it as UTF-8."
)

# The readers and their libraries are imported when first used, which keeps them out of start-up.


def read_table(path: Path, options: ReadOptions = DETECT, progress: Progress = no_progress) -> Table:
    """Read text or a workbook, whichever the file holds. `progress` cancels by raising."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path.name or path} is {'a folder' if path.is_dir() else 'not a plain file'}.")
        size = path.stat().st_size
        with path.open("rb") as stream:
            is_workbook = stream.read(4) in (_ZIP, _XLS)
            limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_BYTES
            if size > limit:
                raise InputError(f"{path.name} is larger than {limit // 10**6:,} MB, which is the limit.")
            stream.seek(0)
            reader = _read_workbook if is_workbook else _read_text_file
            table = reader(path, stream, options, progress)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror or error}.") from error
    progress(1)
    return table


def table_from_text(text: str, options: ReadOptions = DETECT, name: str = "Pasted table") -> Table:
    from gdsim.data.reading.delimited import read_text

    check_size(text.count("\n") - 1, 1)
    text = text.encode(errors="replace").decode("utf-8-sig")
    return read_text(io.StringIO(text, newline=None), name, options, lambda: None)


def first_text(path: Path) -> str:
    """The beginning of a text file, to show where it is no table. Empty for any other file."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                head = stream.read(_SHOWN_BYTES)
            head = _whole_lines(head) if len(head) == _SHOWN_BYTES else head
            if not head.startswith((_ZIP, _XLS)) and (encoding := _encoding(head)):
                return io.StringIO(head.decode(encoding, "replace"), newline=None).read()
    return ""


def _whole_lines(head: bytes) -> bytes:
    end = head.rfind(b"\n")
    return head[: end + end % 2] if end > 0 else head  # between two characters, in UTF-16 too


def _encoding(head: bytes) -> str | None:
    import charset_normalizer

    # No chunk is judged as prose, by which a column of −2 or 5° is garbled: the bytes only have to decode.
    found = charset_normalizer.from_bytes(
        head, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    return None if found is None else "utf_8_sig" if found.encoding == "utf_8" else found.encoding


def _read_workbook(path: Path, stream: BinaryIO, options: ReadOptions, progress: Progress) -> Table:
    from gdsim.data.reading.archive import check_archive
    from gdsim.data.reading.workbook import read_workbook

    if stream.read(4) == _ZIP:
        check_archive(path, lambda done: progress(done / 2))
    return read_workbook(path, options, lambda done: progress((1 + done) / 2))


def _read_text_file(path: Path, stream: BinaryIO, options: ReadOptions, progress: Progress) -> Table:
    from gdsim.data.reading.delimited import read_text

    size = path.stat().st_size
    head = stream.read(_HEAD_BYTES)
    likely_rows = int(1.05 * _line_ends(head) * size / max(len(head), 1))
    if size > _HEAD_BYTES:
        head = _whole_lines(head)
    encoding = _encoding(head)
    if encoding is None:
        raise InputError(f"{path.name} is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252.")
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, errors="backslashreplace") as text:
        table = read_text(
            text,
            path.name,
            options,
            lambda: progress(min(1, stream.tell() / max(size, 1))),
            likely_rows,
            lambda: _rows_counted(path, progress) - options.skip_rows,
        )
    return replace(table, notes=(_CODE_PAGE_NOTE, *table.notes)) if encoding == "cp1252" else table


def _line_ends(data: bytes) -> int:
    """Several times faster than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _rows_counted(path: Path, progress: Progress) -> int:
    """Counting is far quicker than finding out by reading that the lines are too many."""
    lines = 0
    with path.open("rb") as stream:
        while lines < 2 * MAX_ROWS and (piece := stream.read(_HEAD_BYTES)):
            lines += _line_ends(piece)
            progress(0)
    return lines - 1_000  # some may be titles and comments
