"""Posts the scores that are due. Each is claimed first, so that two servers never both send it."""

import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Select, select, update

from ardoise.lms.errors import LmsFailure
from ardoise.lms.platforms import Platform
from ardoise.lms.scores import Score, next_stamp, retry_at
from ardoise.lms.services import NoToken, Services
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import LmsColumnRow, LmsLinkRow, LmsPlatformRow, LmsScoreRow
from ardoise.storage.models.logins import IdentityRow

STEP_SECONDS = 2
CLAIM = timedelta(minutes=1)
"""If its server dies meanwhile, a score is due again after this."""


@dataclass(frozen=True)
class PendingScore:
    platform: Platform
    column_id: int
    column_url: str
    account_id: int
    subject: str
    score: Score
    stamp: datetime


def deliver_some(site: Site) -> bool:
    """Returns whether more may be due."""
    deadline = time.monotonic() + STEP_SECONDS
    connections: dict[str, Services] = {}
    with ExitStack() as stack:
        while pending := _claim(site):
            platform = pending.platform
            if platform.id not in connections:
                connections[platform.id] = stack.enter_context(closing(Services(site, platform)))
            _deliver(site, connections[platform.id], pending)
            if time.monotonic() > deadline:
                return True
    return False


def _deliver(site: Site, services: Services, pending: PendingScore) -> None:
    try:
        services.post_score(pending.column_url, pending.subject, pending.score, pending.stamp)
    except LmsFailure as failure:
        _record(site, pending, failure)
        if isinstance(failure, NoToken):
            _put_off_the_rest(site, pending.platform, failure)
    else:
        _record(site, pending, None)


def _due(now: datetime) -> Select[LmsScoreRow, str, LmsPlatformRow, str]:
    is_theirs = (IdentityRow.account_id == LmsScoreRow.account_id) & (
        IdentityRow.issuer == LmsPlatformRow.issuer
    )
    return (
        select(LmsScoreRow, LmsColumnRow.url, LmsPlatformRow, IdentityRow.subject)
        .join_from(LmsScoreRow, LmsColumnRow)
        .join(LmsLinkRow)
        .join(LmsPlatformRow)
        .join(IdentityRow, is_theirs)
        .where(LmsScoreRow.due_at <= now)
        # First tries come first, so that an LMS that hangs holds up the others less.
        .order_by(LmsScoreRow.tries, LmsScoreRow.due_at, LmsScoreRow.column_id)
        .order_by(LmsScoreRow.account_id)
    )


def _claim(site: Site) -> PendingScore | None:
    now = site.clock()
    with site.database.reading() as session:
        found = session.execute(_due(now).limit(1)).first()
    while found:
        with site.database.writing(account_id=found[0].account_id) as session:
            same = _due(now).where(LmsScoreRow.column_id == found[0].column_id)
            same = same.where(LmsScoreRow.account_id == found[0].account_id)
            if still := session.execute(same).first():
                row, url, platform, subject = still
                row.due_at, row.tries = now + CLAIM, row.tries + 1
                row.stamped_at = stamp = next_stamp(row.stamped_at, now)
                place = (row.column_id, url, row.account_id, subject)
                return PendingScore(Platform.of(platform), *place, Score.of(row), stamp)
            found = session.execute(_due(now).limit(1)).first()
    return None


def _record(site: Site, pending: PendingScore, failure: LmsFailure | None) -> None:
    now = site.clock()
    with site.database.writing(account_id=pending.account_id) as session:
        row = session.get(LmsScoreRow, (pending.column_id, pending.account_id))
        # With no try counted, the mark changed meanwhile, or a teacher asked for it again.
        if row is None or not row.tries or row.stamped_at != pending.stamp:
            return
        if failure is None:
            row.due_at, row.sent_at, row.fault, row.fault_detail = None, now, None, ""
        else:
            row.due_at = retry_at(row.tries, now) if failure.may_pass else None
            row.fault, row.fault_detail = failure.fault, failure.detail


def _put_off_the_rest(site: Site, platform: Platform, failure: LmsFailure) -> None:
    """Counts as one try for each score, to avoid a time-out for each."""
    now = site.clock()
    its_columns = select(LmsColumnRow.id).join(LmsLinkRow).filter_by(platform_id=platform.id)
    are_due = (LmsScoreRow.column_id.in_(its_columns), LmsScoreRow.due_at <= now)
    with site.database.writing() as session:
        for tries in session.scalars(select(LmsScoreRow.tries).where(*are_due).distinct()).all():
            session.execute(
                update(LmsScoreRow)
                .where(*are_due, LmsScoreRow.tries == tries)
                .values(tries=tries + 1, due_at=retry_at(tries + 1, now))
                .values(fault=failure.fault, fault_detail=failure.detail)
            )
