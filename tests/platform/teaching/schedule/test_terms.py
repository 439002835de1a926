from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from ardoise.accounts.people import Account, Member
from ardoise.policy.exam_timing import AddedTime, Sitting
from ardoise.policy.rules import Phase, late_factor, phase
from ardoise.policy.terms import Extension, Terms
from ardoise.storage.models import Role
from ardoise_graders.items.course import Assignment, Dates, Mode, Rules

PARIS = ZoneInfo("Europe/Paris")
TEN_MINUTES = timedelta(minutes=10)
INSTANT = timedelta.resolution


def paris(text):
    return datetime.fromisoformat(text).replace(tzinfo=PARIS).astimezone(ZoneInfo("UTC"))


def at(time):
    return paris(f"2027-03-10 {time}")


def student(*groups):
    return Member(Account(1, "ada", "Sample Ada"), Role.STUDENT, "", groups)


def exam(**rules):
    usual = {"opens": at("08:00"), "closes": at("10:00"), "duration": timedelta(minutes=90)}
    return Assignment(id="e", title="E", rules=Rules(mode=Mode.EXAM, **usual | rules), items=())


def sat(started, handed_in=None, added=()):
    added_times = tuple(AddedTime(TEN_MINUTES, at(each)) for each in added)
    return {("e", 1): Sitting(at(started), handed_in and at(handed_in), added_times)}


@pytest.mark.parametrize(
    ("due", "received", "tenths"),
    [
        ("2026-10-24 20:00", "2026-10-24 20:00:00", 10),
        ("2026-10-24 20:00", "2026-10-24 20:00:59.999999", 10),
        ("2026-10-24 20:00", "2026-10-24 20:01", 9),
        ("2026-10-24 20:00:30", "2026-10-24 20:00:31", 9),
        ("2026-10-24 20:00", "2026-10-25 19:30", 9),
        ("2026-10-24 20:00", "2026-10-25 20:00:59", 9),
        ("2026-10-24 20:00", "2026-10-25 20:01", 8),
        ("2027-03-27 20:00", "2027-03-28 20:30", 8),
        ("2026-10-24 20:00", "2026-12-24 20:00", 0),
    ],
)
def test_lateness_is_counted_in_days_begun_on_the_courses_clocks(due, received, tenths):
    rules = Rules(due=paris(due), penalty_per_day=Decimal("0.1"), timezone="Europe/Paris")
    assert late_factor(rules, paris(received)) == Fraction(tenths, 10)


def test_a_student_in_two_groups_gets_the_widest_dates_whatever_their_case():
    groups = {
        "tp 1": Dates(opens=at("07:00"), due=at("09:00"), closes=at("09:00")),
        "TD": Dates(opens=at("07:30"), due=at("09:30"), closes=at("09:30")),
    }
    rules = Rules(due=at("12:00"), closes=at("12:00"))
    homework = Assignment(id="h", title="H", rules=rules, items=(), group_dates=groups)
    own = Terms().rules_for(student("TP 1", "TD", "other"), homework)
    assert (own.opens, own.due) == (at("07:00"), at("09:30"))
    assert Terms().rules_for(student("other"), homework).due == at("12:00")


def test_the_latest_extension_holds_and_none_brings_a_date_forward():
    rules = Rules(due=at("12:00"), closes=at("20:00"))
    homework = Assignment(id="h", title="H", rules=rules, items=())
    granted = [
        Extension(1, None, at("14:00"), at("14:00")),
        Extension(None, "A", at("13:00"), at("13:00")),
        Extension(2, None, at("23:00"), at("23:00")),
    ]
    terms = Terms({"h": granted})
    own = terms.rules_for(student("A"), homework)
    assert (own.due, own.closes) == (at("14:00"), at("20:00"))
    assert terms.last_closing(homework) == at("23:00")


@pytest.mark.parametrize(
    ("terms", "closes"),
    [
        (Terms(), at("10:00")),
        (Terms(sittings=sat("08:05")), at("09:35")),
        (Terms(sittings=sat("09:00")), at("10:00")),
        (Terms(sittings=sat("08:05"), extra_times={1: Fraction(1, 3)}), at("10:05")),
        (Terms(sittings=sat("09:00"), extra_times={1: Fraction(1, 3)}), at("10:30")),
        (Terms(sittings=sat("08:00"), extra_times={1: Fraction(1, 4)}), at("09:53")),
        (Terms(sittings=sat("09:00", added=["09:10", "09:20"])), at("10:20")),
        (Terms(sittings=sat("08:00", added=["09:45"])), at("09:55")),
        (Terms(sittings=sat("08:00", "08:30", added=["08:10"])), at("08:30") - INSTANT),
        (Terms(sittings=sat("08:00", "08:30", added=["08:35"])), at("08:45")),
        (Terms(sittings=sat("08:00"), endings={"e": [at("09:00")]}), at("09:00") - INSTANT),
    ],
    ids=[
        "not started",
        "duration",
        "late start",
        "a third more",
        "a third past the closing",
        "whole minutes, rounded up",
        "added twice",
        "added after the end",
        "handed in",
        "reopened",
        "released",
    ],
)
def test_when_an_exam_closes(terms, closes):
    assert terms.rules_for(student(), exam()).closes == closes


def test_with_no_duration_extra_time_is_a_share_of_the_opening_hours():
    terms = Terms(extra_times={1: Fraction(1, 3)})
    assert terms.rules_for(student(), exam(duration=None)).closes == at("10:40")


def test_a_release_spares_a_later_group_and_nobody_sees_a_mark_while_it_writes():
    later = Dates(opens=at("14:00"), due=at("16:00"), closes=at("16:00"))
    both = exam().model_copy(update={"group_dates": {"B": later}})
    terms = Terms(releases={"e": at("11:00")}, endings={"e": [at("11:00")]})
    assert phase(terms.rules_for(student("B"), both), at("15:00")) is Phase.OPEN
    shown = [terms.shows_scores(student("A"), both, at(t)) for t in ("11:00", "15:00", "16:01")]
    assert shown == [True, False, True]
    early = Terms(releases={"e": at("07:00")}, endings={"e": [at("07:00")]})
    assert not early.shows_scores(student("A"), both, at("11:00"))
    assert not terms.shows_scores(student("B"), both, at("15:00"))
    assert not terms.solutions_are_out(both, at("16:00"))
    assert terms.solutions_are_out(both, at("16:01"))


def test_terms_loaded_for_one_student_answer_for_no_other():
    with pytest.raises(ValueError, match="someone else"):
        Terms(only_for=2).rules_for(student(), exam())
