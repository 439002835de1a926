"""The background task. Any process may take an analysis up, and holds it by a claim that lapses."""

import json
import logging
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete, insert, or_, select
from sqlalchemy.orm import Session

from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models import SubmissionRow
from ardoise.storage.models.similarity import AnalysisRow, SimilarPairRow
from ardoise.teaching.insight.scope import among
from ardoise.teaching.similarity.child_process import ChildFailed, analyse_in_child
from ardoise.teaching.similarity.findings import Findings, Request

logger = logging.getLogger(__name__)

CLAIM_LASTS = timedelta(seconds=60)
MAX_TRIES = 3
"""So that an answer which kills the process is not tried for ever."""


@dataclass(frozen=True)
class _Claim:
    analysis_id: int
    token: str
    request: Request

    def row(self, session: Session) -> AnalysisRow | None:
        """None once another process has taken it over, or staff have asked for something else."""
        row = session.get(AnalysisRow, self.analysis_id)
        return row if row and row.claim == self.token else None


def advance_analyses(site: Site) -> bool:
    """Runs the oldest request, and returns whether there was one."""
    claim = _claim_next(site)
    if claim is None:
        return False
    try:
        findings = analyse_in_child(site, claim.request, lambda: _goes_on(site, claim))
    except ChildFailed as error:
        logger.error("The analysis of %s failed: %s", claim.request.place, error)
        _release(site, claim, counts=True)
        return False
    if findings is None:
        _release(site, claim, counts=False)
    else:
        _store(site, claim, findings)
    return not site.tasks.is_closing


def _claim_next(site: Site) -> _Claim | None:
    is_free = or_(AnalysisRow.claimed_until.is_(None), AnalysisRow.claimed_until < site.clock())
    due = select(AnalysisRow).where(AnalysisRow.requested_at.is_not(None), is_free)
    oldest = due.order_by(AnalysisRow.requested_at, AnalysisRow.id).limit(1)
    with site.database.reading() as session:
        if session.scalar(oldest) is None:
            return None
    with site.database.writing() as session:
        row = session.scalar(oldest)
        if row is None:
            return None
        if row.tries >= MAX_TRIES:
            row.requested_at = row.claim = row.claimed_until = None
            return None
        row.tries += 1
        row.claim, row.claimed_until = secrets.token_hex(8), site.clock() + CLAIM_LASTS
        place = ItemRef(row.course_id, row.assignment_id, row.item_id)
        request = Request(place=place, other_courses=json.loads(row.other_courses))
        return _Claim(row.id, row.claim, request)


def _goes_on(site: Site, claim: _Claim) -> bool:
    with site.database.reading() as session:
        row = claim.row(session)
        until = row.claimed_until if row else None
    if until is None or site.tasks.is_closing:
        return False
    if until - site.clock() < CLAIM_LASTS / 2:
        with site.database.writing() as session:
            if row := claim.row(session):
                row.claimed_until = site.clock() + CLAIM_LASTS
    return True


def _release(site: Site, claim: _Claim, *, counts: bool) -> None:
    with site.database.writing() as session:
        if row := claim.row(session):
            row.claim = row.claimed_until = None
            row.tries -= not counts


def _store(site: Site, claim: _Claim, findings: Findings) -> None:
    rows = [{"analysis_id": claim.analysis_id, **vars(pair)} for pair in findings.pairs]
    ids = {each for pair in findings.pairs for each in (pair.first_id, pair.second_id)}
    with site.database.writing() as session:
        row = claim.row(session)
        if row is None:
            return
        # Someone may have been erased meanwhile.
        left = set(session.scalars(select(SubmissionRow.id).where(among(SubmissionRow.id, ids))))
        session.execute(delete(SimilarPairRow).filter_by(analysis_id=row.id))
        if kept := [each for each in rows if {each["first_id"], each["second_id"]} <= left]:
            session.connection().execute(insert(SimilarPairRow), kept)
        row.requested_at = row.claim = row.claimed_until = None
        row.tries, row.finished_at, row.stamp = 0, site.clock(), findings.stamp
        row.is_too_short, row.is_truncated = findings.is_too_short, findings.is_truncated
        row.answers, row.unread = findings.answers, findings.unread
