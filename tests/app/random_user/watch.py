"""What no use of the window may cause: exceptions, warnings, logged errors and growing memory."""

import gc
import logging
import sys
import threading
import traceback
import warnings
from contextlib import contextmanager
from unittest.mock import patch

import psutil
from PySide6.QtCore import QtMsgType, qInstallMessageHandler

from gdsim.app.memory import give_back


def megabytes():
    """As the app would hold once it came to rest."""
    gc.collect()
    give_back()
    return psutil.Process().memory_info().rss / 1e6


def growth(warm, final):
    return f"{warm:.0f} MB after warm-up, {final:.0f} MB at the end ({final / warm - 1:+.1%})"


@contextmanager
def watching():
    """Gives a list that fills with complaints, from any thread."""
    complaints = []

    def raised(kind, error, trace):
        complaints.append("".join(traceback.format_exception(kind, error, trace)))

    def from_qt(kind, context, text):
        if kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg):
            complaints.append(f"Qt: {text}\n{''.join(traceback.format_stack(limit=5))}")

    def in_thread(caught):
        raised(caught.exc_type, caught.exc_value, caught.exc_traceback)

    log = logging.Handler(logging.ERROR)
    log.emit = lambda record: complaints.append(log.format(record))
    logging.getLogger("gdsim").addHandler(log)
    before = qInstallMessageHandler(from_qt)
    try:
        with (
            patch.object(sys, "excepthook", raised),
            patch.object(sys, "unraisablehook", in_thread),
            patch.object(threading, "excepthook", in_thread),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("error")
            warnings.filterwarnings("ignore", "path is deprecated")  # raised by importing ziamath
            yield complaints
    finally:
        qInstallMessageHandler(before)
        logging.getLogger("gdsim").removeHandler(log)
