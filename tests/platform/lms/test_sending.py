import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from ardoise.lms.columns import LISTING_PAUSE
from ardoise.lms.pending_scores import compare_all
from ardoise.lms.scores import RETRY_DELAYS
from ardoise.lms.sending import send_marks
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.storage.models.lms import JoinRule, Product
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.regrading.confirming import confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.previews import open_preview, start_preview
from ardoise.teaching.regrading.running import advance_regrades
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.releases import release_marks, withhold_marks
from ardoise.teaching.teams.arranging import Destination, move_students

from tests.builders.mock_lms import MockLms, Reply

TAB = "/courses/algebra/lms"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"


pytestmark = pytest.mark.usefixtures("students")


def graded(login, points):
    return (login, points, "FullyGraded")


def test_a_mark_goes_once_after_a_submission_and_an_override(site, lms, send, sent, decide):
    assert sent() == []
    send("ada", "homework/trace", "15")
    send("teacher", "homework/trace", "15")
    send_marks(site)
    [first] = lms.scores
    assert (first["url"], first["scoreMaximum"]) == ("/c1/homework/scores?type_id=1", 3)
    assert sent() == [graded("ada", 2)]
    send("ada", "homework/trace", "14")
    assert sent() == []
    decide("ada", "homework", "set", "1,5")
    send_marks(site)
    stamps = [datetime.fromisoformat(each["timestamp"]) for each in (first, *lms.scores)]
    assert stamps[1] - stamps[0] == timedelta(seconds=1)
    assert sent() == [graded("ada", 1.5)]


def test_canvas_alone_is_told_that_a_mark_is_no_new_submission(site, lms, decide, configure):
    for points, product in enumerate((Product.MOODLE, Product.CANVAS)):
        configure(product=product, join_rule=JoinRule.NONE)
        decide("ada", "homework", "set", str(points))
        send_marks(site)
    said = [each.get("https://canvas.instructure.com/lti/submission") for each in lms.scores]
    assert said == [None, {"new_submission": False}]


def test_a_regrade_sends_what_it_changed(site, people, send, sent, edit, course_folder, at):
    send("ada", "homework/trace", "16")
    send("bob", "homework/trace", "3")
    assert sent() == [graded("ada", 0), graded("bob", 0)]
    edit("trace.md", "answer: 15", "answer: 16")
    publish_folder(site, course_folder, has_consent=True)
    regrade = (site, people["teacher"], "algebra")
    regrade += (start_preview(site, people["teacher"], at("homework/trace")),)
    while advance_regrades(site):
        pass
    assert sent() == []
    preview = open_preview(*regrade)
    confirm_regrade(*regrade, Options(), preview.stamp)
    assert sent() == [graded("ada", 2)]


def test_an_excused_or_undone_mark_empties_its_cell(sent, decide):
    decide("ada", "homework", "set", "2")
    decide("bob", "homework", "excuse")
    assert sent() == [graded("ada", 2)]
    decide("ada", "homework", "excuse")
    assert sent() == [("ada", None, "NotReady")]
    decide("bob", "homework", "set", "0")
    assert sent() == [graded("bob", 0)]
    decide("bob", "homework", "undo")
    assert sent() == [("bob", None, "NotReady")]


def test_a_mark_that_awaits_a_teacher_goes_as_pending(site, send, sent, edit, course_folder, clock):
    essay = "---\ntype: written\ntitle: Essay\nmarked_by: staff\n---\nWhy?\n"
    (course_folder / "essay.md").write_text(essay, encoding="utf-8")
    edit("course.yaml", "[trace, mean]", "[trace, essay]")
    publish_folder(site, course_folder, has_consent=True)
    send("ada", "homework/trace", "15")
    send("ada", "homework/essay", "Because.")
    assert sent() == []
    clock.now += timedelta(seconds=30)
    assert sent() == [("ada", 2, "PendingManual")]


def test_an_exam_waits_for_its_release_and_each_students_end(
    site, people, prof, visitor, sent, decide, clock
):
    visitor.launch("ada", assignment="exam")
    exam = (site, people["teacher"], "algebra", "exam")
    grant_extension(*exam, ExtensionRequest(people["bob"].id, 2))
    decide("ada", "exam", "set", "1")
    decide("bob", "exam", "set", "2")
    clock.now += timedelta(days=1)
    assert sent() == []
    assert "its marks go once you release them" in prof.get(TAB).text
    release_marks(*exam, has_consent=True)
    assert sent() == [graded("ada", 1)]
    clock.now += timedelta(days=2)
    assert sent() == [graded("bob", 2)]
    withhold_marks(*exam)
    assert sent() == [("ada", None, "NotReady"), ("bob", None, "NotReady")]


