"""The forms that rewrite `course.yaml`: an assignment, and shifting all the dates."""

from collections.abc import Mapping
from zoneinfo import available_timezones

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms.fields.core import UnboundField
from wtforms.form import BaseForm

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing import assignment_form, date_shift
from ardoise.publishing.editing.assignment_form import FIELDS, MOMENTS
from ardoise.publishing.editing.catalogue import list_items
from ardoise.publishing.editing.course_changes import change_course, course_text, free_assignment_id
from ardoise.publishing.editing.course_text import assignment_titles
from ardoise.publishing.editing.edits import WorkingCopy, reading_files
from ardoise.web.editor.routes import EDITOR, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, SentField, TextField
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise_graders.items.folder import COURSE_FILE


class ShiftForm(PostedForm):
    first_day = SentField()


@blueprint.route(f"{EDITOR}/new-assignment", methods=["GET", "POST"])
@blueprint.route(f"{EDITOR}/assignments/<assignment_id>", methods=["GET", "POST"])
def assignment(course_id: str, assignment_id: str | None = None) -> ResponseReturnValue:
    if request.method != "POST":
        return _assignment_page(course_id, assignment_id, {})
    with reading_files(current_site(), viewer(), course_id):
        shown, typed = _sent_values()
    changes = {key: typed[key] for key in FIELDS if typed[key] != shown[key]}

    def change(copy: WorkingCopy, text: str) -> str:
        now = assignment_form.read_assignment(text, assignment_id).values
        if any(now[key] not in (shown[key], typed[key]) for key in changes):
            cause = say(
                "The same settings were changed elsewhere since you opened this page. "
                "Save again to replace them with yours."
            )
            raise Declined(cause)
        name = assignment_id or free_assignment_id(copy, typed["title"])
        return assignment_form.with_assignment(text, name, now | changes, not assignment_id)

    try:
        change_course(current_site(), viewer(), course_id, change)
    except Declined as declined:
        return _assignment_page(course_id, assignment_id, changes, declined)
    flash(_("The assignment is saved."))
    return redirect(url_for(".index", course_id=course_id), 303)


@blueprint.post(f"{EDITOR}/assignments/<assignment_id>/remove")
def remove_assignment(course_id: str, assignment_id: str) -> ResponseReturnValue:
    try:
        change_course(
            current_site(),
            viewer(),
            course_id,
            lambda _copy, text: assignment_form.without_assignment(text, assignment_id),
        )
    except Declined as declined:
        return _assignment_page(course_id, assignment_id, {}, declined)
    return redirect(url_for(".review", course_id=course_id), 303)


@blueprint.route(f"{EDITOR}/dates", methods=["GET", "POST"])
def dates(course_id: str) -> ResponseReturnValue:
    site = current_site()
    with reading_files(site, viewer(), course_id) as copy:
        try:
            written = date_shift.written_dates(course_text(copy))
        except Declined as declined:
            return _to_text(course_id, declined)
    page = {"context": copy.context, "dates": written}
    try:
        if request.method == "POST":
            day = ShiftForm().first_day.data
            change_course(
                site, viewer(), course_id, lambda _, text: date_shift.with_dates_shifted(text, day)
            )
            return redirect(url_for(".review", course_id=course_id), 303)
        by = date_shift.A_YEAR_OF_WEEKS
        if "first_day" in request.args:
            by = date_shift.shift_to(written, request.args["first_day"])
    except Declined as declined:
        by = date_shift.A_YEAR_OF_WEEKS
        return render_template("editor/dates.html", **page, by=by, problems=declined.reasons), 400
    return render_template("editor/dates.html", **page, by=by)


def _sent_values() -> tuple[dict[str, str], dict[str, str]]:
    """What the page showed, and what was typed. Only the difference is saved."""
    names = (*FIELDS, *(f"{key}_time" for key in MOMENTS), *(f"shown-{key}" for key in FIELDS))
    form = BaseForm({name: UnboundField(TextField) for name in names})
    form.process(request.form)
    typed = {key: form[key].data.strip() for key in FIELDS}
    for key in MOMENTS:
        typed[key] = f"{typed[key]} {form[f'{key}_time'].data}".rstrip()
    try:
        typed["items"] = assignment_form.tidy_items(typed["items"])
    except Declined:
        abort(400)
    return {key: form[f"shown-{key}"].data for key in FIELDS}, typed


def _assignment_page(
    course_id: str,
    assignment_id: str | None,
    changes: Mapping[str, str],
    declined: Declined | None = None,
) -> ResponseReturnValue:
    with reading_files(current_site(), viewer(), course_id) as copy:
        try:
            fields = assignment_form.read_assignment(course_text(copy), assignment_id)
        except Declined as beyond:
            return _to_text(course_id, beyond)
        items = {each.id: each for each in list_items(copy)}
        titles = assignment_titles(course_text(copy))
    values = fields.values | dict(changes)
    page = render_template(
        "editor/assignment_form.html",
        context=copy.context,
        assignment_id=assignment_id,
        fields=fields,
        values=values,
        entries=assignment_form.read_items(values["items"]),
        items=items,
        others={name: title for name, title in titles.items() if name != assignment_id},
        zones=() if fields.values["timezone"] else sorted(available_timezones()),
        problems=declined.reasons if declined else (),
    )
    return page, 400 if declined else 200


def _to_text(course_id: str, beyond: Declined) -> ResponseReturnValue:
    flash(beyond.reasons[0].to(language()))
    return redirect(url_for(".file", course_id=course_id, path=COURSE_FILE), 303)
