"""Kills a process at random moments while it changes a gallery, and checks what is left.

    python -m tests.kill_trial [KILLS]

Each victim makes two changes first, so the kills land in the changes, not in imports.
"""

import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path

from core.gallery.gallery import Gallery
from tests.galleries import holdings, scrawls

PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")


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


def keep_changing(folder, state, seed, confirmations):
    gallery = Gallery(folder)
    confirmations.send("begun")
    for verb, arguments, _ in changes(state, seed):
        getattr(gallery, verb)(*arguments)
        confirmations.send(verb)


def confirmed_before_kill(folder, state, seed, *, moment):
    """Two changes set the pace; the kill comes `moment` of their duration later."""
    reader, writer = PROCESSES.Pipe(duplex=False)
    victim = PROCESSES.Process(target=keep_changing, args=(folder, state, seed, writer))
    victim.start()
    writer.close()
    reader.recv()
    started = time.perf_counter()
    confirmed = [reader.recv(), reader.recv()]
    time.sleep(moment * (time.perf_counter() - started))
    victim.kill()
    victim.join()
    assert victim.exitcode < 0, "a change failed"
    with reader, suppress(EOFError):
        while True:
            confirmed.append(reader.recv())
    return len(confirmed)


def trial(folder, kills):
    """Counts the kills by the change that they cut short, and whether it had committed."""
    for seed in range(3):
        Gallery(folder).add(f"Writer {seed}", scrawls(seed))
    outcomes = Counter()
    for seed in range(1, kills + 1):
        before = holdings(folder)
        moment = random.Random(f"kill {seed}").uniform(0, 0.6)
        confirmed = confirmed_before_kill(folder, before, seed, moment=moment)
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
