"""Clocks, and the rows that the benchmarks print."""

import time
from operator import ge, le

import numpy as np


def spent(work, *arguments, clock=time.process_time):
    """Seconds."""
    begun = clock()
    work(*arguments)
    return clock() - begun


def forget(engine):
    engine._embedder.forget()


def afresh(engine, work, *, clock=time.process_time):
    """Gives the seconds that `work` takes on writing that the engine does not remember."""

    def seconds(given):
        forget(engine)
        return spent(work, given, clock=clock)

    return seconds


def side_by_side(inputs, *sides, average=np.mean):
    """Each side's seconds for an input. They take turns, after a first turn that does not count."""
    turns = [[side(given) for side in sides] for given in [inputs[0], *inputs]]
    return average(turns[1:], axis=0)


def figure(what, text):
    print(f"  {what:<58} {text}", flush=True)


def faster(what, ours, reference, *, floor, goal):
    """`ours` should be at least `floor` times as fast as `reference`."""
    _ratio(what, ours, reference, reference / ours, "as fast", ge, floor=floor, goal=goal)


def within(what, ours, reference, *, floor, goal=None):
    """`ours` should take at most `floor` times as long as `reference`."""
    _ratio(what, ours, reference, ours / reference, "as long", le, floor=floor, goal=goal)


def tenfold(what, small, large, *, times=10):
    """`times` the input should cost at most about `times` the time."""
    within(what, large, small, floor=round(1.1 * times, 1))


def spread(what, seconds):
    median, high, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    figure(what, f"median {median:.1f} ms, 95% {high:.1f} ms, worst {worst:.1f} ms")


def _ratio(what, ours, reference, ratio, sense, meets, **bounds):
    marks = ", ".join(
        f"{name} {bound:g} {'met' if meets(ratio, bound) else 'MISSED'}"
        for name, bound in bounds.items()
        if bound
    )
    times = f"{1000 * ours:7.1f} ms against {1000 * reference:7.1f}"
    figure(what, f"{times}: {ratio:6.2f} times {sense}; {marks}")
