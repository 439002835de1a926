import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from sqlalchemy import text

from ardoise.accounts.people import members_of
from ardoise.base.errors import Refused
from ardoise.cli.background import start_background_work
from ardoise.coursework.history import view_submission
from ardoise.coursework.submitting import submit
from ardoise.runtime import postgres_jobs
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.grading.backlog import Backlog
from ardoise.runtime.site import open_site
from ardoise.storage.jobs import tables
from ardoise.storage.models import SubmissionRow
from ardoise.web.app import create_app

from tests.builders.processes import eventually
from tests.builders.rows import dump

MEAN = "def mean(values): return sum(values) / len(values)"


@pytest.fixture
def ada(queueing_site):
    with queueing_site.database.reading() as session:
        return members_of(session, "algebra")[0].account


@pytest.fixture
def store(queueing_site, ada, at):
    return lambda wait=0: submit(queueing_site, ada, at("homework/mean"), MEAN, wait_seconds=wait)


@pytest.fixture
def open_worker(location, sandbox, clock):
    return lambda: open_site(None, sandbox, url=location.url, clock=clock)


def queued(site):
    with site.database.reading() as session:
        return [job["submission_id"] for job in tables.queued_arguments(session, "grade")]


def tasks_are(monkeypatch, **steps):
    replaced = {task: steps.get(task.name, lambda _: False) for task in Task}
    monkeypatch.setattr("ardoise.cli.background.STEPS", replaced)


def test_a_job_is_queued_only_if_its_transaction_commits(queueing_site, store):
    with suppress(ZeroDivisionError), queueing_site.database.writing() as session:
        queueing_site.grader.schedule(session, SubmissionRow(id=99, account_id=1))
        raise ZeroDivisionError
    sent = store()
    assert (sent.state, queued(queueing_site)) == ("pending", [sent.id])


def test_the_sweep_waits_for_no_writer_and_finds_what_was_committed_out_of_order(
    queueing_site, ada, at
):
    def answer(account):
        return submit(queueing_site, account, at("homework/trace"), "15").id

    database, backlog = queueing_site.database, Backlog(queueing_site.database)
    with database.reading() as session:
        bob = next(m.account for m in members_of(session, "algebra") if m.account.login == "bob")
    first = answer(ada)
    with database.writing(account_id=ada.id) as session, ThreadPoolExecutor(1) as other:
        copied = session.get(SubmissionRow, first)
        kept = ("work_id", "account_id", "version_id", "variant_index", "received_at", "answer")
        session.add(slow := SubmissionRow(**{name: getattr(copied, name) for name in kept}))
        session.flush()
        assert other.submit(answer, bob).result() > slow.id
        assert [other.submit(backlog.ungraded).result() for _ in range(3)] == [{}] * 3
    assert list(backlog.ungraded()) == [slow.id]


def test_a_server_is_unhealthy_until_a_worker_runs(queueing_site, open_worker):
    client = create_app(queueing_site).test_client()
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json) == (503, {"status": "unavailable", "cause": "workers"})
    with open_worker() as worker:
        worker.grader.start_taking_jobs()
        eventually(lambda: client.get("/healthz").status_code == 200)


def test_a_server_is_told_of_a_result_from_elsewhere(store, open_worker, monkeypatch):
    monkeypatch.setattr(postgres_jobs, "_LOOK_AGAIN_SECONDS", 600)
    was_told = []
    waiting = threading.Thread(target=lambda: was_told.append(store(600)), daemon=True)
    waiting.start()
    with open_worker() as worker:
        eventually(lambda: queued(worker))
        worker.grader.start_taking_jobs()
        waiting.join(60)
    assert was_told[0].result.score == 1


def test_submissions_go_before_a_regrade_that_was_queued_first(
    queueing_site, store, open_worker, monkeypatch
):
    graded_by_then = []
    tasks_are(
        monkeypatch, REGRADE=lambda site: graded_by_then.append(len(dump(site.database)["results"]))
    )
    monkeypatch.setattr("ardoise.storage.jobs.worker.JOBS_AT_ONCE", 1)
    queueing_site.tasks.wake(Task.REGRADE)
    store(), store()
    with open_worker() as worker:
        start_working(worker)
        assert eventually(lambda: graded_by_then)[0] == 2


def start_working(site):
    start_background_work(site)
    site.grader.start_taking_jobs()


