"""The ends that the collection remembers never hide a sitting whose time is up."""

from fractions import Fraction

import pytest
from sqlalchemy import delete, update

from ardoise.coursework.exams import due_sittings as module
from ardoise.coursework.exams.due_sittings import due_sittings
from ardoise.coursework.exams.sitting import hand_in
from ardoise.storage.models import GroupMemberRow
from ardoise.storage.models.deadlines import ExtraTimeRow, SittingRow
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise.teaching.schedule.releases import release_marks

pytestmark = pytest.mark.site("exam")


@pytest.fixture(params=[0, 20], ids=["as a class", "one by one"])
def due(request, site, people, start, monkeypatch):
    """Logins, once Ada and Bob have started and their ends are remembered."""
    monkeypatch.setattr(module, "_FEW", request.param)

    def due():
        with site.database.reading() as session:
            ids = {account_id for _, account_id in due_sittings(site, session)}
        return sorted(login for login, account in people.items() if account.id in ids)

    for login in ("ada", "bob"):
        start(login)
        assert due() == []
    return due


def test_nobody_is_loaded_until_a_time_is_up(due, at_minute, monkeypatch):
    with monkeypatch.context() as patched:
        patched.delattr(module, "_with_terms")
        at_minute(59)
        assert due() == []
    at_minute(61)
    assert due() == ["ada", "bob"]


def test_handing_in_and_a_release_are_seen_at_once(due, site, people, at_minute):
    hand_in(site, people["bob"], "algebra", "final")
    at_minute(1)
    assert due() == ["bob"]
    with site.database.writing() as session:
        session.execute(
            update(SittingRow)
            .filter_by(account_id=people["bob"].id)
            .values(collected_at=site.clock())
        )
    assert due() == []
    release_marks(site, people["teacher"], "algebra", "final", has_consent=True)
    at_minute(2)
    assert due() == ["ada"]


def test_extra_time_that_comes_and_goes_moves_the_end(due, site, people, at_minute):
    for login in ("ada", "bob"):
        set_extra_time(site, people["teacher"], "algebra", people[login].id, Fraction(1, 3))
    at_minute(61)
    assert due() == []
    with site.database.writing() as session:
        session.execute(delete(ExtraTimeRow).filter_by(account_id=people["ada"].id))
    assert due() == ["ada"]


def test_leaving_a_group_loses_its_extension(site, people, type_in, at_minute):
    """At an exam that only has a closing time."""
    type_in("exam/determinant", "14")
    wish = ExtensionRequest("A", 30, "A sample reason")
    grant_extension(site, people["teacher"], "algebra", "exam", wish)
    at_minute(7 * 24 * 60)
    with site.database.reading() as session:
        assert not list(due_sittings(site, session))
    with site.database.writing() as session:
        session.execute(delete(GroupMemberRow))
    with site.database.reading() as session:
        assert [account_id for _, account_id in due_sittings(site, session)] == [people["ada"].id]
