from datetime import timedelta
from unittest.mock import patch

import pytest
from sqlalchemy import delete, select

from ardoise.base.errors import Refused
from ardoise.coursework.actions import save_draft
from ardoise.runtime.site import open_site
from ardoise.storage.models import ResultRow, WorkRow
from ardoise.storage.models.regrades import PreviewRow
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.regrading import running
from ardoise.teaching.regrading.confirming import StalePreview
from ardoise.teaching.regrading.listing import open_listing
from ardoise.teaching.regrading.previews import open_preview, retry_faults, start_preview
from ardoise.teaching.regrading.running import advance_regrades
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.values.codec import decode

from .test_pages import decide

TRACE = "homework/trace"
NEW_KEY = ("trace.md", "answer: 15", "answer: 16")
MEAN = "def mean(values):\n    return sum(values) / len(values)"


def sandbox_down():
    return patch.object(Sandbox, "child", side_effect=SandboxUnavailable("down"))


def figures(seen):
    return {
        move.student.account.login: (move.before.item.points, move.after.item.points, move.trend)
        for move in seen.effect.moves
    }


@pytest.fixture
def stored(site):
    def stored(sent):
        results = select(ResultRow.score).filter_by(submission_id=sent.id)
        with site.database.reading() as session:
            return session.scalars(results.order_by(ResultRow.number)).all()

    return stored


@pytest.fixture
def outdated(site, people):
    def outdated():
        lines = open_listing(site, people["teacher"], "algebra").lines
        return {line.entry.item.id: line.outdated for line in lines if line.outdated}

    return outdated


@pytest.fixture
def wrong_key(send, fix):
    """Ada was right at her first try, and Bob matched the wrong key. It has just been fixed."""
    sent = [send("ada", TRACE, "16"), send("ada", TRACE, "3"), send("bob", TRACE, "15")]
    fix(*NEW_KEY)
    return sent


def test_every_attempt_is_regraded_and_only_once_confirmed(
    wrong_key, preview, confirm, mark, stored, outdated
):
    seen = preview(TRACE)
    assert figures(seen) == {"ada": (0, 2, "up"), "bob": (2, 0, "down")}
    assert ([stored(sent) for sent in wrong_key], outdated()) == ([[0], [0], [1]], {"trace": 3})
    confirm(seen)
    confirm(seen)
    assert ([stored(sent) for sent in wrong_key], outdated()) == ([[0, 1], [0, 0], [1, 0]], {})
    assert (mark("ada", "homework").points, mark("bob", "homework").points) == (2, 0)


def test_nobody_loses_points_on_request(wrong_key, regrade, mark, outdated):
    assert figures(regrade(TRACE, nobody_loses=True))["bob"] == (2, 2, "level")
    assert (mark("ada", "homework").points, mark("bob", "homework").points) == (2, 2)
    assert outdated() == {}


def test_spared_points_outlive_later_regrades_unless_taken_back(
    wrong_key, regrade, fix, mark, visit, preview, outdated
):
    regrade(TRACE, nobody_loses=True)
    regrade(TRACE, gives_attempts_back=True)
    fix("trace.md", "What is", "Find")
    assert figures(regrade(TRACE))["bob"] == (2, 2, "level")
    assert (mark("bob", "homework").points, outdated()) == (2, {})
    teacher = visit("teacher")
    page = teacher.get(f"/courses/algebra/regrades/{preview(TRACE).id}")
    assert ("points kept" in page.text, "Take back the points" in page.text) == (True, True)
    page = decide(teacher, page, "takes_back_spared")
    decide(teacher, page, "takes_back_spared", confirm="yes")
    assert mark("bob", "homework").points == 0
    assert not preview(TRACE).effect.has_spared_points


def test_attempts_come_back_on_request_up_to_the_same_limit(wrong_key, regrade, send):
    regrade(TRACE)
    with pytest.raises(Refused):
        send("ada", TRACE, "1")
    regrade(TRACE, gives_attempts_back=True)
    assert [send("ada", TRACE, answer).result.score for answer in ("1", "16")] == [0, 1]
    with pytest.raises(Refused):
        send("ada", TRACE, "2")


