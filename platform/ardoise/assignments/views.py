"""An assignment's page, and an item's, with all that its form can ask for."""

from dataclasses import replace
from urllib.parse import quote

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.access import Entry
from ardoise.accounts.pace import RUNS, SUBMISSIONS
from ardoise.assignments import actions
from ardoise.assignments.desk import Desk, open_item
from ardoise.assignments.lessons import Step, assignment_steps, step_index
from ardoise.assignments.rules import Phase, late_factor
from ardoise.catalog.course import Course, Item, Place
from ardoise.current import current_site
from ardoise.errors import Refusal, Refused
from ardoise.exams.attendance import is_sitting
from ardoise.submissions.answers import OversizedAnswer
from ardoise.submissions.submitting import submit
from ardoise.submissions.viewing import history
from ardoise.web.addresses import ITEM_ROUTE, Link, item_url, next_address
from ardoise.web.agenda import assignment_page, assignment_url, mark_state
from ardoise.web.blocks import desk_block, held_blocks
from ardoise.web.error_pages import refusal_text
from ardoise.web.language import _
from ardoise.web.lessons import lesson_page
from ardoise.web.login import viewer
from ardoise.web.pacing import keep_pace
from ardoise.web.question import (
    QuestionBlock,
    Verdict,
    answer_stamp,
    question_block,
    wants_fragment,
)
from ardoise.web.question_form import Action, QuestionForm, read_form
from ardoise.web.receipt import received_at
from ardoise_graders.items.course import Assignment
from ardoise_graders.kinds.base import Unreadable
from ardoise_graders.results import Run
from ardoise_graders.sandbox.errors import SandboxUnavailable

blueprint = Blueprint("assignments", __name__)
blueprint.add_app_template_global(mark_state)
blueprint.add_app_template_global(late_factor)


@blueprint.get("/courses/<course_id>/assignments/<assignment_id>")
def assignment(course_id: str, assignment_id: str) -> str:
    return assignment_page(course_id, assignment_id)


@blueprint.app_template_global()
def step_url(course: Course, assignment: Assignment, item: Item) -> str:
    """The item's own page, or its place in the lesson that holds it."""
    steps = _steps(course, assignment)
    page = steps[step_index(steps, item)].item
    anchor = "" if page == item else f"#item-{quote(item.id)}"
    return item_url(Place(course.id, assignment.id, page.id)) + anchor


def _steps(course: Course, assignment: Assignment) -> tuple[Step, ...]:
    return assignment_steps(current_site(), course, assignment)


@blueprint.get(ITEM_ROUTE)
def item(**place: str) -> ResponseReturnValue:
    try:
        desk = open_item(current_site(), viewer(), Place(**place))
    except Refused as refused:
        if refused.reason is not Refusal.NOT_STARTED or wants_fragment():
            raise
        return redirect(assignment_url(place["course_id"], place["assignment_id"]))
    return _show(desk, _block(desk))


@blueprint.post(ITEM_ROUTE)
def act(**place: str) -> ResponseReturnValue:
    desk = open_item(current_site(), viewer(), Place(**place))
    form = read_form(desk.variant.question, desk.disguise)
    try:
        run = _perform(desk, form)
    except Unreadable as unreadable:
        verdict = Verdict.unreadable(form.answer, unreadable.message)
        return _show(desk, replace(_as_typed(desk, form), verdict=verdict))
    except Refused as refused:
        return _turn_down(desk, form, refusal_text(refused.reason), 403)
    except OversizedAnswer:
        return _turn_down(desk, form, _("Your answer is too long. Shorten it and try again."), 413)
    except SandboxUnavailable:
        return _turn_down(desk, form, _("Code cannot be run just now. Try again shortly."), 503)
    if run:
        return _show(desk, replace(_as_typed(desk, form), run=run))
    return _show_outcome(desk, form)


def _perform(desk: Desk, form: QuestionForm) -> Run | None:
    """Every button saves the draft first, so that none loses what was typed."""
    work = current_site(), viewer(), desk.entry.place
    at = received_at()
    only_saves = form.action in (Action.SAVE, Action.RESTORE)
    if only_saves or (desk.entry.item.takes_answers and desk.phase is not Phase.CLOSED):
        actions.save_draft(*work, form.answer, form.sender, received_at=at)
    match form.action:
        case Action.RUN | Action.CALL:
            keep_pace(RUNS, viewer())
            return actions.run_freely(*work, form.answer, form.own_call)
        case Action.SUBMIT:
            keep_pace(SUBMISSIONS, viewer())
            submit(*work, form.answer, idempotency_key=form.key, stamp=form.shown, received_at=at)
        case Action.HINT:
            actions.next_hint(*work)
        case Action.SOLUTION:
            actions.reveal_solution(*work)
        case Action.VARIANT:
            actions.change_variant(*work)
    return None


def _show_outcome(desk: Desk, form: QuestionForm) -> ResponseReturnValue:
    place = desk.entry.place
    if not wants_fragment():
        anchor = f"#{_block(desk).field}-{'block' if form.action is Action.VARIANT else 'work'}"
        return redirect(next_address(item_url(place)) + anchor, 303)
    if form.action is Action.SAVE:
        return "", 204, {"X-Draft-Stamp": answer_stamp(form.answer)}
    desk = open_item(current_site(), viewer(), place)
    return _show(desk, _block(desk))


def _turn_down(desk: Desk, form: QuestionForm, reason: str, status: int) -> ResponseReturnValue:
    if wants_fragment():
        return reason, status, {"Content-Type": "text/plain; charset=utf-8"}
    return _page(desk, replace(_as_typed(desk, form), refusal=reason)), status


def _block(desk: Desk) -> QuestionBlock:
    past = history(current_site(), viewer(), desk.entry.place)
    return desk_block(desk, past, back=request.args.get("next"))


def _as_typed(desk: Desk, form: QuestionForm) -> QuestionBlock:
    return replace(_block(desk), answer=form.answer, expression=form.expression)


def _show(desk: Desk, block: QuestionBlock) -> ResponseReturnValue:
    if wants_fragment():
        return question_block(block), {"X-Draft-Stamp": block.stamp}
    return _page(desk, block)


def _way_out(entry: Entry) -> Link:
    if is_sitting(entry, entry.assignment):
        address = assignment_url(entry.course.id, entry.assignment.id)
        return Link(_("Review and hand in"), address)
    return Link(_("Back to the home page"), url_for("catalog.home"))


def _page(desk: Desk, block: QuestionBlock) -> str:
    entry = desk.entry
    steps = _steps(entry.course, entry.assignment)
    links = [
        Link(step.item.title, item_url(replace(entry.place, item_id=step.item.id)))
        for step in steps
    ]
    index = step_index(steps, entry.item)
    # What comes before a held question is its lesson.
    before = index if entry.item in steps[index].held else index - 1
    is_lesson = entry.item.kind == "lesson"
    return render_template(
        "assignments/item.html",
        desk=desk,
        q=block,
        position=index + 1,
        total=len(steps),
        lesson=lesson_page(block, held_blocks(current_site(), desk)) if is_lesson else None,
        previous=links[before] if before >= 0 else None,
        following=[*links, _way_out(entry)][index + 1],
    )
