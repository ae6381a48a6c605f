"""Splitting the next pieces of a long text before their turn, on more than one core."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

import numpy as np

from gdsim.data.contents import DecimalMark
from gdsim.data.reading.builder import TableBuilder
from gdsim.data.reading.bulk import BulkCells, split_in_bulk

_PIECES_AHEAD = 6
_LARGE_BLOCK = 31 << 20
# The reading thread splits too, and more threads than cores only wait for each other.
_THREADS = 2 if (os.cpu_count() or 1) > 2 else 1

_Request = tuple[str, str, tuple[bool, ...], DecimalMark]


@dataclass
class _Piece:
    is_last: bool
    request: _Request
    columns: Future[list[BulkCells] | None]


class Splitter:
    """It guesses that the next pieces are read as the last one was."""

    def __init__(self, pieces: Iterator[tuple[str, bool]], separator: str, builder: TableBuilder) -> None:
        self._pieces, self._separator, self._builder = pieces, separator, builder
        self._threads = ThreadPoolExecutor(_THREADS, "gdsim reader")
        self._ahead: deque[_Piece] = deque()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def next_piece(self) -> tuple[str, bool]:
        if self._ahead:
            self._ahead.popleft()
        else:
            # Once glibc has seen so large a block freed, it keeps each piece's memory for the next
            # instead of asking the system again. That halves the time of a process's first large table.
            np.empty(_LARGE_BLOCK, np.uint8)
        for text, is_last in islice(self._pieces, _PIECES_AHEAD - len(self._ahead)):
            request = self._request(text)
            self._ahead.append(_Piece(is_last, request, self._threads.submit(split_in_bulk, *request)))
        return self._ahead[0].request[0], self._ahead[0].is_last

    def columns(self, text: str) -> list[BulkCells] | None:
        request = self._request(text)
        if not self._ahead or self._ahead[0].request != request:
            return split_in_bulk(*request)
        for piece in self._ahead:
            if self._ahead[0].columns.done():
                break
            if piece.columns.cancel():  # no thread has begun it, and this one would only wait
                piece.columns = Future()
                piece.columns.set_result(split_in_bulk(*piece.request))
        return self._ahead[0].columns.result()

    def _request(self, text: str) -> _Request:
        mark: DecimalMark = "comma" if "comma" in self._builder.proven_marks else "point"
        return text, self._separator, tuple(self._builder.numeric), mark