def test_a_question_is_cancelled_in_either_way_then_restored(send, regrade, preview, confirm, mark):
    def marks():
        both = [mark(login, "homework") for login in ("ada", "bob")]
        return [(each.points, each.out_of) for each in both]

    send("ada", TRACE, "15")
    send("bob", "homework/mean", MEAN)
    seen = regrade(TRACE, cancels=True)
    assert [move.trend for move in seen.effect.moves] == ["down", "up"]
    assert marks() == [(None, 1), (1, 1)]
    regrade(TRACE, cancels=True, nobody_loses=True)
    assert marks() == [(2, 3), (3, 3)]
    with pytest.raises(StalePreview):
        confirm(preview(TRACE, nobody_loses=True))
    regrade(TRACE)
    assert marks() == [(2, 3), (1, 3)]


def test_an_override_survives(wrong_key, site, people, at, regrade, mark, stored):
    form = TypedOverride("set", "1.5", "Seen in class")
    override(site, people["teacher"], at(TRACE), people["bob"].id, form)
    assert figures(regrade(TRACE))["bob"] == (1.5, 1.5, "level")
    assert (mark("bob", "homework").points, stored(wrong_key[2])) == (1.5, [1, 0])


def test_an_override_that_a_cancellation_sets_aside_is_not_said_to_be_kept(
    send, site, people, at, preview, regrade, visit, mark
):
    send("bob", TRACE, "15")
    override(site, people["teacher"], at(TRACE), people["bob"].id, TypedOverride("set", "1", "Why"))
    teacher = visit("teacher")
    page = teacher.get(f"/courses/algebra/regrades/{preview(TRACE).id}")
    assert "override kept" in decide(teacher, page, "cancels", "nobody_loses").text
    dropped = decide(teacher, page, "cancels")
    assert ("override kept" in dropped.text, "override set aside" in dropped.text) == (False, True)
    regrade(TRACE, cancels=True)
    assert not mark("bob", "homework").is_overridden
    assert "It is set aside" in teacher.get(dropped.link(f"{people['bob'].id}/{TRACE}")).text


@pytest.fixture
def number_of(site, people, at):
    def number_of(login):
        save_draft(site, people[login], at("practice/double"), "")
        own = select(WorkRow.parameters).filter_by(account_id=people[login].id, item_id="double")
        with site.database.reading() as session:
            return decode(session.scalars(own).one())["n"]

    return number_of


@pytest.mark.parametrize("pool", ["1, 1000", "5000, 9000"], ids=["same pool", "other numbers"])
def test_the_corrected_solve_runs_on_the_numbers_that_the_student_saw(
    pool, number_of, send, edit, fix, regrade, stored_result, course_folder
):
    edit("double.md", "What is", "![A square](square.svg) What is")
    tripled = send("ada", "practice/double", str(3 * number_of("ada")))
    doubled = send("bob", "practice/double", str(2 * number_of("bob")))
    edit("double.py", "1, 1000", pool)
    fix("double.py", "2 * ", "3 * ")
    number_of("ada")
    regrade("practice/double")
    assert (stored_result(tripled).score, stored_result(doubled).score) == (1, 0)


@pytest.mark.parametrize(
    ("path", "answer", "edits"),
    [
        (
            TRACE,
            "15",
            [
                ("trace.md", "number", "vector"),
                ("trace.md", " 15", " [1, 5]"),
                ("trace.md", " 14", " [1, 4]"),
            ],
        ),
        ("practice/double", "0", [("double.py", '"n"', '"m"'), ("double.md", "<<n>>", "<<m>>")]),
        (
            "homework/mean",
            MEAN,
            [("mean.py", "def mean", "def average"), ("mean.py", "(mean,", "(average,")],
        ),
    ],
    ids=["other shape", "other parameters", "other function"],
)
def test_an_answer_that_no_longer_fits_keeps_its_result_and_is_listed(
    path, answer, edits, send, edit, fix, regrade, stored, outdated
):
    sent = send("ada", path, answer)
    for replacement in edits[:-1]:
        edit(*replacement)
    fix(*edits[-1])
    assert [sent_id for _, sent_id in regrade(path).effect.meeting("misfit")] == [sent.id]
    assert (stored(sent), outdated()) == ([sent.result.score], {})


