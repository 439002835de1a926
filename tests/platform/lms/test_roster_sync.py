import time
from itertools import repeat

import pytest

from ardoise.coursework.exams.sitting import hand_in, start_exam
from ardoise.storage.models import Role
from ardoise.storage.models.lms import JoinRule
from ardoise.teaching.classlist.editing import BulkAction, change_people

from tests.builders.mock_lms import ASSISTANT, TEST_USER, MockLms, Reply

TAB = "/courses/algebra/lms"


def member(subject, *roles, **more):
    given = {"given_name": "Sample", "family_name": subject.title(), "ext_user_username": subject}
    return {"user_id": subject, "roles": list(roles or ["Learner"])} | given | more


@pytest.fixture
def pull(prof, lms):
    def pull(*members):
        lms.members = [member("prof", "Instructor"), *members]
        return prof.get(TAB).press("Fetch the class list", first=True)

    return pull


def test_every_page_is_enrolled_and_nobody_twice(pull, lms, by_name, configure, visitor):
    configure(join_rule=JoinRule.USERNAME)
    listed = [
        member("ada"),
        member("zoe", lis_person_sourcedid="0042", name=None),
        member("yan", "Instructor", ASSISTANT),
        member("gone", status="Inactive"),
        member("parent", "Mentor"),
        member("test student", "Learner", TEST_USER),
        member("bob", ext_user_username=None),
    ]
    first = pull(*listed).words
    assert "The LMS lists 5 people. Newly enrolled: 2" in first
    assert "until they open an activity: 1 Sample Bob" in first
    assert (lms.asked("/members"), lms.asked("token.php")) == (4, 2)
    before = by_name()
    assert set(before) == {"Ada", "Bob", "Assistant", "Teacher", "Prof", "Zoe", "Yan"}
    assert (before["Zoe"].number, before["Zoe"].family_name) == ("0042", "Zoe")
    assert before["Yan"].role is Role.ASSISTANT
    again = pull(*listed).words
    assert "Nobody was enrolled or withdrawn" in again
    assert "1 student is unknown to the LMS, which gets none of their marks. Sample Bob" in again
    visitor.launch("zoe")
    assert by_name() == before


def test_whoever_leaves_is_withdrawn_until_they_come_back(pull, by_name, visitor, site, people):
    def withdrawn():
        return {name for name, each in by_name().items() if each.is_withdrawn}

    pull(member("zoe"), member("yan"), member("max"), member("kim", "Instructor"))
    change_people(
        site, people["teacher"], "algebra", [by_name()["Max"].account.id], BulkAction.WITHDRAW
    )
    assert "still teaching here: 1" in pull(member("yan", status="Deleted")).words
    assert withdrawn() == {"Zoe", "Yan", "Max"}
    visitor.launch("zoe")
    assert "withdrawn here by a teacher: 1" in pull(*map(member, ("zoe", "yan", "max"))).words
    assert withdrawn() == {"Max"}


def test_a_student_of_another_linked_course_stays(pull, link, visitor, by_name):
    link("c2")
    pull(member("zoe"))
    visitor.launch("zoe", course="c2")
    pull()
    assert not by_name()["Zoe"].is_withdrawn


def test_a_list_that_goes_wrong_changes_nothing(pull, lms, by_name, monkeypatch):
    def page(next_url):
        return Reply({"members": [member("eve")]}, headers={"Link": f'<{next_url}>; rel="next"'})

    def trickle():
        for part in repeat(" ", 100):
            time.sleep(0.02)
            yield part

    pull(member("zoe"))
    before = by_name()
    monkeypatch.setattr("ardoise.lms.services.MAX_PAGES", 5)
    monkeypatch.setattr("ardoise.lms.services.MAX_MEMBERS", 10)
    monkeypatch.setattr("ardoise.lms.transport.MAX_REPLY_BYTES", 5000)
    with MockLms() as stranger:
        replies = [
            (lambda _: page(f"{stranger.url}/members"), "not the registered LMS's"),
            (lambda _: Reply("", 302, headers={"Location": f"{stranger.url}/members"}), "302"),
            (lambda _: page("/members"), "has no end"),
            (lambda request: page(f"{request['url']}?more"), "has no end"),
            (lambda _: Reply({"members": [member(str(n)) for n in range(11)]}), "too long"),
            (lambda _: Reply(" " * 5001), "too long"),
            (lambda _: Reply("<html>Log in</html>"), "could not be read"),
            (lambda _: Reply({"members": [{"roles": []}]}), "could not be read"),
            (lambda _: Reply("<html><b>Oh</b> no</html>", 500), "500 Internal Server Error Oh no"),
            (lambda _: Reply({"members": []}), "lists nobody"),
        ]
        for lms.routes["/members"], cause in replies:
            assert cause in pull().words
        assert stranger.requests == []
    monkeypatch.setattr("ardoise.lms.transport.TIMEOUT_SECONDS", 0.2)
    lms.routes["/members"] = lambda _: Reply(trickle())
    assert "took too long" in pull().words
    assert by_name() == before


def test_someone_who_is_writing_an_exam_is_withdrawn_only_after_it(pull, by_name, site):
    pull(member("zoe"))
    exam = (site, by_name()["Zoe"].account, "algebra", "exam")
    start_exam(*exam)
    assert "fetch the list again after it: 1 Sample Zoe" in pull().words
    assert not by_name()["Zoe"].is_withdrawn
    hand_in(*exam)
    pull()
    assert by_name()["Zoe"].is_withdrawn
