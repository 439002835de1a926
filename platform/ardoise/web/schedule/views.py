"""The staff's tab on deadlines and exams."""

from zoneinfo import ZoneInfo

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ardoise.base.wording import Declined
from ardoise.policy.courses import open_course
from ardoise.teaching.schedule import extensions
from ardoise.teaching.schedule.extensions import grant_extension, revoke_extension
from ardoise.teaching.schedule.extra_time import set_extra_time
from ardoise.teaching.schedule.overview import open_details, open_schedule
from ardoise.teaching.schedule.releases import release_marks, withhold_marks
from ardoise.web.schedule.forms import ExtensionForm, ExtraTimeForm
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer

blueprint = Blueprint("schedule", __name__, url_prefix="/courses/<course_id>/schedule")


@blueprint.get("")
def index(course_id: str, refusal: str = "") -> str:
    schedule = open_schedule(current_site(), viewer(), course_id)
    return render_template(
        "schedule/index.html", context=schedule.room.context, schedule=schedule, refusal=refusal
    )


@blueprint.post("")
def allow(course_id: str) -> ResponseReturnValue:
    account = viewer()
    try:
        set_extra_time(current_site(), account, course_id, *ExtraTimeForm().read())
    except Declined as declined:
        return index(course_id, declined.reasons[0].to(language())), 422
    return redirect(url_for(".index", course_id=course_id, _anchor="extra-time"), 303)


@blueprint.get("/<assignment_id>")
def assignment(course_id: str, assignment_id: str, **declined: Declined) -> str:
    """`declined` is keyed by the name of the refused form."""
    details = open_details(current_site(), viewer(), course_id, assignment_id)
    return render_template(
        "schedule/assignment.html",
        context=details.line.room.context,
        details=details,
        refusals={form: each.reasons[0].to(language()) for form, each in declined.items()},
        max_days=extensions.MAX_DAYS,
        max_reason_length=extensions.MAX_REASON_LENGTH,
    )


@blueprint.post("/<assignment_id>")
def extend(course_id: str, assignment_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    zone = ZoneInfo(open_course(site, account, course_id).course.outline.timezone)
    try:
        wish = ExtensionForm().read(zone)
        grant_extension(site, account, course_id, assignment_id, wish)
    except Declined as declined:
        return assignment(course_id, assignment_id, extension=declined), 422
    return _back(course_id, assignment_id, "extensions")


@blueprint.post("/<assignment_id>/extensions/<int:extension_id>/revoke")
def revoke(course_id: str, assignment_id: str, extension_id: int) -> ResponseReturnValue:
    revoke_extension(current_site(), viewer(), course_id, extension_id)
    return _back(course_id, assignment_id, "extensions")


@blueprint.post("/<assignment_id>/release")
def release(course_id: str, assignment_id: str) -> ResponseReturnValue:
    has_consent = "consent" in request.form
    try:
        release_marks(current_site(), viewer(), course_id, assignment_id, has_consent=has_consent)
    except Declined as declined:
        return assignment(course_id, assignment_id, release=declined), 422
    return _back(course_id, assignment_id, "release")


@blueprint.post("/<assignment_id>/withhold")
def withhold(course_id: str, assignment_id: str) -> ResponseReturnValue:
    withhold_marks(current_site(), viewer(), course_id, assignment_id)
    return _back(course_id, assignment_id, "release")


def _back(course_id: str, assignment_id: str, anchor: str) -> ResponseReturnValue:
    address = url_for(".assignment", course_id=course_id, assignment_id=assignment_id)
    return redirect(f"{address}#{anchor}", 303)
