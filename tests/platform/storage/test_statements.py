"""Statements that run outside the ORM."""

from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from ardoise.accounts.people import find_member, members_of
from ardoise.storage.database import after_commit
from ardoise.storage.models import CourseRow, TokenRow
from ardoise.storage.statements import execute

ISSUED = select(TokenRow.created_at).filter_by(digest=bindparam("digest"))
NOON_IN_PARIS = datetime(2027, 7, 1, 12, tzinfo=ZoneInfo("Europe/Paris"))


def test_it_sees_what_the_session_has_not_flushed(site, people):
    with site.database.writing() as session:
        session.add(TokenRow(account_id=people["ada"].id, digest="d", created_at=NOON_IN_PARIS))
        assert execute(session, ISSUED, digest="d").all() == [(NOON_IN_PARIS,)]


def test_its_errors_quote_no_value(site, people):
    with pytest.raises(IntegrityError) as raised, site.database.writing() as session:
        execute(
            session,
            insert(TokenRow),
            account_id=999_999,
            digest="a secret",
            created_at=NOON_IN_PARIS,
        )
    assert "a secret" not in str(raised.value)


@pytest.mark.parametrize("digests", [[], ["a"], ["b", "nobody's", "a"]])
def test_it_reads_what_core_reads(site, people, digests):
    query = select(TokenRow.digest, TokenRow.created_at, (TokenRow.digest == "a").label("is_a"))
    query = query.where(TokenRow.digest.in_(bindparam("among"))).order_by(TokenRow.digest).limit(5)
    with site.database.writing() as session:
        for digest in "abc":
            values = {"account_id": people["ada"].id, "created_at": NOON_IN_PARIS}
            execute(session, insert(TokenRow), digest=digest, **values)
        ours = execute(session, query, among=digests)
        theirs = session.execute(query, {"among": digests})
        assert [repr(row._asdict()) for row in ours] == [repr(row._asdict()) for row in theirs]
    assert len(ours) == len({"a", "b"} & set(digests))


def test_a_member_is_the_same_alone_and_in_a_list(site, people):
    with site.database.reading() as session:
        members = members_of(session, "algebra")
        assert [find_member(session, "algebra", each.account.id) for each in members] == members
    assert any(each.groups for each in members)


def test_only_a_commit_sets_off_what_follows_it(site):
    done = []
    with suppress(ZeroDivisionError), site.database.writing() as session:
        after_commit(session, lambda: done.append("failed"))
        raise ZeroDivisionError
    with site.database.writing() as session:
        session.add(CourseRow(id="geometry"))
        after_commit(session, lambda: done.append("committed"))
        assert not done
    assert done == ["committed"]
