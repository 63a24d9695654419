"""Spreads many files over the cores, with helper processes that each hold a copy of the engine.

Half of a file's time is spent under the interpreter lock, so threads would not do. Nor would
multiprocessing, which runs the user's script again, and cannot start from the window's engine.

The caller's process works too, and never waits for a helper to start. Whatever a helper fails at
is done again in the caller's process, so errors arise there as they would without helpers.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Hashable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, TypeVar, cast

from core.collector import importing
from core.errors import SampleError, WriterIdError
from core.progress import Listener, Progress, ignore

CORES_VARIABLE = "WRITERID_CORES"
MOST_CORES = 4  # unless that variable allows more: a helper takes 300 MB, and more for large scans
ITEMS_PER_HELPER = 12  # at least; it takes a second to start, and so would come too late for fewer
AHEAD = 8  # items for each process, at most, that are begun before the caller has asked for them
LINGER_S = 5.0  # that an idle helper waits for more, as from a command's next stage

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    if given := os.environ.get(CORES_VARIABLE):
        if not given.isdecimal() or not int(given):
            raise WriterIdError(f"{CORES_VARIABLE} must be a whole number from 1, not {given!r}.")
        return int(given)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MOST_CORES)


@dataclass(frozen=True, eq=False)
class _Task:
    job: Callable[[Any, Any], Any]
    item: Any
    folder: Path  # the current one, from which relative paths start
    # The result and its notices, or None if a helper has failed at it.
    reply: Future[tuple[Any, list[str]] | None] = field(default_factory=Future)


class Crew:
    """`recipe` gives what a helper calls to make its own engine. That must be picklable."""

    def __init__(self, engine: Any, recipe: Callable[[], Callable[[], Any]]) -> None:
        self._notices: list[str] = []
        self._engine, self._recipe = engine, recipe
        self._open: SimpleQueue[_Task] = SimpleQueue()  # what nobody has taken yet
        self._begun: deque[_Task] = deque()  # in order, from the one that the caller gets next
        self._series: Hashable = None
        self._helpers: list[Thread] = []
        self._busy = self._broken = False

    def each(
        self,
        job: Callable[[Any, Item], Result],
        items: Sequence[Item],
        listener: Listener = ignore,
        stage: str = "",
        *,
        series: Hashable = None,
        meanwhile: Callable[[], object] = tuple,
    ) -> Generator[Result | SampleError, None, None]:
        """`job(engine, item)` for each item in order, or the SampleError that it raised.

        The job and the items must be picklable. It may run for items that are never asked for, or
        twice, so it must change nothing but caches. If the caller stops early, what was begun is
        kept for a call that names the same `series` and goes on with the next item. `meanwhile` is
        work of the caller's own, which it does while the helpers begin.
        """
        with ExitStack() as stack:
            if shared := not self._busy and self._hire(len(items)):
                self._busy = True
                stack.callback(self._pause, series)
                if series != self._series or any(
                    task.item != item for task, item in zip(self._begun, items, strict=False)
                ):
                    self._abandon()
            for done, item in enumerate(items):
                listener(Progress(stage, done, len(items)))
                if shared and not done:
                    with importing():
                        from core.models.threads import one_thread
                    stack.enter_context(one_thread())
                last = done + AHEAD * (1 + len(self._helpers)) if shared else 0
                for later in items[done + len(self._begun) : last]:
                    self._begun.append(task := _Task(job, later, Path.cwd()))
                    self._open.put(task)
                if not done:
                    meanwhile()
                if shared:
                    yield self._finish(self._begun.popleft())
                else:
                    yield _attempt(job, self._engine, item)

    def all(
        self,
        job: Callable[[Any, Item], Result],
        items: Sequence[Item],
        listener: Listener = ignore,
        stage: str = "",
        *,
        meanwhile: Callable[[], object] = tuple,
    ) -> list[Result]:
        """As `each`, but the first SampleError is raised."""
        results = []
        for result in self.each(job, items, listener, stage, meanwhile=meanwhile):
            if isinstance(result, SampleError):
                raise result
            results.append(result)
        return results

    def take_notices(self) -> list[str]:
        """Those of the helpers' engines."""
        notices, self._notices = self._notices, []
        return notices

    def _finish(self, task: _Task) -> Any:
        with suppress(Empty):
            while not task.reply.done():
                other = self._open.get_nowait()
                try:
                    other.reply.set_result((_attempt(other.job, self._engine, other.item), []))
                except Exception as error:  # raised when its turn comes
                    other.reply.set_exception(error)
        result, notices = task.reply.result() or (_attempt(task.job, self._engine, task.item), [])
        self._notices += notices
        return result

    def _pause(self, series: Hashable) -> None:
        self._busy, self._series = False, series
        if series is None:
            self._abandon()

    def _abandon(self) -> None:
        self._begun.clear()
        with suppress(Empty):
            while True:
                self._open.get_nowait()

    def _hire(self, items: int) -> bool:
        """Starts as many helpers as are worth it. Returns whether there are any."""
        self._helpers = [helper for helper in self._helpers if helper.is_alive()]
        wanted = 0 if self._broken else min(usable_cores() - 1, items // ITEMS_PER_HELPER)
        for _ in range(len(self._helpers), wanted):
            self._helpers.append(Thread(target=self._feed, args=[self._recipe()], daemon=True))
            self._helpers[-1].start()
        return bool(self._helpers)

    def _feed(self, recipe: Callable[[], Any]) -> None:
        """Runs one helper, from its start until it has been idle for a while."""
        sent: deque[_Task] = deque()
        try:
            with ExitStack() as stack:
                requests, replies = _start_helper(stack)
                _send(requests, recipe)
                pickle.load(replies)  # it is ready
                while True:
                    # With a second task at hand it need not wait for this thread, which has to
                    # wait for the interpreter lock. The last few go to whoever is free first.
                    while not sent or (len(sent) == 1 and self._open.qsize() > len(self._helpers)):
                        try:
                            sent.append(task := self._open.get(not sent, LINGER_S))
                        except Empty:
                            break
                        _send(requests, (task.job, task.item, task.folder))
                    if sent:
                        sent[0].reply.set_result(pickle.load(replies))
                        sent.popleft()
                    elif not self._busy:
                        return
        except Exception:  # it could not start, or ran out of memory, and another would too
            self._broken = True
            for task in sent:
                task.reply.set_result(None)


def _start_helper(stack: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    """Its input and output. It is ended with `stack`, or with this process."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), CORES_VARIABLE: "1"}
    libraries = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"
    process = subprocess.Popen(
        [sys.executable, "-Pc", f"import {__name__}; {__name__}.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment | dict.fromkeys([*libraries, "OPENCV_FOR_THREADS_NUM"], "1"),
    )
    stack.enter_context(process)
    stack.callback(atexit.unregister, kill := atexit.register(process.kill))
    stack.callback(kill)
    return cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)


def serve() -> None:
    """A helper's whole life. It ends with its input."""
    output, replies = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(2, 1)  # a library that prints must not do so among the replies

    def send_replies() -> None:
        """A pipe holds less than one reading, and the next task should not wait for it to drain."""
        try:
            while True:
                _send(output, replies.get())
        finally:
            os._exit(1)

    Thread(target=send_replies, daemon=True).start()
    with importing():
        engine = pickle.load(sys.stdin.buffer)()
    engine.device()  # loads torch
    replies.put(None)
    while True:
        job, item, folder = pickle.load(sys.stdin.buffer)
        try:
            os.chdir(folder)
            replies.put((_attempt(job, engine, item), engine.take_notices()))
        except Exception:
            replies.put(None)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _attempt(job: Callable[[Any, Item], Result], engine: Any, item: Item) -> Result | SampleError:
    try:
        return job(engine, item)
    except SampleError as error:
        return error
