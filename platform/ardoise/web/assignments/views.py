"""An assignment's page, and an item's, with all that its form can ask for."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.accounts.rate_limits import RUNS, SUBMISSIONS
from ardoise.base.errors import Refusal, Refused
from ardoise.coursework import actions
from ardoise.coursework.drafts.saving import SaveOutcome, receive_draft
from ardoise.coursework.drafts.shown import find_shown
from ardoise.coursework.history import history
from ardoise.coursework.item_state import ItemState, open_item
from ardoise.coursework.lessons import assignment_steps, step_index
from ardoise.coursework.submitting import submit
from ardoise.policy.access import ItemContext
from ardoise.policy.exam_attendance import is_sitting
from ardoise.policy.rules import Phase, late_factor, phase
from ardoise.runtime.course import Course, Item, ItemRef
from ardoise.runtime.grading.answers import OversizedAnswer
from ardoise.web.drafts.replies import SentDraft, with_kept_drafts
from ardoise.web.files.receiving import with_files_stored
from ardoise.web.lessons.page import lesson_page
from ardoise.web.question.block import (
    QuestionBlock,
    Verdict,
    field_name,
    question_block,
    wants_fragment,
)
from ardoise.web.question.form import Action, read_form
from ardoise.web.question.stored import held_blocks, item_state_block
from ardoise.web.shared.agenda import assignment_page, assignment_url, mark_state
from ardoise.web.shared.current import current_site
from ardoise.web.shared.error_pages import refusal_text
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.rate_limits import check_rate_limit
from ardoise.web.shared.request_time import received_at
from ardoise.web.shared.size_limits import answer_too_long
from ardoise.web.shared.urls import ITEM_ROUTE, Link, item_url, next_address
from ardoise_graders.items.course import Assignment
from ardoise_graders.question import Unreadable
from ardoise_graders.sandbox.errors import SandboxUnavailable

_NEEDS_NO_DRAFT = (Action.RUN, Action.CALL, Action.STEP, Action.HINT, Action.SOLUTION)

blueprint = Blueprint("assignments", __name__)
blueprint.add_app_template_global(mark_state)
blueprint.add_app_template_global(late_factor)


@blueprint.get("/courses/<course_id>/assignments/<assignment_id>")
def assignment(course_id: str, assignment_id: str) -> str:
    return assignment_page(course_id, assignment_id)


@blueprint.app_template_global()
def step_url(course: Course, assignment: Assignment, item: Item) -> str:
    """The item's own page, or its place in the lesson that holds it."""
    steps = assignment_steps(current_site(), course, assignment)
    page = steps[step_index(steps, item)].item
    anchor = "" if page == item else f"#item-{quote(item.id)}"
    return item_url(ItemRef(course.id, assignment.id, page.id)) + anchor


@blueprint.get(ITEM_ROUTE)
def item(**place: str) -> ResponseReturnValue:
    try:
        item_state = open_item(current_site(), viewer(), ItemRef(**place))
    except Refused as refused:
        if refused.reason is not Refusal.NOT_STARTED or wants_fragment():
            raise
        return redirect(assignment_url(place["course_id"], place["assignment_id"]))
    block = _block(item_state)
    if wants_fragment():
        return question_block(block), {"X-Draft-Stamp": block.stamp}
    return _page(item_state, block)


@blueprint.post(ITEM_ROUTE)
def act(**address: str) -> ResponseReturnValue:
    """Every button saves the draft first, so that none loses what was typed."""
    site, place, at = current_site(), ItemRef(**address), received_at()
    shown = find_shown(site, viewer(), place, request.form.get("shown"), at)
    form = with_files_stored(shown, read_form(shown.variant.question, shown.id_mask))
    sent = SentDraft(shown, form)
    try:
        if _saves(shown.entry, form.action):
            sent = replace(sent, outcome=receive_draft(site, shown, form.answer, form.sender))
        if form.action is Action.SAVE and sent.is_saved and wants_fragment():
            return "", 204, sent.headers
        return _perform(sent)
    except Unreadable as unreadable:
        return _redraw(sent, verdict=Verdict.unreadable(form.answer, unreadable.message))
    except Refused as refused:
        return _turn_down(sent, refusal_text(refused.reason), 403)
    except OversizedAnswer:
        return _turn_down(sent, answer_too_long().to(language()), 413)
    except SandboxUnavailable:
        return _turn_down(sent, _("Code cannot be run just now. Try again shortly."), 503)


