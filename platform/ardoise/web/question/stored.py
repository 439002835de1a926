"""Question blocks for a person's own work, and for a past submission."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from flask import url_for

from ardoise.base.errors import Refusal
from ardoise.coursework.history import (
    History,
    PastAnswer,
    Submission,
    commented_code,
    own_histories,
)
from ardoise.coursework.item_state import ItemState, open_held
from ardoise.policy.access import SubmissionState
from ardoise.policy.rules import Phase
from ardoise.runtime.grading.answers import same_answer
from ardoise.runtime.site import Site
from ardoise.teaching.insight.remarks import remarks_of_course, remarks_on
from ardoise.teaching.regrading.student_notices import regraded_among
from ardoise.web.question.block import PastSubmission, QuestionBlock, Verdict
from ardoise.web.shared.current import current_site
from ardoise.web.shared.error_pages import refusal_text
from ardoise.web.shared.urls import assets_url, item_url
from ardoise_graders.items.course import Mode


def item_state_block(
    item_state: ItemState,
    history: History,
    back: str | None,
    verdict_of: Callable[[Submission, str], Verdict] | None = None,
) -> QuestionBlock:
    """`back` is the page that embeds it, to which a form sent with no script returns."""
    entry, is_closed = item_state.entry, item_state.phase is Phase.CLOSED
    place, numbers = entry.place, item_state.variant.parameters
    known = filter(None, [*history.submissions, history.earlier_readable])
    current = list(takewhile(lambda each: each.variant.parameters == numbers, known))
    sent = next((each for each in current if each.state is not SubmissionState.INVALID), None)
    # Mention an unreadable answer only while it is in the box.
    is_in_box = bool(current) and same_answer(current[0].answer, item_state.draft)
    judged = current[0] if is_in_box else sent
    return QuestionBlock(
        version=item_state.version,
        variant=item_state.variant,
        id_mask=item_state.id_mask,
        assets_url=assets_url(place, item_state.version.id),
        answer=item_state.draft,
        readonly=is_closed,
        url=item_url(place, back=back),
        shown=item_state.stamp,
        keeps_drafts=True,
        is_shared=entry.team is not None,
        allows_stepping=entry.rules.allows_stepping,
        attempts_left=item_state.attempts_left,
        refusal=refusal_text(Refusal.CLOSED) if item_state.refusal is Refusal.CLOSED else "",
        help=item_state.help,
        verdict=(verdict_of or _verdict_alone)(judged, item_url(place)) if judged else None,
        sent=sent.answer if sent else None,
        is_collected_at_end=(
            entry.rules.mode is Mode.EXAM
            and item_state.attempts_left != 0
            and not (is_closed and (is_in_box or entry.sees_scores(entry.assignment)))
        ),
        mark=None if entry.member.is_staff or item_state.is_mark_replaced else item_state.mark,
        set_aside=item_state.set_aside,
        history=past_submissions(history.submissions),
        submission_count=history.count,
        history_url=_history_url(history),
        timezone=entry.course.outline.timezone,
    )


def held_blocks(site: Site, lesson: ItemState) -> list[QuestionBlock]:
    item_states, back = open_held(site, lesson), item_url(lesson.entry.place)
    histories = own_histories(
        site, lesson.entry, [item_state.entry.item.id for item_state in item_states]
    )
    verdict_of = _verdicts_together(site, lesson, histories)
    return [
        item_state_block(*pair, back, verdict_of)
        for pair in zip(item_states, histories, strict=True)
    ]


def past_block(past: PastAnswer) -> QuestionBlock:
    return QuestionBlock(
        version=past.version,
        variant=past.variant,
        id_mask=past.id_mask,
        assets_url=assets_url(past.place, past.version.id),
        answer=past.answer,
        readonly=True,
        timezone=past.context.course.outline.timezone,
    )


def submission_block(submission: Submission, history: History) -> QuestionBlock:
    return replace(
        past_block(submission),
        listing=commented_code(current_site(), submission),
        verdict=_verdict_alone(submission, _url(submission)),
        history=past_submissions(history.submissions, shown=submission.id),
        submission_count=history.count,
        history_url=_history_url(history),
    )


def _verdict_alone(submission: Submission, poll_url: str) -> Verdict:
    remarks = remarks_on(current_site(), submission.place, submission.result)
    return _verdict(submission, poll_url, remarks, may_have_note=True)


def _verdicts_together(
    site: Site, lesson: ItemState, histories: Sequence[History]
) -> Callable[[Submission, str], Verdict]:
    """Two queries for the whole lesson, in place of two for each answer."""
    known = (one for each in histories for one in (*each.submissions, each.earlier_readable))
    regraded = regraded_among(site, [one.id for one in known if one])
    with site.database.reading() as session:
        written = remarks_of_course(session, lesson.entry.course.id)

    def verdict_of(submission: Submission, poll_url: str) -> Verdict:
        parts = submission.result.parts if submission.result else ()
        keys = {(submission.place.item_id, part.behaviour) for part in parts}
        remarks = {key[1]: text for key, text in written.items() if key in keys}
        return _verdict(submission, poll_url, remarks, may_have_note=submission.id in regraded)

    return verdict_of


def _verdict(
    submission: Submission, poll_url: str, remarks: Mapping[str, str], *, may_have_note: bool
) -> Verdict:
    is_being_graded = submission.state is SubmissionState.PENDING and submission.result is None
    return Verdict(
        submission.answer,
        submission.result,
        poll_url if is_being_graded else None,
        submission_id=submission.id if may_have_note else None,
        remarks=remarks,
        url=_url(submission),
    )


def past_submissions(
    submissions: Sequence[Submission], shown: int | None = None
) -> tuple[PastSubmission, ...]:
    return tuple(
        PastSubmission(
            _url(each),
            each.received_at,
            Verdict(each.answer, each.result),
            each.id == shown,
            each.comment_count,
        )
        for each in submissions
    )


def _history_url(history: History) -> str | None:
    if history.count == len(history.submissions):
        return None
    latest, author = history.submissions[0], history.author.account
    return url_for("submissions.list_all", submission_id=latest.id, of=author.id)


def _url(submission: Submission) -> str:
    return url_for("submissions.show", submission_id=submission.id)
