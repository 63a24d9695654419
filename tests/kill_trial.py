"""Kills a process at random moments while it changes a gallery, and checks what is left.

    python -m tests.kill_trial [KILLS]

Each victim is forked from this process, so the kills land in the changes, not in imports.
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from core.gallery.gallery import Gallery
from tests.galleries import holdings, scrawls


def changes(state, seed):
    """Endless (method, arguments, the holdings after it), the same for the same seed."""
    choose = random.Random(seed)
    for step in count(1000 * seed, 2):
        state, fresh = dict(state), f"Writer {step}"
        verbs = ["add", "merge", "remove", "rename"]
        verb = choose.choices(verbs, [16 / len(state), 2, 2, 1])[0] if len(state) > 1 else "add"
        if verb == "add":
            name = choose.choice([fresh, fresh, *list(state)[:1]])
            state[name] = sorted([*state.get(name, []), step, step + 1])
            yield verb, (name, scrawls(step, step + 1)), state
            continue
        one, other = choose.sample(sorted(state), 2)
        moved = state.pop(one)
        if verb == "remove":
            yield verb, (one,), state
        else:
            target = other if verb == "merge" else fresh
            state[target] = sorted(state.get(target, []) + moved)
            yield verb, (one, target), state


def confirmed_before_kill(folder, planned, *, moment):
    """Two changes set the pace; the kill comes `moment` of their duration later."""
    reader, writer = os.pipe()
    if (victim := os.fork()) == 0:
        try:
            gallery = Gallery(folder)
            os.write(writer, b">")
            for verb, arguments, _ in planned:
                getattr(gallery, verb)(*arguments)
                os.write(writer, b".")
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb", buffering=0) as confirmations:
        confirmations.read(1)
        started = time.perf_counter()
        paced = confirmations.read(1) + confirmations.read(1)
        time.sleep(moment * (time.perf_counter() - started))
        os.kill(victim, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(victim, 0)[1]), "a change failed"
        return len(paced + confirmations.read())


def trial(folder, kills):
    """Counts the kills by the change that they cut short, and whether it had committed."""
    for seed in range(3):
        Gallery(folder).add(f"Writer {seed}", scrawls(seed))
    outcomes = Counter()
    for seed in range(1, kills + 1):
        before = holdings(folder)
        moment = random.Random(f"kill {seed}").uniform(0, 0.6)
        confirmed = confirmed_before_kill(folder, changes(before, seed), moment=moment)
        planned = changes(before, seed)
        for _ in range(confirmed):
            *_, before = next(planned)
        verb, _, after = next(planned)
        gallery = Gallery(folder)
        if seed % 5 == 0:
            gallery.layout.index.unlink()
        found = holdings(folder)
        assert found in (before, after), f"kill {seed}, during {verb}"
        assert gallery.check() == []
        assert not gallery.layout.pending.exists()
        outcomes[verb, "made" if found == after else "not made"] += 1
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        tally = trial(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)
    for (verb, outcome), times in sorted(tally.items()):
        print(f"{times:4} during {verb}, {outcome}")
    print(f"{tally.total()} kills: no gallery damaged, no confirmed change lost")
