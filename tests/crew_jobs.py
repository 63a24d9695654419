"""A stand-in for the engine, and jobs for it, in a module that helper processes can import."""

import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from core.errors import GalleryError
from core.formats.hints import AmbiguityError


@dataclass
class Stand:
    notices: list = field(default_factory=list)

    def device(self):
        return "CPU"

    def take_notices(self):
        notices, self.notices = self.notices, []
        return notices


def work(caller, engine, item):
    """The item and who did it. The caller is slow, so that a helper gets its share."""
    helping = os.getpid() != caller
    time.sleep(0 if helping else 0.01)
    print("Among the replies, this would be unreadable.")
    if item == "ambiguous":
        raise AmbiguityError("Which way?", "y_axis")
    if item == "locked":
        raise GalleryError("It is locked.")
    if item == "fatal" and helping:
        os._exit(1)
    if item == "notable":
        engine.notices.append("Look.")
    return str(Path.cwd()) if item == "where" else item, os.getpid()


def process_id(engine, item):
    time.sleep(0.01)
    return os.getpid()


def await_helper(crew):
    """The process id of the crew's helper, once it is at work."""
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for helper in set(crew.all(process_id, range(12))) - {os.getpid()}:
            return helper
    raise TimeoutError
