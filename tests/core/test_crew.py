import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
import torch

from core import crew as crews
from core.crew import AHEAD, CORES_VARIABLE, Crew, usable_cores
from core.errors import CancelledError, GalleryError, WriterIdError
from tests.crew_jobs import Stand, await_helper, work

WORK = partial(work, os.getpid())


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setenv(CORES_VARIABLE, "2")


@pytest.fixture
def crew():
    await_helper(crew := Crew(Stand(), lambda: Stand))
    return crew


def items_of(results):
    return [item for item, _ in results]


def test_both_processes_work_and_results_and_progress_come_in_order(crew):
    seen = []
    results = crew.all(WORK, range(200), seen.append, "Working")
    assert items_of(results) == list(range(200))
    assert {process for _, process in results} - {os.getpid()}
    assert [(p.stage, p.done, p.total) for p in seen] == [("Working", n, 200) for n in range(200)]


@pytest.mark.parametrize("alone", [False, True])
def test_the_callers_own_work_is_done_once_and_before_the_first_result(crew, alone):
    crew, events = Crew(Stand(), lambda: Stand) if alone else crew, []
    for item, _ in crew.each(WORK, range(3), meanwhile=lambda: events.append("own")):
        events.append(item)
    assert events == ["own", 0, 1, 2]


def test_a_few_items_or_one_core_start_no_helper(monkeypatch):
    crew = Crew(Stand(), lambda: pytest.fail("A helper was started."))
    assert items_of(crew.all(WORK, range(5))) == list(range(5))
    monkeypatch.setenv(CORES_VARIABLE, "1")
    assert items_of(crew.all(WORK, range(20))) == list(range(20))


def test_a_bad_sample_is_a_result_and_any_other_error_is_raised_in_its_turn(crew):
    results = crew.each(WORK, ["ambiguous"] * 20 + ["locked"] * 20)
    assert [next(results).hint for _ in range(20)] == ["y_axis"] * 20
    with pytest.raises(GalleryError, match="locked"):
        next(results)


def test_the_work_of_a_helper_that_dies_is_done_by_the_caller(crew):
    assert crew.all(WORK, ["fatal"] * 20) == [("fatal", os.getpid())] * 20


def test_work_goes_on_if_no_helper_can_start(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    assert items_of(Crew(Stand(), lambda: Stand).all(WORK, range(20))) == list(range(20))


def test_helpers_pass_on_notices_and_follow_the_current_folder(crew, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert set(items_of(crew.all(WORK, ["where"] * 20))) == {str(tmp_path)}
    helped = sum(process != os.getpid() for _, process in crew.all(WORK, ["notable"] * 20))
    assert crew.take_notices() == ["Look."] * helped != []


def test_cancelling_leaves_little_begun_and_nothing_for_the_next_call(crew):
    taken = []

    class Watched(list):
        def __getitem__(self, rows):
            taken.extend(found := super().__getitem__(rows))
            return found

    def cancel(progress):
        if progress.done == 3:
            raise CancelledError

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    with pytest.raises(CancelledError):
        crew.all(WORK, Watched(range(1000)), cancel)
    assert torch.get_num_threads() == 2
    torch.set_num_threads(threads)
    assert len(taken) <= 3 + 2 * AHEAD
    assert items_of(crew.all(WORK, "abcdef")) == list("abcdef")


def test_only_the_same_series_gets_what_was_begun_for_it(crew):
    def first(job, start, series):
        with closing(crew.each(job, range(start, 40), series=series)) as results:
            return next(results)

    assert first(WORK, 0, "one")[0] == 0
    assert first(_negated, 1, "one")[0] == 1  # as it was begun
    assert first(_negated, 2, "another") == -2
    assert first(_negated, 9, "another") == -9


def _negated(engine, item):
    return -item


def test_a_helper_waits_for_a_slow_caller_and_ends_once_it_is_not_needed(monkeypatch):
    monkeypatch.setattr(crews, "LINGER_S", 0.2)
    results = Crew(Stand(), lambda: Stand).each(WORK, range(10_000))
    helper = next(process for _, process in results if process != os.getpid())
    time.sleep(1)
    assert psutil.pid_exists(helper)
    results.close()
    deadline = time.monotonic() + 30
    while psutil.pid_exists(helper) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not psutil.pid_exists(helper)


def test_a_script_with_no_main_guard_runs_once_and_a_killed_one_leaves_no_helper(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os, sys\n"
        f"sys.path[:] = {sys.path!r}\n"
        "from core.crew import Crew\n"
        "from tests.crew_jobs import Stand, await_helper\n"
        "print(await_helper(Crew(Stand(), lambda: Stand)), flush=True)\n"
        "os._exit(0)\n"
    )
    (helper,) = subprocess.check_output([sys.executable, script], timeout=150).split()
    deadline = time.monotonic() + 30
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if psutil.Process(int(helper)).status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(int(helper))
            time.sleep(0.05)


@pytest.mark.parametrize("given", ["0", "-1", "two", "1.5"])
def test_a_mistyped_number_of_cores_is_named(monkeypatch, given):
    monkeypatch.setenv(CORES_VARIABLE, given)
    with pytest.raises(WriterIdError, match=CORES_VARIABLE):
        usable_cores()
