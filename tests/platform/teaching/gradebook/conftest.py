"""A course with weights, a late penalty and an exam, under the id that the shared fixtures know."""

import html
import re
from datetime import UTC, datetime
from functools import cache

import pytest
from sqlalchemy import insert

from ardoise.accounts.passwords import set_password
from ardoise.coursework.work import find_work
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import Place
from ardoise.runtime.grading.results import latest_result, pack_result
from ardoise.runtime.site import open_site
from ardoise.storage.models import ResultRow, Role, SubmissionRow, WorkRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.overriding import OverrideForm, override
from ardoise_graders.base.results import Result

PASSWORD = "a sample password"
OUTLINE = """
title: Algebra
language: en
timezone: Europe/Paris
scale: 20
assignments:
  - id: homework
    title: Homework
    mode: homework
    due: 2027-03-12 18:00
    closes: 2027-03-30
    groups: {B: {due: 2027-03-14 18:00, closes: 2027-03-30}}
    late_penalty: 25%
    weight: 1
    items: [one, two]
  - id: exam
    title: Exam
    mode: exam
    opens: 2027-03-10 08:00
    due: 2027-03-10 18:00
    weight: 2
    items: [three]
"""
CLASS = (
    RosterPerson(1, "ada", "Sample Ada", "007", ("A",), email="ada@example.org", family_name="Ada"),
    RosterPerson(2, "bob", "Sample Bob", "008", ("B",), family_name="Bob"),
    RosterPerson(3, "eve", "Sample Ève", "009", family_name="Ève"),
    RosterPerson(4, "assistant", "Sample Assistant", groups=("A",), role=Role.ASSISTANT),
    RosterPerson(5, "teacher", "Sample Teacher", role=Role.TEACHER),
)


def write_course(folder):
    """Each question's key is its name, and is what it is worth."""
    folder.mkdir()
    (folder / "course.yaml").write_text(OUTLINE, encoding="utf-8")
    for key, name in enumerate(("one", "two", "three"), start=1):
        front = f"type: number\ntitle: {name.title()}\nanswer: {key}\npoints: {key}"
        (folder / f"{name}.md").write_text(f"---\n{front}\n---\nType it.\n", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def published_data(tmp_path_factory, sandbox):
    folder = tmp_path_factory.mktemp("gradebook")
    with open_site(
        folder / "data", sandbox, clock=lambda: datetime(2027, 3, 1, tzinfo=UTC)
    ) as site:
        publish_folder(site, write_course(folder / "algebra"))
        import_people(site, "algebra", CLASS)
    return folder / "data"


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "algebra")


@pytest.fixture
def decide(site, people):
    """`decide("ada", "homework/one", "set", "0,5")`; a path may stop at the assignment."""

    def decide(login, path, decision, points="", reason="A sample reason", by="teacher"):
        place = Place("algebra", *path.partition("/")[::2])
        override(site, people[by], place, people[login].id, OverrideForm(decision, points, reason))

    return decide


class Visitor:
    def __init__(self, client):
        self.client = client

    def get(self, path, **options):
        return self.client.get(f"/courses/algebra/{path}", **options)

    def post(self, path, **fields):
        token = re.search(r'name="csrf_token" value="(.+?)"', self.client.get("/").text)[1]
        data = {"csrf_token": token, **fields}
        reply = self.client.post(f"/courses/algebra/{path}", data=data)
        # The client leaves a large upload's temporary file open.
        reply.request.input_stream.close()
        return reply

    def read(self, path):
        reply = self.get(path)
        assert reply.status_code == 200
        return words(reply.text)

    def rows(self, path="grades"):
        """The grid's, as text."""
        body = self.get(path).text.partition("<tbody>")[2]
        cells = (re.findall(r"<t[hd].*?</t[hd]>", row, re.S) for row in body.split("</tr>")[:-1])
        return [list(map(words, row)) for row in cells]


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture
def visit(app, site, people):
    @cache
    def visit(login):
        set_password(site, people[login], PASSWORD)
        client = app.test_client()
        client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en"
        token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login").text)[1]
        client.post("/login", data={"csrf_token": token, "login": login, "password": PASSWORD})
        return Visitor(client)

    return visit


@pytest.fixture
def teacher(visit):
    return visit("teacher")


@pytest.fixture
def store(site, people, clock):
    """Stores an answer and its result without grading it. With no status, it has no result."""

    def store(login, path, status=None, score=None):
        place, account_id = Place("algebra", *path.split("/")), people[login].id
        with site.database.writing() as session:
            version_id = (
                site.course_cache.course(session, "algebra").items[place.item_id].version_id
            )
            work = find_work(session, account_id, place)
            work = work or WorkRow(**vars(place), account_id=account_id)
            row = SubmissionRow(work=work, account_id=account_id, version_id=version_id)
            row.variant_index, row.received_at, row.answer = 0, clock.now, '"0"'
            session.add(row)
        if status:
            append_result(row.id, status, score)
        return row.id

    def append_result(submission_id, status, score):
        with site.database.writing() as session:
            latest = latest_result(session, submission_id)
            values = {
                "submission_id": submission_id,
                "number": latest.number + 1 if latest else 1,
                "version_id": session.get(SubmissionRow, submission_id).version_id,
                "content": pack_result(Result(status=status, score=score)),
            }
            row = insert(ResultRow).values(
                **values, status=status, score=score, graded_at=clock.now
            )
            session.execute(row)

    store.result = append_result
    return store
