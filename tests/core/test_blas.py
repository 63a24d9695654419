from contextlib import ExitStack

import pytest
from threadpoolctl import threadpool_limits

from core import blas
from tests.corpora import ink_of


def threads():
    return {each["num_threads"] for each in blas._libraries().select(user_api="blas").info()}


@pytest.fixture(autouse=True)
def two_threads():
    if not threads():
        pytest.skip("this BLAS has no setting for its threads")
    with threadpool_limits(2, "blas"):
        yield


def test_the_engine_works_on_one_thread_and_leaves_the_setting_as_it_was(stocked_engine):
    seen = set()
    stocked_engine.check_enrolment("New", ink_of(9, 0), lambda _: seen.update(threads()))
    assert (seen, threads()) == ({1}, {2})


def test_the_last_user_restores_the_setting_whoever_came_first():
    first, second = ExitStack(), ExitStack()
    for user in (first, second):
        user.enter_context(blas.one_blas_thread())
    first.close()
    assert threads() == {1}
    second.close()
    assert threads() == {2}
