"""Makes a preview count: all of it in one transaction, and only as the teacher saw it."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Account
from ardoise.policy.access import ItemContext
from ardoise.policy.marks.cancellations import cancel, restore
from ardoise.policy.terms_loader import load_terms
from ardoise.runtime.grading import attempts
from ardoise.runtime.grading.results import pack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import AttemptRow, ResultRow, SubmissionRow
from ardoise.storage.models.regrades import (
    PreviewRow,
    RegradedMarkRow,
    RegradedSubmissionRow,
    RegradeOutcome,
    RegradeRow,
)
from ardoise.teaching.regrading.effects import Options, RegradeEffect
from ardoise.teaching.regrading.outcomes import ResultChange
from ardoise.teaching.regrading.previews import (
    RegradePreview,
    erase_previews,
    find_regrade,
    preview_of,
)


class StalePreview(Exception):
    """Nothing was changed: this is not what the teacher saw, or it cannot be done."""

    def __init__(self, preview: RegradePreview) -> None:
        super().__init__()
        self.preview = preview


def confirm_regrade(
    site: Site, viewer: Account, course_id: str, regrade_id: int, options: Options, stamp: str
) -> None:
    """`stamp` is that of the `RegradePreview` that was shown. Confirming again does nothing."""
    with site.database.writing() as session:
        context, regrade = find_regrade(site, session, viewer, course_id, regrade_id)
        if regrade.confirmed_at:
            return
        preview = preview_of(site, session, context, regrade, options)
        effect = preview.effect
        if effect is None or preview.stamp != stamp or effect.breaks_its_promise:
            raise StalePreview(preview)
        regrade.confirmed_at, regrade.confirmer_id = context.now, viewer.id
        regrade.nobody_loses = options.nobody_loses
        regrade.gives_attempts_back = options.gives_attempts_back
        _append_results(session, regrade, effect.changes, context.now)
        _record_fates(session, regrade, effect.changes)
        _settle_attempts(session, regrade, effect.changes)
        _settle_cancellation(session, regrade, preview, options)
        _record_marks(session, regrade, preview.entry, effect)
        erase_previews(session, regrade)


def _append_results(
    session: Session, regrade: RegradeRow, changes: Sequence[ResultChange], now: datetime
) -> None:
    previewed = select(PreviewRow.submission_id, PreviewRow.content).filter_by(
        regrade_id=regrade.id
    )
    contents = dict(session.execute(previewed).all())
    session.add_all(
        ResultRow(
            submission_id=change.submission_id,
            number=change.result_number + 1,
            version_id=regrade.version_id,
            status=change.status,
            score=change.score,
            rubric_share=change.fact.rubric_share,
            rubric_score=change.fact.rubric_score,
            graded_at=now,
            content=pack_result(change.marked) if change.marked else contents[change.submission_id],
        )
        for change in changes
        if change.fate is RegradeOutcome.REGRADED
    )


def _record_fates(session: Session, regrade: RegradeRow, changes: Sequence[ResultChange]) -> None:
    rows = [
        {"submission_id": one.submission_id, "fate": one.fate, "result_number": one.result_number}
        for one in changes
    ]
    if rows:
        session.execute(insert(RegradedSubmissionRow).values(regrade_id=regrade.id), rows)


def _settle_attempts(
    session: Session, regrade: RegradeRow, changes: Sequence[ResultChange]
) -> None:
    if regrade.gives_attempts_back:
        regraded = select(RegradedSubmissionRow.submission_id).filter_by(regrade_id=regrade.id)
        session.execute(delete(AttemptRow).where(AttemptRow.submission_id.in_(regraded)))
        return
    # A grading error returned its attempt, and the answer now has a score.
    for change in changes:
        if change.was_a_fault and change.fate is RegradeOutcome.REGRADED:
            attempts.hold(session, session.get_one(SubmissionRow, change.submission_id))


def _settle_cancellation(
    session: Session, regrade: RegradeRow, preview: RegradePreview, options: Options
) -> None:
    if options.cancellation == preview.cancellation:
        return
    entry = preview.entry
    signed = (entry.place, entry.member.account.id, entry.now)
    regrade.cancels, regrade.restores = options.cancels, not options.cancels
    if options.cancels:
        cancel(session, *signed, full_marks=options.nobody_loses)
    else:
        restore(session, *signed)


def _record_marks(
    session: Session, regrade: RegradeRow, entry: ItemContext, effect: RegradeEffect
) -> None:
    """Each row is also the notice that its student gets."""
    terms = load_terms(session, entry.course)
    session.add_all(
        RegradedMarkRow(
            regrade_id=regrade.id,
            account_id=move.student.account.id,
            points_before=_as_text(move.before.item.points),
            points_after=_as_text(move.after.item.points),
            trend=move.trend,
            was_withheld=not terms.shows_scores(move.student, entry.assignment, entry.now),
        )
        for move in effect.moves
    )


def _as_text(points: Decimal | None) -> str | None:
    return None if points is None else str(points)
