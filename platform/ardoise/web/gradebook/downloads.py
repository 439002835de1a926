"""Exports, behind a page that warns of what is not final."""

from base64 import b64decode, b64encode
from pathlib import PurePath
from urllib.parse import quote

from flask import Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ardoise.base.wording import Declined, say
from ardoise.runtime.course import ItemRef
from ardoise.teaching.answers.archive import staff_archive, zip_chunks
from ardoise.teaching.gradebook.exports.apogee import Absence, Filled, fill
from ardoise.teaching.gradebook.exports.files import ExportFormat, export, offer
from ardoise.teaching.gradebook.grid import staff_grid
from ardoise.web.gradebook.routing import blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import (
    ChoiceField,
    PostedForm,
    TextField,
)
from ardoise.web.shared.language import language
from ardoise.web.shared.login import viewer

_TYPES = {
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class ApogeeForm(PostedForm):
    assignment = TextField()
    absence = ChoiceField(Absence, default=Absence.ZERO)
    # The report carries these on to the download.
    original = TextField()
    name = TextField()
    stamp = TextField()


@blueprint.get("/exports")
def exports(course_id: str, problem: str = "") -> str:
    shown = offer(current_site(), viewer(), course_id)
    return render_template("gradebook/exports.html", **vars(shown), problem=problem)


@blueprint.get("/exports/file")
def download(course_id: str) -> Response:
    account, layout = viewer(), request.args.get("layout", "")
    if layout not in list(ExportFormat):
        abort(404)
    grid = staff_grid(current_site(), account, course_id, request.args.get("group", ""))
    content = export(grid, ExportFormat(layout), language(), with_items="items" in request.args)
    return _attachment(content, secure_filename(f"{course_id}-{layout}"))


@blueprint.get("/exports/answers")
def answers(course_id: str) -> Response:
    """As a zip. `of` is an assignment's id, or that and an item's with a slash between."""
    site, asked = current_site(), request.args
    place = ItemRef(course_id, *asked.get("of", "").partition("/")[::2])
    archive = staff_archive(site, viewer(), place, asked.get("group", ""))
    chunks = zip_chunks(site, archive, with_attempts="attempts" in asked)
    response = Response(chunks, mimetype="application/zip")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(archive.name)}"
    return response


@blueprint.post("/exports/apogee")
def apogee(course_id: str) -> ResponseReturnValue:
    """Reports on the file, and keeps it in the page until it is downloaded."""
    upload = request.files.get("file")
    content = upload.read() if upload else b""
    try:
        filled = _fill(course_id, content)
    except Declined as declined:
        return exports(course_id, declined.reasons[0].to(language())), 422
    return _report(course_id, filled, content, upload.filename if upload else "")


@blueprint.post("/exports/apogee/file")
def apogee_file(course_id: str) -> ResponseReturnValue:
    form = ApogeeForm()
    try:
        content = b64decode(form.original.data)
        filled = _fill(course_id, content)
    except (Declined, ValueError):
        abort(400)
    if filled.stamp != form.stamp.data:
        return _report(course_id, filled, content, form.name.data, has_changed=True), 409
    name = secure_filename(form.name.data)[-100:]
    response = _attachment(filled.content, f"{PurePath(name).stem or 'apogee'}.csv")
    # Its encoding is the upload's, whichever that is.
    response.content_type = "application/octet-stream"
    return response


def _report(
    course_id: str, filled: Filled, original: bytes, name: str | None, *, has_changed: bool = False
) -> str:
    return render_template(
        "gradebook/apogee.html",
        **vars(offer(current_site(), viewer(), course_id)),
        filled=filled,
        original=b64encode(original).decode(),
        name=name or "",
        has_changed=has_changed,
    )


def _fill(course_id: str, content: bytes) -> Filled:
    grid = staff_grid(current_site(), viewer(), course_id)
    form = ApogeeForm()
    if not content:
        raise Declined(say("Choose the file that Apogée gave you."))
    return fill(grid, content, form.assignment.data, form.absence.data)


def _attachment(content: bytes, name: str) -> Response:
    response = Response(content, mimetype=_TYPES[PurePath(name).suffix])
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
