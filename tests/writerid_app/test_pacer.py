import time

from tests.writerid_app.driving import pause, wait_until
from writerid_app.link.pacer import DUTY, Pacer


def test_changes_share_one_question_which_waits_for_the_last_answer_and_its_gap(qapp):
    pacer, asked = Pacer(), []
    pacer.due.connect(lambda: asked.append(time.monotonic()))
    for _ in range(3):
        pacer.changed()
    pause(0.1)
    assert len(asked) == 1
    answered = time.monotonic()
    pacer.answered(cost_s=0.15 * DUTY)
    wait_until(lambda: len(asked) == 2, patience_s=10)
    assert asked[1] - answered > 0.09 and pacer.waiting
    pacer.answered(cost_s=0)
    pause(0.1)
    assert len(asked) == 2 and not pacer.waiting


def test_a_question_that_was_taken_back_holds_up_no_other(qapp):
    pacer, asked = Pacer(), []
    pacer.due.connect(lambda: asked.append(True))
    pacer.changed()
    pacer.reset()
    assert not pacer.waiting
    pacer.changed()
    assert len(asked) == 2
