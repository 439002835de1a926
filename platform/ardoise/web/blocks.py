"""Question blocks for a person's own work, and for a past submission."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

from flask import url_for

from ardoise.access import State
from ardoise.assignments.desk import Desk
from ardoise.assignments.lessons import open_held
from ardoise.assignments.rules import Phase
from ardoise.current import current_site
from ardoise.errors import Refusal
from ardoise.insight.remarks import remarks_of_course, remarks_on
from ardoise.regrading.news import regraded_among
from ardoise.site import Site
from ardoise.submissions.answers import same_answer
from ardoise.submissions.viewing import History, Submission, own_histories
from ardoise.web.addresses import assets_url, item_url
from ardoise.web.error_pages import refusal_text
from ardoise.web.question import Help, PastSubmission, QuestionBlock, Verdict
from ardoise_graders.items.course import Mode


def desk_block(desk: Desk, history: History, *, back: str | None = None) -> QuestionBlock:
    """`back` is the page that embeds it, to which a form sent with no script returns."""
    return _desk_block(desk, history, back, _verdict_alone)


def _desk_block(
    desk: Desk, history: History, back: str | None, verdict_of: Callable[[Submission, str], Verdict]
) -> QuestionBlock:
    place, is_closed = desk.entry.place, desk.phase is Phase.CLOSED
    current = list(takewhile(lambda each: _has_numbers_of(desk, each), history.submissions))
    sent = next((each for each in current if each.state is not State.INVALID), None)
    # An unreadable answer is worth a word only while it is in the box.
    is_in_box = bool(current) and same_answer(current[0].answer, desk.draft)
    judged = current[0] if is_in_box else sent
    return QuestionBlock(
        version=desk.version,
        variant=desk.variant,
        disguise=desk.disguise,
        assets_url=assets_url(place, desk.version.id),
        answer=desk.draft,
        readonly=is_closed,
        url=item_url(place, back=back),
        shown=desk.stamp,
        keeps_drafts=True,
        attempts_left=desk.attempts_left,
        refusal=refusal_text(Refusal.CLOSED) if desk.refusal is Refusal.CLOSED else "",
        help=Help(
            hints=desk.hints,
            hints_left=desk.hints_left,
            solution=desk.solution,
            offers_solution=desk.can_reveal_solution,
            offers_variant=desk.can_change_variant,
        ),
        verdict=verdict_of(judged, item_url(place)) if judged else None,
        sent=sent.answer if sent else None,
        is_collected_at_end=(
            desk.entry.rules.mode is Mode.EXAM
            and desk.attempts_left != 0
            and not (is_closed and (is_in_box or desk.entry.sees_scores(desk.entry.assignment)))
        ),
        mark=None if desk.entry.member.is_staff or desk.is_mark_replaced else desk.mark,
        set_aside=desk.set_aside,
        history=_past(history),
        timezone=desk.entry.course.outline.timezone,
    )


def _has_numbers_of(desk: Desk, submission: Submission) -> bool:
    return submission.variant.parameters == desk.variant.parameters


def held_blocks(site: Site, lesson: Desk) -> list[QuestionBlock]:
    desks, back = open_held(site, lesson), item_url(lesson.entry.place)
    histories = own_histories(site, lesson.entry, [desk.entry.item.id for desk in desks])
    verdict_of = _verdicts_together(site, lesson, histories)
    return [_desk_block(*pair, back, verdict_of) for pair in zip(desks, histories, strict=True)]


def submission_block(submission: Submission, history: History) -> QuestionBlock:
    return QuestionBlock(
        version=submission.version,
        variant=submission.variant,
        disguise=submission.disguise,
        assets_url=assets_url(submission.place, submission.version.id),
        answer=submission.answer,
        readonly=True,
        verdict=_verdict_alone(submission, _url(submission)),
        history=_past(history, shown=submission.id),
        timezone=submission.seat.course.outline.timezone,
    )


def _verdict_alone(submission: Submission, poll_url: str) -> Verdict:
    remarks = remarks_on(current_site(), submission.place, submission.result)
    return _verdict(submission, poll_url, remarks, may_have_note=True)


def _verdicts_together(
    site: Site, lesson: Desk, histories: Sequence[History]
) -> Callable[[Submission, str], Verdict]:
    """Two queries for the whole lesson, in place of two for each answer."""
    regraded = regraded_among(site, [one.id for each in histories for one in each.submissions])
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
    is_being_graded = submission.state is State.PENDING and submission.result is None
    return Verdict(
        submission.answer,
        submission.result,
        poll_url if is_being_graded else None,
        submission_id=submission.id if may_have_note else None,
        remarks=remarks,
        url=_url(submission),
    )


def _past(history: History, shown: int | None = None) -> tuple[PastSubmission, ...]:
    return tuple(
        PastSubmission(
            _url(each), each.received_at, Verdict(each.answer, each.result), each.id == shown
        )
        for each in history.submissions
    )


def _url(submission: Submission) -> str:
    return url_for("submissions.show", submission_id=submission.id)
