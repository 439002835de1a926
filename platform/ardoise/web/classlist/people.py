"""The list, and one person's page."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectMultipleField

from ardoise.base.paging import nearest_page
from ardoise.base.wording import Declined, Wording
from ardoise.policy.courses import courses_of
from ardoise.teaching.classlist import codes, editing
from ardoise.teaching.classlist.editing import BulkAction
from ardoise.teaching.classlist.members import NO_GROUP, PAGE_SIZE, open_class_list
from ardoise.teaching.classlist.roster.titles import Field
from ardoise.web.classlist.routes import CLASS, PERSON, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.formats import whole_number
from ardoise.web.shared.forms import (
    ChoiceField,
    PostedForm,
    TextField,
)
from ardoise.web.shared.language import _, ngettext
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import here


class BulkForm(PostedForm):
    do = ChoiceField(BulkAction)
    to = TextField()
    person = SelectMultipleField(validate_choice=False)


@blueprint.get(CLASS)
def index(course_id: str, problems: tuple[Wording, ...] = ()) -> str:
    class_list, asked = open_class_list(current_site(), viewer(), course_id), request.args
    found = class_list.matching(
        asked.get("q", ""), asked.get("group", ""), withdrawn="withdrawn" in asked
    )
    page, pages = nearest_page(asked.get("page", 1, type=int), len(found), PAGE_SIZE)
    return render_template(
        "classlist/index.html",
        context=class_list.context,
        class_list=class_list,
        shown=found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        page=page,
        pages=pages,
        waiting=len(codes.waiting(class_list)),
        problems=problems,
        NO_GROUP=NO_GROUP,
    )


@blueprint.post(CLASS)
def change(course_id: str) -> ResponseReturnValue:
    site, account, form = current_site(), viewer(), BulkForm()
    action, chosen = form.do.data, set(map(whole_number, form.person.data or ()))
    try:
        count = editing.change_people(site, account, course_id, chosen, action, form.to.data)
    except Declined as declined:
        return index(course_id, declined.reasons), 400
    return _done(course_id, _outcome(action, count) % {"num": count}, here())


@blueprint.route(f"{CLASS}/add", methods=["GET", "POST"])
def add(course_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    class_list = open_class_list(site, account, course_id, to_change=True)
    page = {"context": class_list.context, "class_list": class_list}
    if request.method != "POST":
        return render_template("classlist/add.html", **page)
    try:
        added = editing.add_person(site, account, course_id, _typed())
    except Declined as declined:
        return render_template("classlist/add.html", **page, problems=declined.reasons), 400
    flash(_("%(name)s is now in the class.") % {"name": added.name})
    return redirect(url_for(".person", course_id=course_id, account_id=added.id), 303)


@blueprint.route(PERSON, methods=["GET", "POST"])
def person(course_id: str, account_id: int) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    class_list = open_class_list(site, account, course_id, to_change=True)
    page = {
        "context": class_list.context,
        "class_list": class_list,
        "person": class_list.person(account_id),
    }
    if request.method != "POST":
        return render_template("classlist/person.html", **page)
    try:
        editing.edit_person(site, account, course_id, account_id, _typed())
    except Declined as declined:
        return render_template("classlist/person.html", **page, problems=declined.reasons), 400
    return _done(course_id, _("The changes are saved."), url_for(".index", course_id=course_id))


def _typed() -> dict[Field, str]:
    return {field: request.form.get(field.name.lower(), "") for field in Field}


def _outcome(action: BulkAction, count: int) -> str:
    if action is BulkAction.MOVE:
        return ngettext("%(num)s person was moved.", "%(num)s people were moved.", count)
    if action is BulkAction.RESTORE:
        return ngettext("%(num)s person was restored.", "%(num)s people were restored.", count)
    return ngettext(
        "%(num)s person was withdrawn. Their work is kept.",
        "%(num)s people were withdrawn. Their work is kept.",
        count,
    )


def _done(course_id: str, message: str, address: str) -> ResponseReturnValue:
    """A teacher who has just stepped down may have no Class tab to return to."""
    contexts = courses_of(current_site(), viewer())
    if not any(context.course.id == course_id and context.member.is_staff for context in contexts):
        return redirect(url_for("home.home"), 303)
    flash(message)
    return redirect(address, 303)
