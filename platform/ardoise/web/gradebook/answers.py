"""The zip of a class's answers."""

from urllib.parse import quote

from flask import Response, request

from ardoise.runtime.course import ItemRef
from ardoise.teaching.answers.archive import staff_archive, zip_chunks
from ardoise.web.gradebook.routing import blueprint
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer


@blueprint.get("/exports/answers")
def answers(course_id: str) -> Response:
    """`of` is an assignment's id, or that and an item's with a slash between."""
    site, asked = current_site(), request.args
    place = ItemRef(course_id, *asked.get("of", "").partition("/")[::2])
    archive = staff_archive(site, viewer(), place, asked.get("group", ""))
    chunks = zip_chunks(site, archive, with_attempts="attempts" in asked)
    response = Response(chunks, mimetype="application/zip")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(archive.name)}"
    return response
