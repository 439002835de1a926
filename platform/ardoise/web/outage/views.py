import logging

from flask import Blueprint, Response, current_app, request

from ardoise.base.errors import StorageUnavailable
from ardoise.web.question.block import wants_fragment
from ardoise.web.shared.language import _
from ardoise.web.shared.security import FORM_ID, new_form_id

logger = logging.getLogger(__name__)
blueprint = Blueprint("outage", __name__)

RETRY_SECONDS = 5


@blueprint.app_errorhandler(StorageUnavailable)
def explain(error: StorageUnavailable) -> Response:
    logger.error("The database cannot be used: %s", error)
    headers = {"Retry-After": str(RETRY_SECONDS)}
    if wants_fragment():
        line = _(
            "Ardoise cannot reach its storage just now. "
            "Keep this page open, and try again in a moment."
        )
        return Response(line, 503, headers, mimetype="text/plain")
    # `render_template` would ask the database who is logged in.
    template = current_app.jinja_env.get_template("outage.html")
    page = template.render(request=request, current_user=None, fields=_fields_to_send_again())
    return Response(page, 503, headers)


def _fields_to_send_again() -> list[tuple[str, str]]:
    """With the CSRF token that they came with, so that another site's form gains none."""
    has_password = any("password" in name for name in request.form)
    if has_password or request.files or "csrf_token" not in request.form:
        return []
    # With a new id, since the outage may have left the old one claimed.
    fields = [pair for pair in request.form.items(multi=True) if pair[0] != FORM_ID]
    return [*fields, (FORM_ID, new_form_id())]
