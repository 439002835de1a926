"""Importing a list. The preview's form carries it back, so that the server keeps none of it."""

import base64

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from wtforms import IntegerField

from ardoise.teaching.classlist.column_mapping import ColumnChoices
from ardoise.teaching.classlist.importing import MAX_LIST_BYTES, GivenList, import_list
from ardoise.teaching.classlist.members import open_class_list
from ardoise.teaching.classlist.roster.tables import MAX_COLUMNS, MAX_FILE_BYTES
from ardoise.teaching.classlist.roster.titles import Field
from ardoise.web.classlist.routes import CLASS, blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, TextField
from ardoise.web.shared.language import _
from ardoise.web.shared.login import viewer
from ardoise.web.shared.size_limits import allow_body

ENCODINGS = ("cp1252", "mac_roman", "utf-16", "iso8859_15", "cp1250", "cp1251", "cp850")


class ImportForm(PostedForm):
    pasted = TextField()
    # The preview sends these back.
    carried = TextField()
    name = TextField()
    encoding = TextField()
    table = IntegerField()
    header = IntegerField()
    confirmed = TextField()
    shown_encoding = TextField()
    shown_table = TextField()
    shown_header = TextField()


@blueprint.url_value_preprocessor
def _make_room(endpoint: str | None, _values: object) -> None:
    # The CSRF check reads the form before the view runs.
    if endpoint == "classlist.upload" and current_user.is_authenticated:
        allow_body(MAX_FILE_BYTES, stated=MAX_LIST_BYTES)
        request.max_form_memory_size = MAX_FILE_BYTES


@blueprint.route(f"{CLASS}/import", methods=["GET", "POST"])
def upload(course_id: str) -> ResponseReturnValue:
    site, account = current_site(), viewer()
    page: dict[str, object] = {"megabytes": MAX_LIST_BYTES // 10**6}
    if request.method != "POST":
        context = open_class_list(site, account, course_id, to_change=True).context
        return render_template("classlist/import.html", context=context, **page)
    form = ImportForm()
    given = _given(form)
    preview = import_list(site, account, course_id, given, form.confirmed.data or None)
    if preview.is_imported:
        counts = {"added": preview.added, "updated": preview.updated}
        flash(_("The list is imported. Enrolled: %(added)s. Updated: %(updated)s.") % counts)
        return redirect(url_for(".index", course_id=course_id), 303)
    if not (preview.reading or preview.needs_encoding):
        page |= {"context": preview.context, "problems": preview.problems}
        return render_template("classlist/import.html", **page), 400
    html = render_template(
        "classlist/preview.html",
        context=preview.context,
        preview=preview,
        problems=preview.problems,
        given=given,
        carried=base64.b64encode(given.content).decode(),
        ENCODINGS=ENCODINGS,
    )
    return html, 400 if preview.problems else 200


def _given(form: ImportForm) -> GivenList:
    if file := request.files.get("file"):
        return GivenList(file.filename or "", file.read(MAX_LIST_BYTES + 1))
    if not form.carried.raw_data:
        return GivenList("", form.pasted.data.encode())
    encoding = form.encoding.data if form.encoding.data in ENCODINGS else None
    try:
        content, choice = base64.b64decode(form.carried.data, validate=True), _choice(form)
    except ValueError:
        abort(400)
    return GivenList(form.name.data, content, encoding, choice)


def _choice(form: ImportForm) -> ColumnChoices:
    """A new encoding, sheet or header sets aside what was chosen under the old one."""

    def is_kept(name: str) -> bool:
        return bool((form[name].raw_data or [""])[0] == form[f"shown_{name}"].data)

    if not form.header.raw_data or not is_kept("encoding"):
        return ColumnChoices()
    table, header = form.table.data, form.header.data
    if not is_kept("table"):
        return ColumnChoices(table)
    if not is_kept("header"):
        return ColumnChoices(table, header)
    chosen = ((index, request.form.get(f"column{index}")) for index in range(MAX_COLUMNS))
    return ColumnChoices(table, header, {index: Field(name) for index, name in chosen if name})