def test_one_student_holds_one_job_even_after_a_takeover(queueing_site, store, at, open_worker):
    def running():
        with queueing_site.database.reading() as session:
            jobs = "SELECT args ->> 'submission_id' FROM procrastinate_jobs WHERE status = 'doing'"
            return sorted(map(int, session.scalars(text(f"{jobs} AND task_name = 'grade'"))))

    with queueing_site.database.reading() as session:
        bob = next(m.account for m in members_of(session, "algebra") if m.account.login == "bob")
    first, _ = store(), store()
    other = submit(queueing_site, bob, at("homework/mean"), MEAN, wait_seconds=0)
    with queueing_site.database.unlocked() as session:
        # As a worker that has since died left it.
        session.execute(text("UPDATE procrastinate_jobs SET status = 'doing' WHERE id = 1"))
    queueing_site.grader._jobs._take_over()
    with open_worker() as worker:
        with queueing_site.database.writing():
            worker.grader.start_taking_jobs()
            eventually(lambda: other.id in running())
            assert running() == [first.id, other.id]
        eventually(lambda: not queued(queueing_site))


def test_a_worker_that_is_stopped_ends_the_job_that_it_has_begun(queueing_site, store, open_worker):
    store()
    with ThreadPoolExecutor(1) as threads, ExitStack() as running:
        worker = running.enter_context(open_worker())
        # No result can be recorded meanwhile.
        with queueing_site.database.writing():
            worker.grader.start_taking_jobs()
            eventually(lambda: worker.grader._under_way)
            stopping = threads.submit(running.pop_all().close)
            eventually(worker.grader._jobs._worker._stopping.is_set)
        stopping.result()
    assert (
        [row.score for row in dump(queueing_site.database)["results"]],
        queued(queueing_site),
    ) == ([1], [])


def test_two_servers_never_exceed_the_attempts(queueing_site, open_worker, ada, at):
    def answer(site, key):
        with suppress(Refused):
            place = at("homework/trace")
            return submit(site, ada, place, "15", idempotency_key=key, wait_seconds=0).id

    with open_worker() as other, ThreadPoolExecutor(8) as threads:
        ids = list(threads.map(answer, [queueing_site, other] * 4, "aabbccdd"))
    # Each double click gets one reply twice.
    assert ids[::2] == ids[1::2]
    assert len(set(ids) - {None}) == len(dump(queueing_site.database)["submissions"]) == 2


def test_a_task_runs_in_one_process_at_a_time_until_it_is_done(
    queueing_site, open_worker, monkeypatch
):
    inside, crowds = [], []

    def step(site):
        inside.append(site)
        # A second job, which an idle worker takes at once.
        queueing_site.tasks.wake(Task.SEND_MARKS)
        threading.Event().wait(0.05)
        crowds.append(len(inside))
        inside.remove(site)
        return True

    tasks_are(monkeypatch, SEND_MARKS=step)
    monkeypatch.setattr(postgres_jobs, "PAUSE_SECONDS", 59)
    with open_worker() as one, open_worker() as other:
        start_working(one), start_working(other)
        queueing_site.tasks.wake(Task.SEND_MARKS)
        eventually(lambda: len(crowds) >= 8)
    assert set(crowds) == {1}


def test_a_newer_procrastinate_gets_new_tables_and_loses_no_work(queueing_site, store, open_worker):
    sent = store()
    with queueing_site.database.altering() as session:
        session.execute(text("COMMENT ON TABLE procrastinate_jobs IS '3.0'"))
    with open_worker() as worker:
        assert queued(worker) == []
        worker.grader.schedule_backlog()
        worker.grader.schedule_backlog()
        assert queued(worker) == [sent.id]


def test_two_students_write_side_by_side(queueing_site):
    with (
        queueing_site.database.writing(account_id=1),
        queueing_site.database.writing(account_id=2) as session,
    ):
        locks = "SELECT count(DISTINCT pid) FROM pg_locks WHERE locktype = 'advisory'"
        assert session.scalar(text(f"{locks} AND mode = 'ExclusiveLock'")) == 2


def test_all_recovers_by_itself_from_a_lost_database(site, api, app, cluster, ada, store):
    client, visitor = api("ada"), app.test_client()
    before = store(60)
    cluster.stop()
    try:
        assert client.get(f"/api/v1/submissions/{before.id}").status_code == 503
        assert client.get("/healthz").json["cause"] == "database"
        page = visitor.get("/login", headers={"Accept-Language": "en"})
        assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
        assert "unavailable for a moment" in page.text
    finally:
        cluster.start()
    assert view_submission(site, ada, before.id).result.score == 1
    assert store(60).result.score == 1
    assert client.get("/healthz").status_code == 200
