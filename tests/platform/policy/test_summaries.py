"""A page's mark, read through a summary, is the mark of every submission."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from sqlalchemy import select

from ardoise.coursework.history import history
from ardoise.coursework.item_state import open_item
from ardoise.policy.marks import summaries
from ardoise.policy.marks.calculation import item_mark
from ardoise.policy.marks.inputs import Fact
from ardoise.policy.marks.summaries import abridge
from ardoise.runtime.course import Item
from ardoise.storage.models.summaries import WorkSummaryRow
from ardoise.teaching.gradebook.progress import progress
from ardoise_graders.base.results import Status
from ardoise_graders.items.course import Rules

ITEM = Item("x", "", "code", "", Decimal(3), takes_answers=True)
# A day later, the clocks go back, so that a later answer can be less late.
DUE = datetime(2027, 10, 30, 0, 30, tzinfo=UTC)
ONE = "homework/one"


def random_fact(rng, key, has_rubric):
    status = rng.choice([*Status, Status.GRADED, Status.GRADED, Status.GRADED])
    score = rng.choice([0.0, 1 / 3, 1.0]) if status is Status.GRADED else None
    at = DUE + timedelta(days=rng.choice([-1, 0, 1, 3]), minutes=rng.randrange(-60, 90, 15))
    rubric = (0.25, rng.choice([None, None, None, 0.5])) if has_rubric and score is not None else ()
    return Fact(status, score, key, at, rng.random() < 0.2, *rubric)


def in_order(facts):
    return sorted(facts, key=lambda fact: (fact.received_at, fact.submission_id))


def test_abridged_facts_make_the_same_mark_whatever_comes_after():
    rng, dropped = random.Random(0), 0
    for _ in range(300):
        rules = Rules(
            mode="homework",
            timezone="Europe/Paris",
            due=DUE,
            counts=rng.choice(["best", "last"]),
            penalty_per_day=rng.choice([0, Decimal("0.1"), Decimal("0.5")]),
        )
        has_rubric = rng.random() < 0.5
        facts = [random_fact(rng, key, has_rubric) for key in range(60)]
        first, second = sorted(rng.choices(range(61), k=2))
        kept = abridge([*abridge(facts[:first], rules), *facts[first:second]], rules)
        later = [replace(one, status=None, score=None) for one in facts[second:][:1]]
        later = rng.choice([later, facts[second:], []])
        whole = item_mark(ITEM, in_order(facts[:second] + later), rules)
        assert item_mark(ITEM, in_order(kept + later), rules) == whole
        dropped += second - len(kept)
    assert dropped > 2000


@pytest.fixture
def shown(site, people, at, mark, monkeypatch):
    """Ada's mark on her page, once it is checked against the gradebook's."""
    monkeypatch.setattr(summaries, "MAX_UNSUMMARISED", 2)

    def shown():
        for _ in ("may write a summary", "reads it"):
            seen = open_item(site, people["ada"], at(ONE)).mark
            assert seen == mark("ada", "homework").item("one")
        return seen

    return shown


def summarised(site):
    with site.database.reading() as session:
        return session.scalar(select(WorkSummaryRow.submission_count))


@pytest.mark.site("gradebook")
def test_a_page_reads_no_more_facts_as_submissions_add_up(site, people, at, store, shown):
    read = []
    for _ in range(2):
        for score in (0.0, 0.5) * 4:
            store("ada", ONE, Status.GRADED, score)
        shown()
        read.append(len(progress(site, people["ada"], "algebra").record.facts["homework", "one"]))
    assert read == [5, 5]
    assert shown().sent == history(site, people["ada"], at(ONE)).count == 16


@pytest.mark.site("gradebook")
def test_a_summary_waits_for_an_answer_that_is_being_graded(site, store, shown):
    sent = [store("ada", ONE, None if n == 4 else Status.GRADED, 0.0) for n in range(9)]
    assert (shown().is_pending, summarised(site)) == (True, 4)
    store.result(sent[4], Status.GRADED, 1.0)
    assert (shown().is_solved, summarised(site)) == (True, 8)


@pytest.mark.site("gradebook")
def test_a_summary_follows_a_new_deadline(site, store, shown, clock, rule):
    for days in range(6):
        clock.now += timedelta(days=1)
        store("ada", ONE, Status.GRADED, 0.5 + 0.5 * (days > 2))
    before = shown().points
    rule("due: 2027-03-12 18:00", "due: 2027-03-14 18:00")
    assert shown().points > before


def test_a_summary_follows_a_regrade(site, people, at, send, fix, regrade, monkeypatch):
    monkeypatch.setattr(summaries, "MAX_UNSUMMARISED", 2)
    fix("course.yaml", "    attempts: 2\n", "")
    for answer in "12345":
        send("ada", "homework/trace", answer)
    assert not open_item(site, people["ada"], at("homework/trace")).mark.is_solved
    assert summarised(site) == 4
    fix("trace.md", "answer: 15", "answer: 2")
    regrade("homework/trace")
    assert open_item(site, people["ada"], at("homework/trace")).mark.is_solved


@pytest.mark.site("teams")
def test_a_summary_follows_a_marker_an_override_and_a_change_of_team(
    site, people, at, send, fix, give, decide, teams, mark, monkeypatch
):
    monkeypatch.setattr(summaries, "MAX_UNSUMMARISED", 1)
    fix("course.yaml", "    attempts: 2\n", "")
    teams.form("ada", "bob")

    def points():
        seen = []
        for login in ("ada", "bob", "ann"):
            seen.append(open_item(site, people[login], at("project/why")).mark)
            assert seen[-1] == mark(login, "project").item("why")
        return [each.points for each in seen]

    sent = [send("ada", "project/why", f"Try {number}.") for number in range(5)]
    assert (points(), summarised(site)) == ([None] * 3, 4)
    give(sent[2], "1", "1")
    given = points()[0]
    assert given
    assert points() == [given, given, None]
    teams.move("ann", to="ada")
    teams.move("bob", to=teams.ALONE)
    decide("ada", "project/why", "set", "0")
    assert points()[::2] == [0, given]