def test_one_refusal_is_shown_and_stops_nobody_else(prof, lms, sent, decide, clock):
    def refuse_ada(request):
        if request["json"]["userId"] == "ada":
            return Reply("<b>not gradable</b>\0", 400, "Incorrect score received")
        return lms.keep_score(request)

    lms.routes["/scores"] = refuse_ada
    decide("ada", "homework", "set", "1")
    decide("bob", "homework", "set", "2")
    assert sent() == [graded("bob", 2)]
    clock.now += timedelta(days=1)
    assert (sent(), lms.asked("/scores")) == ([], 2)
    tab = prof.get(TAB)
    assert "Not sent. The LMS refused. 400 Incorrect score received <b>not gradable</b>" in tab.text

    lms.routes["/scores"] = lms.keep_score
    assert "1 mark will be sent again" in tab.press("Send these again").text
    assert sent() == [graded("ada", 1)]
    column = prof.get(tab.soup.select_one(".lms-columns a")["href"])
    assert "Sample Bob (bob) 2 / 3 Sent on" in column.text
    column.press("Send all again")
    assert sent() == [graded("ada", 1), graded("bob", 2)]


def test_the_failure_of_someone_who_has_left_is_no_longer_counted(prof, lms, sent, decide):
    def counts():
        return [cell.text for cell in prof.get(TAB).soup.select(".lms-columns td")]

    decide("bob", "homework", "set", "2")
    sent()
    lms.routes["/scores"] = lambda _: Reply(status=400)
    decide("ada", "homework", "set", "1")
    sent()
    assert counts() == ["1", "0", "1"]
    lms.members = [{"user_id": "prof", "roles": ["Instructor"]}]
    prof.get(TAB).press("Fetch the class list")
    assert counts() == ["1", "0", "0"]
    column = prof.get(f"{TAB}/columns/1").text
    assert ("Sample Ada" in column, "Sample Bob" in column) == (False, True)


@pytest.mark.parametrize(("route", "calls"), [("/scores", 2), ("/mod/lti/token.php", 1)])
def test_retries_are_spaced_and_end(prof, lms, sent, decide, clock, route, calls):
    sent()
    working, lms.routes[route] = lms.routes[route], lambda _: Reply("busy", 503)
    decide("ada", "homework", "set", "1")
    decide("bob", "homework", "set", "2")
    lms.requests.clear()
    sent()
    assert (sent(), lms.asked(route)) == ([], calls)
    assert "Next try on" in prof.get(TAB).text
    for delay in (*RETRY_DELAYS, timedelta(days=9)):
        clock.now += delay
        sent()
    assert lms.asked(route) == 8 * calls
    assert prof.get(TAB).text.count("Not sent.") == 2
    lms.routes[route] = working
    decide("ada", "homework", "set", "2")
    assert sent() == [graded("ada", 2)]


def test_a_hanging_lms_times_out_and_a_restart_sends(
    prof, lms, sent, decide, clock, reopened, monkeypatch
):
    gate = threading.Event()
    lms.routes["/scores"] = lambda _: gate.wait(20) and Reply()
    decide("ada", "homework", "set", "1")
    with monkeypatch.context() as hurried:
        hurried.setattr("ardoise.lms.transport.TIMEOUT_SECONDS", 0.2)
        assert sent() == []
    gate.set()
    assert "took too long" in prof.get(TAB).text
    lms.routes["/scores"] = lms.keep_score
    clock.now += RETRY_DELAYS[0]
    with reopened() as restarted:
        assert sent(restarted) == [graded("ada", 1)]


def test_a_mark_that_changes_on_its_way_is_sent_again(site, lms, sent, decide):
    def change_meanwhile(request):
        lms.routes["/scores"] = lms.keep_score
        decide("ada", "homework", "set", "2")
        compare_all(site)
        return lms.keep_score(request)

    lms.routes["/scores"] = change_meanwhile
    decide("ada", "homework", "set", "1")
    assert sent() == [graded("ada", 1), graded("ada", 2)]


