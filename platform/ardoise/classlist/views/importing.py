"""Importing a list. The preview's form carries it back, so that the server keeps none of it."""

import base64

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from ardoise.accounts.roster.tables import MAX_COLUMNS, MAX_FILE_BYTES
from ardoise.accounts.roster.titles import Field
from ardoise.classlist.importing import MAX_LIST_BYTES, GivenList, import_list
from ardoise.classlist.mapping import Choice
from ardoise.classlist.roll import open_roll
from ardoise.classlist.views.routes import CLASS, blueprint
from ardoise.current import current_site
from ardoise.web.language import _
from ardoise.web.login import viewer

ENCODINGS = ("cp1252", "mac_roman", "utf-16", "iso8859_15", "cp1250", "cp1251", "cp850")


@blueprint.url_value_preprocessor
def _make_room(endpoint: str | None, _values: object) -> None:
    # The CSRF check reads the form before the view runs.
    if endpoint == "classlist.upload" and current_user.is_authenticated:
        request.max_content_length = request.max_form_memory_size = MAX_FILE_BYTES


@blueprint.route(f"{CLASS}/import", methods=["GET", "POST"])
def upload(course_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    page: dict[str, object] = {"megabytes": MAX_LIST_BYTES // 10**6}
    if request.method != "POST":
        seat = open_roll(site, account, course_id, to_change=True).seat
        return render_template("classlist/import.html", seat=seat, **page)
    given = _given()
    preview = import_list(site, account, course_id, given, request.form.get("confirmed"))
    if preview.is_imported:
        counts = {"added": preview.added, "updated": preview.updated}
        flash(_("The list is imported. Enrolled: %(added)s. Updated: %(updated)s.") % counts)
        return redirect(url_for(".index", course_id=course_id), 303)
    if not (preview.reading or preview.needs_encoding):
        page |= {"seat": preview.seat, "problems": preview.problems}
        return render_template("classlist/import.html", **page), 400
    html = render_template(
        "classlist/preview.html",
        seat=preview.seat,
        preview=preview,
        problems=preview.problems,
        given=given,
        carried=base64.b64encode(given.content).decode(),
        ENCODINGS=ENCODINGS,
    )
    return html, 400 if preview.problems else 200


def _given() -> GivenList:
    form, file = request.form, request.files.get("file")
    if file:
        return GivenList(file.filename or "", file.read(MAX_LIST_BYTES + 1))
    if "carried" not in form:
        return GivenList("", form.get("pasted", "").encode())
    encoding = form.get("encoding")
    try:
        content, choice = base64.b64decode(form["carried"], validate=True), _choice()
    except ValueError:
        abort(400)
    return GivenList(form["name"], content, encoding if encoding in ENCODINGS else None, choice)


def _choice() -> Choice:
    """A new encoding, sheet or header sets aside what was chosen under the old one."""
    form = request.form

    def is_kept(name: str) -> bool:
        return form.get(name, "") == form.get(f"shown_{name}", "")

    if "header" not in form or not is_kept("encoding"):
        return Choice()
    table, header = form.get("table", type=int), form.get("header", type=int)
    if not is_kept("table"):
        return Choice(table)
    if not is_kept("header"):
        return Choice(table, header)
    chosen = ((index, form.get(f"column{index}")) for index in range(MAX_COLUMNS))
    return Choice(table, header, {index: Field(name) for index, name in chosen if name})
