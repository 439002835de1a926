"""Each database's own error for a full disk, raised where a real one would be."""

from contextlib import contextmanager

import pytest
from sqlalchemy import text

from tests.builders.rows import dump

ANSWER = "def mean(values):\n    return sum(values) / len(values)\n" + "# <b>Mine</b>\n" * 3000
SUBMISSIONS = "/api/v1/courses/algebra/assignments/homework/exercises/mean/submissions"

REFUSE_TO_GROW = """
    CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
    CREATE TRIGGER refuse BEFORE INSERT ON submissions EXECUTE FUNCTION refuse();
    CREATE TRIGGER refuse BEFORE INSERT ON secrets EXECUTE FUNCTION refuse();
"""


@contextmanager
def full_postgres(database):
    with database.altering() as session:
        session.execute(text(REFUSE_TO_GROW))
    yield
    with database.altering() as session:
        session.execute(text("DROP FUNCTION refuse CASCADE"))


@contextmanager
def full_sqlite(database):
    def limit_pages(count):
        with database.writing() as session:
            session.execute(text(f"PRAGMA max_page_count = {count}"))

    limit_pages(1)
    yield
    limit_pages(10**9)


@pytest.fixture
def full_disk(site, on_postgres):
    return (full_postgres if on_postgres else full_sqlite)(site.database)


def test_the_api_and_the_health_check_say_so_until_there_is_room(api, site, full_disk):
    ada = api("ada")
    with full_disk:
        reply = ada.post(SUBMISSIONS, json={"answer": ANSWER})
        assert (reply.status_code, reply.json["error"]) == (503, "unavailable")
        assert ada.get("/healthz").json == {"status": "unavailable", "cause": "database"}
    assert dump(site.database)["attempts"] == []
    assert ada.get("/healthz").status_code == 200
    assert ada.post(SUBMISSIONS, json={"answer": ANSWER}).json["score"] == 1


def test_a_page_keeps_the_answer_to_send_again(visit, site, full_disk):
    ada = visit("ada")
    item = ada.open("homework/mean")
    with full_disk:
        line = ada.send(item, ANSWER, do="submit", headers={"X-Fragment": "1"})
        page = ada.send(item, ANSWER, do="submit")
    assert (line.status, line.headers["Content-Type"]) == (503, "text/plain; charset=utf-8")
    assert (page.status, page.answer) == (503, ANSWER)
    assert "<b>" not in page.html
    assert ada.send(page).status == 200
    assert [row.score for row in dump(site.database)["results"]] == [1]
