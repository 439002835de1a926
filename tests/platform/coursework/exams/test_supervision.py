import pytest

from ardoise.base.errors import Forbidden, NotFound, Refusal, Refused
from ardoise.base.wording import Declined
from ardoise.coursework.exams.added_time import MAX_MINUTES, add_time
from ardoise.coursework.exams.sitting import hand_in, read_countdown, start_exam
from ardoise.policy.staff_scope import enter_staff_scope
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.releases import release_marks, withhold_marks

from tests.builders.courses import CODE

ROOM = "/courses/algebra/exams/final/room"
DETAILS = "/courses/algebra/schedule/final"


@pytest.fixture
def minutes_left(site, people):
    return lambda login: read_countdown(site, people[login], "algebra", "final").seconds_left / 60


@pytest.fixture
def act(site, people):
    def act(function, *arguments, by="teacher", **options):
        return function(site, people[by], "algebra", "final", *arguments, **options)

    return act


def test_the_room_shows_who_has_started_their_time_and_last_save(start, type_in, at_minute, visit):
    start()
    at_minute(12)
    type_in("final/rank", "3")
    at_minute(15)
    text = visit("teacher").get(ROOM).text
    assert "Sample Ada ada · A Writing 1:00 PM 45 min 1:12:00 PM 1 exercise begun" in text
    assert "Sample Bob bob · B Not started" in text
    assert "Sample Bob" not in visit("assistant").get(ROOM).text
    assert visit("ada").get(ROOM).status == 403


def test_ten_minutes_for_one_student_then_for_the_room(
    start, visit, people, at_minute, minutes_left
):
    start("ada")
    start("bob")
    teacher = visit("teacher")
    room = teacher.get(ROOM)
    for _double_click in range(2):
        teacher.send(room, student=people["ada"].id)
    assert (minutes_left("ada"), minutes_left("bob")) == (70, 60)
    at_minute(65)
    assert "10 min added for 2 students" in teacher.send(room).text
    assert (minutes_left("ada"), minutes_left("bob")) == (15, 10)


def test_time_for_the_room_passes_by_those_who_have_left(start, act, at_minute):
    start("ada")
    at_minute(30)
    start("bob")
    act(hand_in, by="bob")
    at_minute(31)
    assert act(add_time, 10) == 1
    at_minute(86)
    with pytest.raises(Declined, match="No clock is running"):
        act(add_time, 10)


def test_an_assistant_adds_time_in_their_own_groups_only(start, act, people, minutes_left):
    start("ada")
    start("bob")
    act(add_time, 10, by="assistant")
    assert (minutes_left("ada"), minutes_left("bob")) == (70, 60)
    for who in (people["bob"].id, "B"):
        with pytest.raises(NotFound):
            act(add_time, 10, who, by="assistant")
    for function in (release_marks, withhold_marks):
        with pytest.raises(Forbidden):
            act(function, by="assistant")


def test_minutes_are_bounded(start, visit):
    start()
    teacher = visit("teacher")
    for typed in ("0", "-5", "ten", str(MAX_MINUTES + 1)):
        page = teacher.send(teacher.get(ROOM), minutes=typed)
        assert (page.status, page.fields["minutes"]) == (422, typed)


def test_a_release_ends_the_exam_only_with_consent_and_for_good(
    start, type_in, visit, act, people, collected, at_minute
):
    start()
    type_in("final/rank", "3")
    teacher, ada = visit("teacher"), visit("ada")
    page = teacher.get(DETAILS)
    del page.forms[-2][1]["consent"]
    assert "Tick the box" in teacher.send(page, form=-2).text
    page = teacher.send(page, form=-2, consent="on")
    collected()
    assert "Correct" in ada.open("final/rank").text
    with pytest.raises(Declined, match="before marks are shown"):
        act(add_time, 10, people["ada"].id)
    at_minute(1)
    assert "Hidden again by Sample Teacher" in teacher.send(page, form=-2).text
    assert "Correct" not in ada.open("final/rank").text
    for attempt in (lambda: type_in("final/rank", "4"), lambda: start("bob")):
        with pytest.raises(Refused, match=Refusal.CLOSED):
            attempt()


def test_a_resit_after_the_release_is_blind_and_holds_solutions_back(
    start, send, act, people, visit, at_minute, collected
):
    start()
    send("ada", "final/rank", "2")
    at_minute(121)
    act(grant_extension, ExtensionRequest(people["bob"].id, 1))
    act(release_marks, has_consent=True)
    ada, bob = visit("ada"), visit("bob")
    assert "secret" not in bob.open("final/rank").text
    at_minute(25 * 60 + 30)
    start("bob")
    assert send("bob", "final/rank", "3").result is None
    act(add_time, 30, people["bob"].id)
    at_minute(26 * 60 + 20)
    collected()
    own = ada.open("final/rank").text
    assert ("A secret mistake" in own, "Show the solution" in own) == (True, False)
    at_minute(26 * 60 + 31)
    collected()
    assert "A secret solution" in ada.send(ada.open("final/rank"), do="solution").text
    assert "Correct" in bob.open("final/rank").text


def test_queries_do_not_grow_with_the_class(site, people, visit, start, act, at_minute, statements):
    def queries():
        statements.clear()
        for path in (ROOM, DETAILS, "/courses/algebra/schedule"):
            assert teacher.get(path).status == 200
        return len(statements)

    def everyone_sits():
        with site.database.reading() as session:
            students = enter_staff_scope(site, session, people["teacher"], "algebra").students
        for student in students:
            start_exam(site, student.account, "algebra", "final", CODE)
            act(grant_extension, ExtensionRequest(student.account.id, len(students)))
        act(add_time, len(students))

    teacher = visit("teacher")
    everyone_sits()
    few = queries()
    import_people(
        site,
        "algebra",
        [RosterPerson(n, f"s{n}", f"Sample {n}") for n in range(6)],
        has_consent=True,
    )
    everyone_sits()
    assert queries() == few