def _saves(entry: ItemContext, action: Action) -> bool:
    """Once an assignment has closed, its hints and solution are asked for with no answer."""
    is_open = phase(entry.rules, entry.now) is not Phase.CLOSED
    return entry.item.takes_answers and (is_open or action not in _NEEDS_NO_DRAFT)


def _perform(sent: SentDraft) -> ResponseReturnValue:
    form, entry = sent.form, sent.shown.entry
    work = current_site(), viewer(), entry.place
    if sent.outcome is SaveOutcome.LATE:
        raise Refused(Refusal.CLOSED)
    if sent.has_other_numbers and sent.outcome is not None:
        raise Refused(Refusal.VARIANT_CHANGED)
    if sent.is_in_conflict and form.action not in _NEEDS_NO_DRAFT:
        return _redraw(sent, status=409)
    if form.bad_upload:
        raise form.bad_upload
    match form.action:
        case Action.RUN | Action.CALL:
            check_rate_limit(RUNS, viewer())
            return _redraw(sent, run=actions.run_freely(*work, form.answer, form.own_call))
        case Action.STEP:
            check_rate_limit(RUNS, viewer())
            return _redraw(sent, trace=actions.step_through(*work, form.answer, form.expression))
        case Action.SUBMIT:
            check_rate_limit(SUBMISSIONS, viewer())
            key, at = form.key, entry.now
            submit(*work, form.answer, idempotency_key=key, stamp=form.shown, received_at=at)
        case Action.HINT:
            actions.next_hint(*work)
        case Action.SOLUTION:
            actions.reveal_solution(*work)
        case Action.VARIANT:
            actions.change_variant(*work)
    return _redraw(sent) if sent.is_in_conflict else _show_outcome(sent)


def _show_outcome(sent: SentDraft) -> ResponseReturnValue:
    place = sent.shown.entry.place
    if not wants_fragment():
        part = "block" if sent.form.action is Action.VARIANT else "work"
        anchor = f"#{field_name(sent.shown.id_mask)}-{part}"
        return redirect(next_address(item_url(place)) + anchor, 303)
    return question_block(_block(open_item(current_site(), viewer(), place))), sent.headers


def _turn_down(sent: SentDraft, reason: str, status: int) -> ResponseReturnValue:
    if wants_fragment():
        return reason, status, sent.headers | {"Content-Type": "text/plain; charset=utf-8"}
    return _redraw(sent, status=status, refusal=reason)


def _redraw(sent: SentDraft, *, status: int = 200, **outcome: Any) -> ResponseReturnValue:
    """`outcome` are fields of the block: a refusal, a verdict, a run or a trace."""
    item_state = open_item(current_site(), viewer(), sent.shown.entry.place)
    block = replace(sent.as_typed(_block(item_state), item_state), **outcome)
    html = question_block(block) if wants_fragment() else _page(item_state, block)
    return html, status, sent.headers


def _block(item_state: ItemState) -> QuestionBlock:
    past = history(current_site(), viewer(), item_state.entry.place)
    block = item_state_block(item_state, past, back=request.args.get("next"))
    return with_kept_drafts(item_state.entry, [block])[0]


def _way_out(entry: ItemContext) -> Link:
    if is_sitting(entry, entry.assignment):
        address = assignment_url(entry.course.id, entry.assignment.id)
        return Link(_("Review and hand in"), address)
    return Link(_("Back to the home page"), url_for("home.home"))


def _page(item_state: ItemState, block: QuestionBlock) -> str:
    entry = item_state.entry
    steps = assignment_steps(
        current_site(), entry.course, entry.assignment, entry.item_ids(entry.assignment)
    )
    links = [
        Link(step.item.title, item_url(replace(entry.place, item_id=step.item.id)))
        for step in steps
    ]
    index = step_index(steps, entry.item)
    # What comes before a held question is its lesson.
    before = index if entry.item in steps[index].held else index - 1
    is_lesson = entry.item.kind == "lesson"
    held = with_kept_drafts(entry, held_blocks(current_site(), item_state)) if is_lesson else []
    return render_template(
        "assignments/item.html",
        item_state=item_state,
        q=block,
        position=index + 1,
        total=len(steps),
        lesson=lesson_page(block, held) if is_lesson else None,
        previous=links[before] if before >= 0 else None,
        following=[*links, _way_out(entry)][index + 1],
    )
