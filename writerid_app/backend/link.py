"""The window's line to the engine's process. No call here waits for the engine, bar `close`."""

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
from writerid_app.backend.worker import Reply, Request, serve

CLOSING_WAIT_S = 20.0
RESTARTED = "The engine stopped unexpectedly and was started again."
DIED = "The engine stopped unexpectedly before it had finished. Your writing is safe; try again."


@dataclass(eq=False)
class Ticket:
    """One request. Its callbacks run on the window's thread, and never once it is cancelled."""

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
        self._unanswered: set[Ticket] = set()
        self._context = multiprocessing.get_context("spawn")
        self._cancelled = self._context.RawValue(c_int64, 0)
        self._changed = threading.Condition()  # guards the four fields below
        self._waiting: list[Ticket] = []
        self._running: Ticket | None = None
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
    ) -> Ticket:
        """Run `job(engine, *args, **kwargs)`, with `listener=` too if there is `on_progress`.

        A `key` marks a question that changes nothing. It replaces a waiting one with that key,
        and is asked again if the engine dies. One that has started is still answered, or a
        moving pen would never get a verdict.
        """
        number = next(self._numbers)
        request = Request(number, self.gallery, self.options, job, args, kwargs, bool(on_progress))
        ticket = Ticket(self, request, key, on_result, on_error, on_progress)
        self._unanswered.add(ticket)
        with self._changed:
            for older in [t for t in self._waiting if key is not None and t.key == key]:
                older.cancel()
            self._waiting.append(ticket)
            self._changed.notify()
        return ticket

    def cancel(self, ticket: Ticket) -> None:
        """A job that has started stops at its next report of progress."""
        ticket.cancelled = True
        self._unanswered.discard(ticket)
        with self._changed:
            if ticket in self._waiting:
                self._waiting.remove(ticket)
            elif ticket is self._running:
                self._cancelled.value = ticket.request.number

    def cancel_all(self, key: str | None = None) -> None:
        """Cancel every request, or those with `key`."""
        for ticket in [t for t in self._unanswered if key in (None, t.key)]:
            ticket.cancel()

    def close(self) -> None:
        """Stop the process, once the quick changes that the user asked for have been made."""
        with self._changed:
            for ticket in [t for t in self._unanswered if t.key or t.on_progress]:
                ticket.cancel()
            self._closing = True
            self._changed.notify()
            changing = self._waiting or (self._running and not self._running.cancelled)
        self._thread.join(CLOSING_WAIT_S if changing else 0)
        with self._changed:
            self.cancel_all()
            if self._process:
                self._process.kill()
        self._thread.join()

    def _deliver(self, ticket: Ticket, message: Progress | Reply | str) -> None:
        if isinstance(message, str):
            self.notice.emit(message)
        elif isinstance(message, Progress):
            if ticket.on_progress and not ticket.cancelled:
                ticket.on_progress(message)
        else:
            self._unanswered.discard(ticket)
            for notice in message.notices:
                self.notice.emit(notice)
            if ticket.cancelled:
                return
            if message.error is not None:
                (ticket.on_error or self.notice.emit)(message.error)
            elif ticket.on_result:
                ticket.on_result(message.result)

    def _work(self) -> None:
        while ticket := self._next():
            reply = self._exchange(ticket)
            if reply is None and ticket.key and not ticket.cancelled:
                self._arrived.emit(ticket, RESTARTED)
                reply = self._exchange(ticket)
            self._arrived.emit(ticket, reply or Reply(error=DIED))
        self._stop()

    def _next(self) -> Ticket | None:
        with self._changed:
            self._running = None
            self._changed.wait_for(lambda: self._waiting or self._closing)
            if self._waiting:
                self._running = self._waiting.pop(0)
            return self._running

    def _exchange(self, ticket: Ticket) -> Reply | None:
        """The engine's reply, or None if it died."""
        try:
            request = pickle.dumps(ticket.request, pickle.HIGHEST_PROTOCOL)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            return Reply(error=f"That job cannot be sent to the engine: {error}")
        try:
            if not (self._process and self._process.is_alive()):
                self._start()
            if ticket.cancelled:
                return Reply()
            self._connection.send_bytes(request)
            while not isinstance(message := self._connection.recv(), Reply):
                self._arrived.emit(ticket, message)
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
