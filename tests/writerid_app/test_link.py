import psutil
import pytest
import shiboken6
from PySide6.QtWidgets import QWidget

from core.options import Options
from tests.writerid_app import engine_jobs as jobs
from tests.writerid_app.driving import wait_until
from writerid_app.link.engine_link import DIED, RESTARTED, EngineLink
from writerid_app.link.task import Task


@pytest.fixture
def own_link(qapp, tmp_path):
    link = EngineLink(tmp_path / "gallery", Options())
    yield link
    link.close()


def test_the_newest_waiting_question_wins_and_changes_keep_their_order(link):
    answers = []
    link.request(jobs.echo, "change 1", after_s=0.2, on_result=answers.append)
    for number in range(5):
        link.request(jobs.echo, number, key="question", on_result=answers.append)
    link.request(jobs.echo, "change 2", on_result=answers.append)
    wait_until(lambda: link.idle)
    assert answers == ["change 1", 4, "change 2"]


def test_failures_come_back_as_messages(link):
    errors = []
    link.request(jobs.fail, foreseen=True, on_error=errors.append)
    link.request(jobs.fail, foreseen=False, on_error=errors.append)
    link.request(lambda engine: None, on_error=errors.append)
    wait_until(lambda: link.idle)
    assert errors[0] == "No good."
    assert "a fault" in errors[1]
    assert "cannot be sent" in errors[2]


def test_a_cancelled_job_stops_and_says_nothing_more(link, ask):
    heard, reports = [], []
    call = link.request(
        jobs.toil, on_progress=reports.append, on_result=heard.append, on_error=heard.append
    )
    wait_until(lambda: reports)
    call.cancel()
    count = len(reports)
    link.request(jobs.echo, "next", on_result=heard.append)
    wait_until(lambda: link.idle, patience_s=20)
    assert (heard, len(reports)) == (["next"], count)


def test_a_deleted_dialog_gets_no_answer_and_its_successor_does(link):
    heard, dialogs = [], [QWidget(), QWidget()]
    for name, dialog in zip(("closed", "open"), dialogs, strict=True):
        task = Task(link, dialog)
        task.query(name, jobs.echo, f"{name} asks", on_result=heard.append)
        task.run(jobs.echo, f"{name} runs", on_result=heard.append)
    shiboken6.delete(dialogs[0])
    wait_until(lambda: link.idle)
    assert heard == ["open asks", "open runs"]


def test_after_a_crash_a_question_is_asked_again_but_a_change_is_not(own_link, tmp_path):
    heard = []
    own_link.notice.connect(heard.append)
    own_link.request(jobs.die, tmp_path / "once", key="question", on_result=heard.append)
    own_link.request(jobs.die, on_error=heard.append)
    own_link.request(jobs.echo, "still here", on_result=heard.append)
    wait_until(lambda: own_link.idle)
    assert heard == [RESTARTED, "alive", DIED, "still here"]


def test_closing_finishes_a_change_and_leaves_no_process(own_link, tmp_path):
    found = []
    own_link.request(jobs.process_id, on_result=found.append)
    wait_until(lambda: found)
    own_link.request(jobs.touch, tmp_path / "changed")
    own_link.request(jobs.toil, on_progress=print)
    own_link.close()
    assert (tmp_path / "changed").exists()
    assert not psutil.pid_exists(found[0])
