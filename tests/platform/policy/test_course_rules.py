"""`best`, `drop` and `requires`."""

from datetime import timedelta
from decimal import Decimal

import pytest

from ardoise.base.errors import NeedsConsent
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.gradebook.exports.platforms import canvas_csv, moodle_csv
from ardoise.teaching.gradebook.exports.sheets import sheet
from ardoise.teaching.gradebook.grid import staff_grid
from ardoise.teaching.schedule.releases import release_marks

OUTLINE = """
timezone: UTC
scale: 20
drop: [{lowest: 1, of: [first, second, exam]}]
assignments:
  - {id: first, mode: homework, best: 2, pass_mark: 100%, items: [a, b, c]}
  - {id: second, mode: homework, requires: first, items: [d, e]}
  - {id: exam, mode: exam, due: 2027-03-10 13:00, points: 2, items: [f]}
  - {id: after, mode: exam, duration: 1h, in_total: false, requires: [exam], items: [g]}
"""
API = "/api/v1/courses/algebra"


@pytest.fixture(scope="module")
def prepared(prepare_site):
    files = {f"{name}.md": "---\ntype: number\nanswer: 1\n---\nOne?\n" for name in "abcdefg"}
    return prepare_site(files | {"course.yaml": OUTLINE}, None)


@pytest.fixture
def refusal(api):
    return lambda name, login="ada": api(login).get(f"{API}/assignments/{name}").json.get("error")


@pytest.fixture
def release(site, people, clock):
    def release():
        clock.now += timedelta(hours=2)
        release_marks(site, people["teacher"], "algebra", "exam")

    return release


@pytest.fixture
def worked(send):
    """Ada has 2, 1 and 0 out of 2."""
    for path, answer in {"first/a": "0", "first/b": "1", "first/c": "1", "second/d": "1"}.items():
        send("ada", path, answer)
    send("ada", "exam/f", "0")


def test_the_best_exercises_count_and_the_others_say_so(worked, mark, visit, decide):
    assert (mark("ada", "first").points, mark("ada", "first").out_of) == (2, 2)
    assert (mark("bob", "first").points, mark("bob", "first").out_of) == (None, 2)
    words = visit("ada").read("assignments/first")
    assert words.count("Not counted") == 1
    assert "Only the 2 best exercises count." in words
    decide("ada", "first/b", "excuse")
    assert (mark("ada", "first").points, mark("ada", "first").out_of) == (1, 2)


def test_a_withheld_mark_has_no_say_in_what_a_student_sees_dropped(worked, api, release):
    def row(login):
        own = api(login).get(f"{API}/grades").json["students"][0]
        return own["dropped"], own["total"]

    assert (row("ada"), row("teacher")) == ((["second"], 20), (["exam"], 15))
    release()
    assert row("ada") == (["exam"], 15)


def test_pages_and_exports_agree_on_what_is_dropped(worked, site, people, visit, release):
    release()
    assert visit("teacher").rows()[0][2:] == ["2", "1", "0 ‡ Not counted", "– Not submitted", "15"]
    words = visit("ada").read(f"marks/{people['ada'].id}")
    assert "Exam Dropped 0 / 2" in words
    assert "is dropped from the total: First, Second, Exam." in words
    grid = staff_grid(site, people["teacher"], "algebra")
    assert sheet(grid, "en")[1][-2:] == [15, "Exam: dropped from the total, as one of the lowest."]
    # "after" is outside the total, so these files leave it out.
    assert moodle_csv(grid, None).splitlines()[1].endswith(",2,1,-,15")
    assert canvas_csv(grid).splitlines()[2].endswith(",2,1,EX")


def test_an_excuse_spends_no_drop_and_one_mark_always_stays(worked, api, decide):
    decide("ada", "exam", "excuse")
    assert api("teacher").get(f"{API}/grades").json["students"][0]["dropped"] == ["second"]
    decide("ada", "first", "excuse")
    own = api("teacher").get(f"{API}/grades").json["students"][0]
    assert (own["dropped"], own["total"]) == ([], 10)


def test_the_review_and_the_cache_follow_a_rule(worked, site, course_folder, edit, visit):
    assert visit("teacher").rows()[0][-1] == "15"
    edit("course.yaml", "lowest: 1", "lowest: 2")
    effects = " ".join(publish_folder(site, course_folder, has_consent=True).effects)
    assert "ada 15 to 20" in effects
    assert "second: what counts and what is dropped changes for 1 student" in effects
    assert Decimal(visit("teacher").rows()[0][-1]) == 20


def test_passing_opens_and_whoever_began_stays_in(send, refusal, visit, decide):
    ada = visit("ada")
    send("ada", "first/a", "1")
    assert (refusal("second"), ada.open("second/d").status) == ("locked", 403)
    assert "locked. Get at least 100% in “First” first." in ada.read("assignments/second")
    send("ada", "first/b", "1")
    assert ada.open("second/d").status == 200
    decide("ada", "first", "set", "0")
    assert (refusal("second"), refusal("second", "bob")) == (None, "locked")
    decide("bob", "first", "exempt")
    assert refusal("second", "bob") is refusal("second", "teacher") is None


def test_an_exam_is_passed_only_once_its_mark_is_out(send, refusal, api, release):
    send("ada", "exam/f", "1")
    assert refusal("after") == refusal("after", "bob") == "locked"
    assert api("ada").post(f"{API}/assignments/after/sitting").json["error"] == "locked"
    release()
    assert (refusal("after"), refusal("after", "bob")) == ("not_started", "locked")


def test_the_review_counts_those_who_would_be_locked_out(site, course_folder, edit, send):
    send("ada", "first/a", "0")
    edit("course.yaml", "best: 2,", "best: 2, requires: exam,")
    with pytest.raises(NeedsConsent, match="first: 1 student must now pass exam"):
        publish_folder(site, course_folder)