def test_two_servers_send_a_mark_once(site, sent, decide, reopened):
    decide("ada", "homework", "set", "1")
    decide("bob", "homework", "set", "2")
    with reopened() as other, ThreadPoolExecutor() as pool:
        list(pool.map(send_marks, (site, other)))
    assert sent() == [graded("ada", 1), graded("bob", 2)]


def test_nothing_goes_to_a_column_that_is_elsewhere(prof, visitor, sent, decide):
    with MockLms() as stranger:
        visitor.launch("ada", assignment="practice", more={GRADES: {"lineitem": stranger.url}})
        decide("ada", "practice", "set", "1")
        assert (sent(), stranger.requests) == ([], [])
    tab = prof.get(TAB)
    assert "not the registered LMS's" in tab.text
    column = prof.get(tab.soup.select_one(".lms-columns tr:has(.lms-failed) a")["href"])
    assert "did not reach" not in column.press("Forget this column").text


def test_a_column_that_nobody_opened_is_found_with_no_further_change(lms, sent, decide, clock):
    sent()
    ours = {"id": f"{lms.url}/7", "tag": "ardoise", "resourceId": "practice"}
    lms.columns = [ours | {"id": f"{lms.url}/6", "tag": "other"}, ours]
    decide("ada", "practice", "set", "1")
    assert (sent(), lms.asked("/columns")) == ([], 1)
    clock.now += LISTING_PAUSE
    assert sent() + sent() == [graded("ada", 1)]
    assert lms.requests[-1] == "/7/scores"
    for _ in range(3):
        clock.now += LISTING_PAUSE
        sent()
    assert lms.asked("/columns") == 3


def test_with_nothing_new_no_mark_is_read_and_nothing_written(lms, sent, decide, statements):
    decide("ada", "homework", "set", "1")
    sent()
    requests = list(lms.requests)
    statements.clear()
    sent()
    assert 0 < sum(each.startswith("SELECT") for each in statements) <= 8
    assert not any(
        each.startswith(("INSERT", "UPDATE")) or "cached_marks" in each for each in statements
    )
    assert lms.requests == requests


def test_unlinking_stops_launches_and_marks(prof, visitor, sent, decide, by_name):
    decide("ada", "homework", "set", "1")
    sent()
    prof.get(TAB).press("Unlink")
    decide("ada", "homework", "set", "2")
    assert sent() == []
    assert "not linked" in visitor.launch("ada").text
    assert not by_name()["Ada"].is_withdrawn


def test_a_link_is_out_of_reach_of_other_courses(site, prof, user, course_folder):
    publish_folder(site, course_folder, course_id="other")
    import_people(site, "other", [RosterPerson(1, "bob", "Sample Bob", role=Role.TEACHER)])
    bob = user("bob")
    token = {"csrf_token": bob.get("/").soup.select_one("[name=csrf_token]")["value"]}
    for course, status in (("other", 404), ("algebra", 403)):
        assert bob.get(f"/courses/{course}/lms/columns/1").status == status
        for action in ("links/1/pull", "links/1/send", "links/1/unlink", "columns/1/forget"):
            assert bob.deliver(f"/courses/{course}/lms/{action}", token).status == status
    assert prof.get(f"{TAB}/columns/1").status == 200
    assert prof.get(f"{TAB}/columns/{2**70}").status == 404


def test_a_dropped_mark_leaves_the_lms_once_it_tells_of_no_withheld_one(
    site, people, rule, sent, decide, clock
):
    rule("mode: exam", "mode: exam\n    points: 3")
    rule("assignments:", "drop: [{lowest: 1, of: [homework, exam]}]\nassignments:")
    decide("ada", "homework", "set", "1")
    decide("ada", "exam", "set", "3")
    assert sent() == [graded("ada", 1)]
    clock.now += timedelta(days=1)
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert sent() == [("ada", None, "NotReady")]


def test_each_member_of_a_team_gets_its_mark(site, people, rule, send, sent, decide):
    rule("    attempts: 2\n", "    attempts: 2\n    teams: {size: 2}\n")
    pair = [people["ada"].id, people["bob"].id]
    move_students(site, people["teacher"], "algebra", "homework", pair, Destination.NEW_TEAM)
    send("bob", "homework/trace", "15")
    assert sent() == [graded("ada", 2), graded("bob", 2)]
    decide("ada", "homework", "set", "1")
    assert sent() == [graded("ada", 1)]
