"""Results that wait for the database together share one commit, and fail together."""

import threading
from concurrent.futures import wait
from unittest.mock import patch

import pytest

from ardoise.base.errors import StorageUnavailable
from ardoise.coursework.history import view_submission
from ardoise.runtime.grading import result_writer

from .test_grader import RIGHT, WRONG, grading_after
from tests.builders.processes import eventually


@pytest.fixture
def send_together(site, people, send):
    """Ada sends a right answer and Bob a wrong one. It returns their ids."""
    if not site.database.has_one_writer:
        pytest.skip("On PostgreSQL, each result has a commit of its own.")

    def send_together():
        with grading_after(released := threading.Event()):
            answers = {"ada": RIGHT, "bob": WRONG}
            sent = [send(who, "homework/mean", answers[who], wait_seconds=0) for who in answers]
            gradings = [site.grader.enqueue(each.id) for each in sent]
            with site.database.writing():
                released.set()
                eventually(lambda: len(site.grader._recorder._waiting) == 2)
            wait(gradings)
        return [each.id for each in sent]

    return send_together


def scores(site, people, ids):
    results = [view_submission(site, people["teacher"], each).result for each in ids]
    return [result and result.score for result in results]


def test_each_gets_its_own_result_from_one_write(site, people, send_together):
    with patch.object(
        result_writer, "append_results", wraps=result_writer.append_results
    ) as append:
        ids = send_together()
    assert (scores(site, people, ids), append.call_count) == ([1, 0], 1)


def test_a_failed_write_leaves_them_all_to_the_sweep(site, people, send_together):
    with patch.object(result_writer, "append_results", side_effect=StorageUnavailable("full")):
        ids = send_together()
    assert scores(site, people, ids) == [None, None]
    wait(site.grader.sweep())
    assert scores(site, people, ids) == [1, 0]
