"""A student's start, clock and handing in; and the room, for staff."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.accounts.guess_limits import Throttled
from ardoise.base.wording import Declined
from ardoise.coursework.drafts.late import late_drafts
from ardoise.coursework.exams.added_time import MAX_MINUTES, add_time
from ardoise.coursework.exams.sitting import (
    Countdown,
    countdown_of,
    hand_in,
    read_countdown,
    start_exam,
)
from ardoise.coursework.exams.supervision import open_room
from ardoise.web.shared.agenda import assignment_page, assignment_url
from ardoise.web.shared.current import current_site
from ardoise.web.shared.formats import whole_number
from ardoise.web.shared.forms import (
    PostedForm,
    TextField,
)
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.rate_limits import wait_text
from ardoise.web.shared.request_time import received_at

EXAM_ROUTE = "/courses/<course_id>/exams/<exam_id>"

blueprint = Blueprint("exams", __name__)
blueprint.add_app_template_global(countdown_of)


# The address of the start page, which a wrong code draws again.
class AddedTimeForm(PostedForm):
    student = TextField()
    minutes = TextField()


@blueprint.post("/courses/<course_id>/assignments/<exam_id>")
def start(course_id: str, exam_id: str) -> ResponseReturnValue:
    try:
        start_exam(current_site(), viewer(), course_id, exam_id, request.form.get("code", ""))
    except Declined as declined:
        return assignment_page(course_id, exam_id, refusal=declined.reasons[0].to(language())), 403
    except Throttled as throttled:
        page = assignment_page(course_id, exam_id, refusal=wait_text(throttled))
        return page, 429, {"Retry-After": str(throttled.wait_seconds)}
    return redirect(assignment_url(course_id, exam_id), 303)


@blueprint.post(f"{EXAM_ROUTE}/hand-in")
def finish(course_id: str, exam_id: str) -> ResponseReturnValue:
    hand_in(current_site(), viewer(), course_id, exam_id)
    return redirect(assignment_url(course_id, exam_id), 303)


@blueprint.get(f"{EXAM_ROUTE}/clock")
def clock(course_id: str, exam_id: str) -> ResponseReturnValue:
    countdown = read_countdown(current_site(), viewer(), course_id, exam_id)
    return {"seconds_left": seconds_left(countdown) if countdown else None}


@blueprint.app_template_global()
def seconds_left(countdown: Countdown) -> float:
    """From when the request came in, so that a slow reply does not move the page's deadline."""
    return (countdown.ends_at - received_at()).total_seconds()


@blueprint.get(f"{EXAM_ROUTE}/room")
def room(course_id: str, exam_id: str, refusal: str = "") -> str:
    group = request.args.get("group", "")
    opened = open_room(current_site(), viewer(), course_id, exam_id, group)
    return render_template(
        "exams/room.html",
        context=opened.staff_scope.context,
        room=opened,
        late_drafts=late_drafts(current_site(), course_id, exam_id),
        group=group,
        refusal=refusal,
        max_minutes=MAX_MINUTES,
    )


@blueprint.post(f"{EXAM_ROUTE}/room")
def lengthen(course_id: str, exam_id: str) -> ResponseReturnValue:
    group, form = request.args.get("group", ""), AddedTimeForm()
    minutes = whole_number(form.minutes.data)
    who = whole_number(form.student.data) if form.student.raw_data else group
    try:
        count = add_time(current_site(), viewer(), course_id, exam_id, minutes, who)
    except Declined as declined:
        return room(course_id, exam_id, declined.reasons[0].to(language())), 422
    address = url_for(
        ".room", course_id=course_id, exam_id=exam_id, group=group or None, added=minutes, to=count
    )
    return redirect(address, 303)
