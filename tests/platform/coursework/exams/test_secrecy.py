"""The same student sends the same answers to two copies of a site, whose keys differ."""

import re
import shutil
from itertools import product

import pytest

from ardoise.accounts.tokens import issue_tokens
from ardoise.base.errors import Refusal, Refused
from ardoise.coursework import submitting
from ardoise.coursework.actions import save_draft
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.exams.sitting import start_exam
from ardoise.coursework.item_state import open_item
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import open_site
from ardoise.teaching.schedule.releases import release_marks
from ardoise.web.app import create_app
from ardoise_graders.base.results import Result, Status

from tests.builders.courses import CODE
from tests.builders.exams import RIGHT_CODE
from tests.builders.pages import Page, logged_in

# Drawn afresh for each reply, or a hash of an item's sources.
NOISE = re.compile(r'(?:nonce|name="(?:csrf_token|form_id|key)" value)="[^"]*"|(?<=/assets/)\w+')
ANSWERS = {"final/rank": "3", "final/largest": RIGHT_CODE, "exam/determinant": "14"}


class World:
    def __init__(self, site, people):
        self.site, self.ada, self.teacher = site, people["ada"], people["teacher"]
        self.app = create_app(site, {"TESTING": True})
        self.visitor = logged_in(self.app, site, self.ada)
        [token] = issue_tokens(site, [self.ada])
        self.visitor.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"

    def sit(self):
        start_exam(self.site, self.ada, "algebra", "final", CODE)
        for path, answer in ANSWERS.items():
            place = ItemRef("algebra", *path.split("/"))
            submitting.submit(self.site, self.ada, place, answer, wait_seconds=60)
        save_draft(self.site, self.ada, ItemRef("algebra", "final", "rank"), "6/2")

    def ring(self):
        collect_exams(self.site)
        self.site.grader.wait_for(4, 60)

    def crawl(self):
        """Every route that takes a GET, and whatever those pages link to."""
        seen, waiting = {}, list(self._routes())
        while waiting:
            path = waiting.pop().partition("#")[0]
            if path.startswith("/") and not path.startswith("/bundle") and path not in seen:
                page = Page(self.visitor.client.get(path))
                seen[path] = (page.status, NOISE.sub("", page.html))
                waiting += page.links
        return {NOISE.sub("", path): reply for path, reply in seen.items()}

    def _routes(self):
        rules = [rule for rule in self.app.url_map.iter_rules() if "GET" in rule.methods]
        for rule, (submission_id, path) in product(rules, enumerate(ANSWERS, 1)):
            exam_id, item_id = path.split("/")
            known = {"course_id": "algebra", "account_id": self.ada.id, "item_id": item_id}
            known |= {"assignment_id": exam_id, "exam_id": exam_id, "submission_id": submission_id}
            if "schemas" in rule.rule:
                known["name"] = "item"
            yield rule.build({name: known.get(name, 1) for name in rule.arguments})[1]
        yield "/api/v1/submissions/4"


@pytest.fixture
def worlds(site, people, prepared, tmp_path, sandbox, clock, course_folder, edit):
    edit("rank.md", "answer: 3\nmistakes:\n  - {answer: 2", "answer: 2\nmistakes:\n  - {answer: 3")
    edit("determinant.md", "answer: 14", "answer: 41")
    edit("largest.py", "max(values)", "values[1]")
    edit("largest.py", "2],)]", "2],)], secret=[([9, 1],)]")
    with open_site(
        shutil.copytree(prepared / "data", tmp_path / "twin"), sandbox, clock=clock
    ) as twin:
        publish_folder(twin, course_folder, has_consent=True)
        yield World(site, people), World(twin, people)


@pytest.mark.slow
def test_no_route_tells_a_right_answer_from_a_wrong_one_until_the_release(worlds, at_minute):
    def differing():
        right, wrong = (world.crawl() for world in worlds)
        assert right.keys() == wrong.keys()
        assert right["/api/v1/submissions/1"][0] == right["/submissions/2"][0] == 200
        told = [
            path for path, (_, text) in wrong.items() if re.search("secret [mh]|secret sol", text)
        ]
        return {*told, *(path for path in right if right[path] != wrong[path])}

    for world in worlds:
        world.sit()
    assert differing() == set()
    at_minute(7 * 24 * 60)
    for world in worlds:
        world.ring()
    assert differing() == set()
    for world in worlds:
        release_marks(world.site, world.teacher, "algebra", "final")
    for path in ("/api/v1/courses/algebra/grades", "/submissions/4"):
        right, wrong = (NOISE.sub("", world.visitor.client.get(path).text) for world in worlds)
        assert right != wrong


def test_no_button_gives_a_hint_or_a_solution(start, send, visit):
    start()
    send("ada", "final/rank", "3")
    ada = visit("ada")
    for action in ("hint", "solution", "variant"):
        page = ada.send(ada.open("final/rank"), do=action)
        assert (page.status, "secret" in page.text) == (403, False)


def test_a_fault_in_grading_shows_in_no_count_of_attempts(
    site, people, at, start, send, monkeypatch
):
    monkeypatch.setattr(
        "ardoise_graders.typed.question.TypedQuestion.grade", lambda *_: Result(status=Status.ERROR)
    )
    start()
    for left in (1, 0):
        assert send("ada", "final/rank", f"{left}").result is None
        assert open_item(site, people["ada"], at("final/rank")).attempts_left == left
    with pytest.raises(Refused, match=Refusal.NO_ATTEMPTS):
        send("ada", "final/rank", "3")


def test_the_reply_never_waits_for_the_grader(site, api, monkeypatch):
    waits, pauses = [], []
    monkeypatch.setattr(site.grader, "wait_for", lambda *arguments: waits.append(arguments))
    monkeypatch.setattr(submitting, "sleep", pauses.append)
    path = "/api/v1/courses/algebra/assignments/exam/exercises/largest/submissions"
    for _sent_again in range(2):
        reply = api("ada").post(path, json={"answer": RIGHT_CODE}, headers={"Idempotency-Key": "k"})
        assert reply.json == {"id": 1, "status": "received"}
    assert (waits, pauses) == ([], [submitting.EXAM_CODE_PAUSE_SECONDS] * 2)
