from datetime import timedelta
from unittest.mock import patch

import pytest

from ardoise.base.errors import CannotProceed, NeedsConsent
from ardoise.coursework.actions import save_draft
from ardoise.coursework.exams.sitting import hand_in
from ardoise.coursework.history import view_submission
from ardoise.coursework.item_state import open_item
from ardoise.policy.courses import open_course
from ardoise.publishing.live_files import Sources
from ardoise.publishing.publish import publish, publish_folder
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.course import CompiledCourse


@pytest.fixture
def republish(site, course_folder):
    return lambda **options: publish_folder(site, course_folder, **options)


@pytest.fixture
def live(site, people):
    return lambda: open_course(site, people["teacher"], "algebra").course


def test_publishing_the_same_files_changes_and_runs_nothing(site, republish):
    with patch.object(site.sandbox, "child", side_effect=AssertionError):
        assert not republish().has_changed


def test_a_broken_file_leaves_the_live_course_as_it_was(republish, edit, live):
    before = live()
    edit("welcome.md", "Welcome", "Hello")
    edit("trace.md", "answer: 15", "")
    with pytest.raises(BrokenFiles):
        republish()
    assert live() == before


def test_a_lost_course_file_is_refused_even_with_consent(republish, course_folder):
    (course_folder / "course.yaml").unlink()
    with pytest.raises(CannotProceed, match="this folder has none"):
        republish(has_consent=True)


def test_last_years_dates_are_pointed_out_once(republish, clock):
    assert republish(course_id="this-year").warnings == ()
    clock.now += timedelta(days=365)
    (warning,) = republish(course_id="next-year").warnings
    assert warning.startswith("homework: it has already closed, so students see its solutions")
    assert republish(course_id="next-year").warnings == ()


def test_a_new_key_regrades_nothing(site, people, send, republish, edit):
    sent = send("ada", "homework/trace", "15")
    edit("trace.md", "answer: 15", "answer: 16")
    assert "trace changed after 1 student answered it" in republish().warnings[-1]
    assert view_submission(site, people["ada"], sent.id).result == sent.result
    assert send("bob", "homework/trace", "16").result.score == 1


def test_an_answer_that_no_longer_fits_is_listed(send, republish, edit):
    sent = send("ada", "practice/double", "1")
    edit("double.py", "1, 1000", "2000, 3000")
    assert republish().warnings[-1].endswith(f"no longer fit it: {sent.id}.")


@pytest.mark.parametrize(
    ("name", "old", "new", "effect"),
    [
        ("trace.md", "points: 2", "points: 3", r"homework: the mark of 1 student .*ada 2 to 3"),
        ("course.yaml", "[trace, mean]", "[mean]", "trace is removed, and 1 student answered"),
        ("course.yaml", "[trace, mean]", "[trace]", r"homework: the mark .*ada 2/\d+ to 2/2"),
        ("course.yaml", "id: homework", "id: renamed", "trace is removed"),
        ("determinant.md", "What is", "Give", "this exam is running"),
        ("course.yaml", "03-10 18:00", "03-10 19:00", "this exam is running"),
    ],
)
def test_an_effect_needs_consent(send, republish, edit, live, name, old, new, effect):
    send("ada", "homework/trace", "15")
    before = live()
    edit(name, old, new)
    with pytest.raises(NeedsConsent, match=effect):
        republish()
    assert live() == before
    assert republish(has_consent=True).course == live() != before


def test_showing_an_exams_results_needs_consent(send, republish, edit, clock):
    send("ada", "exam/determinant", "14")
    clock.now += timedelta(days=1)
    edit("course.yaml", "mode: exam", "mode: homework")
    with pytest.raises(NeedsConsent, match="students see their results"):
        republish()


def test_a_removed_exam_stays_secret(site, people, send, republish, edit):
    sent = send("ada", "exam/determinant", "14")
    hand_in(site, people["ada"], "algebra", "exam")
    edit("course.yaml", "id: exam", "id: renamed")
    republish(has_consent=True)
    assert view_submission(site, people["ada"], sent.id).result is None


def test_staffs_own_tries_need_no_consent(send, republish, edit):
    send("teacher", "homework/trace", "15")
    edit("course.yaml", "[trace, mean]", "[mean]")
    assert republish().effects == ()


def test_numbers_and_drafts_survive_a_reordered_pool(site, people, at, live):
    save_draft(site, people["ada"], at("practice/double"), "4")
    before = open_item(site, people["ada"], at("practice/double"))
    versions = {
        name: site.course_cache.version(item.version_id) for name, item in live().items.items()
    }
    drawn = before.version.variants
    versions["double"] = before.version.model_copy(
        update={"id": "reordered", "variants": (*drawn[1:], drawn[0])}
    )
    publish(site, CompiledCourse(live().outline, versions, ()), Sources({}))
    after = open_item(site, people["ada"], at("practice/double"))
    assert (after.version.id, after.variant, after.draft) == ("reordered", before.variant, "4")
