"""While the window is painted other threads wait, and the painting itself is kept short."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_BUDGET_SECONDS = 0.03
_LONGEST_WAIT_SECONDS = 0.1

_unpainted = threading.Event()
_unpainted.set()
_began: list[float] = []
_leads: list[float] = []


@contextmanager
def painting() -> Iterator[None]:
    """For the GUI thread. Threads that take turns at the interpreter with it slow it several times."""
    _began.append(time.perf_counter() - sum(_leads))
    _leads.clear()
    _unpainted.clear()
    try:
        yield
    finally:
        _began.pop()
        if not _began:
            _unpainted.set()


@contextmanager
def leading_to_painting() -> Iterator[None]:
    """For slow work that a painting follows at once, and from whose budget it is taken."""
    with painting():
        yield
        _leads.append(time.perf_counter() - _began[-1])


def overdue() -> bool:
    """Whether this painting has gone on so long that what is slow to draw should wait for the next."""
    return bool(_began) and time.perf_counter() > _began[0] + _BUDGET_SECONDS


def give_way() -> None:
    """For other threads, between two pieces of work."""
    _unpainted.wait(_LONGEST_WAIT_SECONDS)
