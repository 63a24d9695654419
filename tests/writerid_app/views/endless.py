"""A job for the engine's process that ends only when it is stopped."""

import time

from core.progress import Progress


def ponder(engine, *, listener, input_kind):
    while True:
        listener(Progress("Pondering", 0, 1))
        time.sleep(0.01)
