"""The Regrade tab: the list of items, a preview, and the record of a confirmed regrade."""

from dataclasses import fields

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ardoise.policy.access import CourseContext
from ardoise.runtime.course import ItemRef
from ardoise.teaching.regrading.confirming import StalePreview, confirm_regrade
from ardoise.teaching.regrading.effects import Options
from ardoise.teaching.regrading.listing import count_to_regrade, open_listing
from ardoise.teaching.regrading.previews import (
    RegradePreview,
    drop_preview,
    open_preview,
    retry_faults,
    start_preview,
)
from ardoise.teaching.regrading.reports import open_report
from ardoise.teaching.regrading.student_notices import (
    Note,
    Notice,
    dismiss,
    note_on,
    unread_notices,
)
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import Checkbox, PostedForm, SentField, TextField
from ardoise.web.shared.login import viewer

blueprint = Blueprint("regrading", __name__, url_prefix="/courses/<course_id>/regrades")


class RegradeForm(PostedForm):
    assignment = SentField()
    item = SentField()


class DecisionForm(PostedForm):
    nobody_loses = Checkbox()
    gives_attempts_back = Checkbox()
    cancels = Checkbox()
    takes_back_spared = Checkbox()
    confirm = Checkbox()
    stamp = TextField()


@blueprint.app_template_global()
def regrade_notices(context: CourseContext) -> list[Notice]:
    return unread_notices(current_site(), context)


@blueprint.app_template_global()
def regrade_note(submission_id: int) -> Note | None:
    return note_on(current_site(), viewer(), submission_id)


@blueprint.app_template_global()
def items_to_regrade(context: CourseContext) -> int:
    return count_to_regrade(current_site(), context)


@blueprint.get("")
def index(course_id: str) -> str:
    listing = open_listing(current_site(), viewer(), course_id)
    return render_template("regrading/list.html", context=listing.context, listing=listing)


@blueprint.post("")
def start(course_id: str) -> ResponseReturnValue:
    form = RegradeForm()
    place = ItemRef(course_id, form.assignment.data, form.item.data)
    return _go_to(course_id, start_preview(current_site(), viewer(), place))


@blueprint.get("/<int:regrade_id>")
def show(course_id: str, regrade_id: int, options: Options | None = None) -> str:
    asked = (current_site(), viewer(), course_id, regrade_id)
    if preview := open_preview(*asked, options):
        return _preview_page(preview)
    report = open_report(*asked)
    return render_template("regrading/report.html", context=report.context, report=report)


@blueprint.post("/<int:regrade_id>")
def decide(course_id: str, regrade_id: int) -> ResponseReturnValue:
    """One form serves both buttons, so that no ticked box is ignored."""
    form = DecisionForm()
    options = Options(**{each.name: form[each.name].data for each in fields(Options)})
    if not form.confirm.data:
        return show(course_id, regrade_id, options)
    try:
        confirm_regrade(current_site(), viewer(), course_id, regrade_id, options, form.stamp.data)
    except StalePreview as refusal:
        return _preview_page(refusal.preview, was_refused=True), 409
    return _go_to(course_id, regrade_id)


@blueprint.post("/<int:regrade_id>/retry")
def retry(course_id: str, regrade_id: int) -> ResponseReturnValue:
    retry_faults(current_site(), viewer(), course_id, regrade_id)
    return _go_to(course_id, regrade_id)


@blueprint.post("/<int:regrade_id>/drop")
def drop(course_id: str, regrade_id: int) -> ResponseReturnValue:
    if drop_preview(current_site(), viewer(), course_id, regrade_id):
        return redirect(url_for(".index", course_id=course_id), 303)
    return _go_to(course_id, regrade_id)


@blueprint.post("/<int:regrade_id>/read")
def read(course_id: str, regrade_id: int) -> ResponseReturnValue:
    dismiss(current_site(), viewer(), course_id, regrade_id)
    return redirect(url_for("home.home"), 303)


def _preview_page(preview: RegradePreview, *, was_refused: bool = False) -> str:
    return render_template(
        "regrading/preview.html", context=preview.entry, preview=preview, was_refused=was_refused
    )


def _go_to(course_id: str, regrade_id: int) -> ResponseReturnValue:
    return redirect(url_for(".show", course_id=course_id, regrade_id=regrade_id), 303)