def test_a_fault_of_ours_is_no_zero_and_can_be_tried_again(
    site, people, send, fix, preview, regrade, stored, outdated
):
    sent = send("ada", "homework/mean", MEAN)
    fix("mean.py", "sum(values) / len", "2 * sum(values) / len")
    with sandbox_down():
        assert len(regrade("homework/mean").effect.meeting("fault")) == 1
        assert (stored(sent), outdated()) == ([1], {"mean": 1})
        failed = preview("homework/mean")
    retry_faults(site, people["teacher"], "algebra", failed.id)
    regrade("homework/mean")
    assert stored(sent) == [1, 0]


def test_an_answer_that_we_had_failed_to_grade_gets_its_score_and_spends_its_attempt(
    send, regrade, stored
):
    unreadable = send("ada", "homework/mean", "def mean(:")
    with sandbox_down():
        superseded = send("ada", "homework/mean", MEAN + " + 0")
    send("ada", "homework/mean", "mean = max")
    with sandbox_down():
        failed = send("ada", "homework/mean", MEAN)
    regrade("homework/mean")
    assert [stored(sent) for sent in (unreadable, superseded, failed)] == [
        [None],
        [None],
        [None, 1],
    ]
    with pytest.raises(Refused):
        send("ada", "homework/mean", MEAN)


def test_a_publication_after_the_preview_voids_it(wrong_key, preview, confirm, fix, stored):
    seen = preview(TRACE)
    fix("trace.md", "answer: 16", "answer: 3")
    with pytest.raises(StalePreview) as refusal:
        confirm(seen)
    assert not refusal.value.preview.is_current
    again = preview(TRACE)
    with pytest.raises(StalePreview):
        confirm(seen)
    confirm(again)
    assert [stored(sent) for sent in wrong_key] == [[0, 0], [0, 1], [1, 0]]


def test_a_new_answer_stops_the_confirmation_only_if_it_changes_what_was_shown(
    wrong_key, preview, confirm, send, clock, mark
):
    seen = preview(TRACE)
    clock.now += timedelta(minutes=1)
    send("bob", TRACE, "16")
    with pytest.raises(StalePreview) as refusal:
        confirm(seen)
    assert figures(refusal.value.preview)["bob"] == (2, 2, "level")
    send("ada", "homework/mean", MEAN)
    confirm(refusal.value.preview)
    assert (mark("ada", "homework").points, mark("bob", "homework").points) == (3, 2)


def test_a_preview_resumes_after_a_restart(wrong_key, site, people, at, location, monkeypatch):
    monkeypatch.setattr("ardoise.teaching.regrading.running.BATCH", 2)
    regrade_id = start_preview(site, people["teacher"], at(TRACE))
    advance_regrades(site)
    with open_site(location.path, site.sandbox, url=location.url, clock=site.clock) as restarted:
        partial = open_preview(restarted, people["teacher"], "algebra", regrade_id)
        assert (partial.done, partial.total, partial.effect) == (2, 3, None)
        assert [advance_regrades(restarted) for _ in range(2)] == [True, False]
        whole = open_preview(restarted, people["teacher"], "algebra", regrade_id)
    assert figures(whole) == {"ada": (0, 2, "up"), "bob": (2, 0, "down")}


def test_a_finished_preview_is_left_alone_until_its_page_lacks_an_answer(
    site, people, send, preview, monkeypatch
):
    send("ada", "homework/trace", "15")
    asked = (site, people["teacher"], "algebra", preview("homework/trace").id)
    with monkeypatch.context() as patched:
        patched.delattr(running, "left_to_grade")
        assert not running.advance_regrades(site)
    with site.database.writing() as session:
        session.execute(delete(PreviewRow))
    assert open_preview(*asked).effect is None
    assert running.advance_regrades(site)
    assert open_preview(*asked).effect
