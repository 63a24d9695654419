"""Sends jobs to the engine's process. No call here waits for the engine, except `close`."""

import itertools
import multiprocessing
import pickle
import threading
from collections.abc import Callable
from ctypes import c_int64
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from core.options import Options
from core.progress import Listener, Progress
from writerid_app.link.worker import Reply, Request, serve

CLOSING_WAIT_S = 20.0
RESTARTED = "The engine stopped unexpectedly and was started again."
DIED = "The engine stopped unexpectedly before it had finished. Your writing is safe; try again."


@dataclass(eq=False)
class PendingCall:
    """Tracks one request. Its callbacks run on the GUI thread, and never once it is cancelled."""

    link: "EngineLink"
    request: Request
    key: str | None
    on_result: Callable[[Any], object] | None
    on_error: Callable[[str], object] | None
    on_progress: Listener | None
    cancelled: bool = False

    def cancel(self) -> None:
        self.link.cancel(self)


class EngineLink(QObject):
    """Queues jobs for the engine. One thread does all the sending and waiting."""

    notice = Signal(str)  # for the user; also any error that has no `on_error`
    _arrived = Signal(object, object)

    def __init__(self, gallery: Path, options: Options) -> None:
        super().__init__()
        self.gallery, self.options = gallery, options  # assign to change them for later requests
        self._numbers = itertools.count(1)
        self._unanswered: set[PendingCall] = set()
        self._context = multiprocessing.get_context("spawn")
        self._cancelled = self._context.RawValue(c_int64, 0)
        self._changed = threading.Condition()  # guards the four fields below
        self._waiting: list[PendingCall] = []
        self._running: PendingCall | None = None
        self._process: BaseProcess | None = None
        self._closing = False
        self._connection: Connection
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._work, name="engine link", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        """Whether every request has been answered or cancelled."""
        return not self._unanswered

    def request(
        self,
        job: Callable[..., Any],
        /,
        *args: Any,
        on_result: Callable[[Any], object] | None = None,
        on_error: Callable[[str], object] | None = None,
        on_progress: Listener | None = None,
        key: str | None = None,
        **kwargs: Any,
    ) -> PendingCall:
        """Run `job(engine, *args, **kwargs)`, with `listener=` too if there is `on_progress`.

        A `key` marks a question that changes nothing. It replaces a waiting one with that key,
        and is asked again if the engine dies. One that has started is still answered, or a
        moving pen would never get a verdict.
        """
        number = next(self._numbers)
        request = Request(number, self.gallery, self.options, job, args, kwargs, bool(on_progress))
        call = PendingCall(self, request, key, on_result, on_error, on_progress)
        self._unanswered.add(call)
        with self._changed:
            for older in [t for t in self._waiting if key is not None and t.key == key]:
                older.cancel()
            self._waiting.append(call)
            self._changed.notify()
        return call

    def cancel(self, call: PendingCall) -> None:
        """Cancels a call. A job that has started stops at its next report of progress."""
        call.cancelled = True
        self._unanswered.discard(call)
        with self._changed:
            if call in self._waiting:
                self._waiting.remove(call)
            elif call is self._running:
                self._cancelled.value = call.request.number

    def cancel_all(self, key: str | None = None) -> None:
        """Cancel every request, or those with `key`."""
        for call in [t for t in self._unanswered if key in (None, t.key)]:
            call.cancel()

    def close(self) -> None:
        """Stop the process, once the quick changes that the user asked for have been made."""
        with self._changed:
            for call in [t for t in self._unanswered if t.key or t.on_progress]:
                call.cancel()
            self._closing = True
            self._changed.notify()
            changing = self._waiting or (self._running and not self._running.cancelled)
        self._thread.join(CLOSING_WAIT_S if changing else 0)
        with self._changed:
            self.cancel_all()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _deliver(self, call: PendingCall, message: Progress | Reply | str) -> None:
        if isinstance(message, str):
            self.notice.emit(message)
        elif isinstance(message, Progress):
            if call.on_progress and not call.cancelled:
                call.on_progress(message)
        else:
            self._unanswered.discard(call)
            for notice in message.notices:
                self.notice.emit(notice)
            if call.cancelled:
                return
            if message.error is not None:
                (call.on_error or self.notice.emit)(message.error)
            elif call.on_result:
                call.on_result(message.result)

    def _work(self) -> None:
        while call := self._next():
            reply = self._exchange(call)
            if reply is None and call.key and not call.cancelled:
                self._arrived.emit(call, RESTARTED)
                reply = self._exchange(call)
            self._arrived.emit(call, reply or Reply(error=DIED))
        self._stop()

    def _next(self) -> PendingCall | None:
        with self._changed:
            self._running = None
            self._changed.wait_for(lambda: self._waiting or self._closing)
            if self._waiting:
                self._running = self._waiting.pop(0)
            return self._running

    def _exchange(self, call: PendingCall) -> Reply | None:
        """The engine's reply, or None if it died."""
        try:
            request = pickle.dumps(call.request, pickle.HIGHEST_PROTOCOL)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            return Reply(error=f"That job cannot be sent to the engine: {error}")
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            if call.cancelled:
                return Reply()
            self._connection.send_bytes(request)
            while not isinstance(message := self._connection.recv(), Reply):
                self._arrived.emit(call, message)
        except (EOFError, OSError):
            self._stop()
            return None
        return message

    def _start(self) -> None:
        self._stop()
        self._connection, theirs = self._context.Pipe()
        process = self._context.Process(
            target=serve, args=(theirs, self._cancelled), name="engine", daemon=True
        )
        with theirs:
            process.start()
        with self._changed:
            self._process = process

    def _stop(self) -> None:
        with self._changed:
            process, self._process = self._process, None
        if process:
            process.kill()
            process.join()
            self._connection.close()
