"""The engine's process: it runs one job at a time for the window. Qt is never imported here."""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Mapping
from ctypes import c_int64
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from core.errors import CancelledError, WriterIdError
from core.options import Options
from core.progress import Listener, Progress

PROGRESS_INTERVAL_S = 0.03
# After each product, OpenMP's and OpenBLAS's threads wait for the next one at full speed, which
# fills the gaps between live verdicts. OpenBLAS's timeout is in log2 cycles, and 4 is its least.
NO_SPINNING = {"OMP_WAIT_POLICY": "PASSIVE", "OPENBLAS_THREAD_TIMEOUT": "4"}


@dataclass(frozen=True)
class Request:
    """A job to run, with its gallery and options, so that a restarted process needs no history."""

    number: int
    gallery: Path
    options: Options
    job: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    reports_progress: bool


@dataclass(frozen=True)
class Reply:
    result: Any = None
    error: str | None = None
    notices: tuple[str, ...] = ()


def serve(connection: Connection, cancelled: c_int64) -> None:
    """Answer requests until the window goes. `cancelled` holds the number of one to stop."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the window's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    for name, value in NO_SPINNING.items():  # before numpy and torch, which read them as they load
        os.environ.setdefault(name, value)
    from core.engine import Engine

    engine = gallery = options = None
    while True:
        try:
            message = connection.recv_bytes()
        except (EOFError, OSError):
            return
        result = error = None
        try:
            request: Request = pickle.loads(message)
            if engine is None:
                engine = Engine(request.gallery, request.options)
                gallery, options = request.gallery, request.options
            if request.gallery != gallery:
                engine.open(request.gallery)
                gallery = request.gallery
            if request.options != options:
                options = None  # a change that fails half-way must be undone by the next
                engine.configure(request.options)
                options = request.options
            kwargs = dict(request.kwargs)
            if request.reports_progress:
                kwargs["listener"] = _listener(connection, request.number, cancelled)
            result = request.job(engine, *request.args, **kwargs)
        except (WriterIdError, OSError) as failure:
            error = str(failure)
        except Exception as failure:
            logging.exception("A job failed")
            error = f"WriterID could not do that ({type(failure).__name__}: {failure})."
        connection.send(Reply(result, error, tuple(engine.take_notices()) if engine else ()))


def _listener(connection: Connection, number: int, cancelled: c_int64) -> Listener:
    sent_at, stage = 0.0, ""

    def report(progress: Progress) -> None:
        nonlocal sent_at, stage
        if cancelled.value == number:
            raise CancelledError("Cancelled.")
        news = progress.loss is not None or progress.stage != stage
        due = time.monotonic() - sent_at > PROGRESS_INTERVAL_S
        if news or due or progress.done == progress.total:
            connection.send(progress)
            sent_at, stage = time.monotonic(), progress.stage

    return report


def _exit_with_parent() -> None:
    """A window that is killed cannot stop a job in progress, so the job stops itself."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
