"""The blueprint that the editor's views share."""

from flask import Blueprint, current_app, request
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.exceptions import ServiceUnavailable

from ardoise.policy.courses import may_start_course
from ardoise.publishing.editing.adding import MAX_BANK_BYTES
from ardoise.publishing.editing.edits import MAX_FILE_BYTES
from ardoise.publishing.editing.previewing import Previews
from ardoise.web.shared.current import current_site
from ardoise.web.shared.login import viewer
from ardoise.web.shared.size_limits import allow_body
from ardoise_graders.code.notebooks import MAX_NOTEBOOK_BYTES
from ardoise_graders.sandbox.errors import SandboxUnavailable

blueprint = Blueprint("editor", __name__)

EDITOR = "/courses/<course_id>/edit"
MAX_UPLOAD_REQUEST_BYTES = 2 * MAX_BANK_BYTES
"""Well over a file's limit, so that one that is too large gets its own message."""
_FILE_BYTES = {
    "editor.upload": MAX_FILE_BYTES,
    "editor.import_bank": MAX_BANK_BYTES,
    "editor.answer": MAX_NOTEBOOK_BYTES,
}


def previews() -> Previews:
    cache: Previews = current_app.extensions.setdefault("previews", Previews())
    return cache


@blueprint.url_value_preprocessor
def _make_room(endpoint: str | None, _values: object) -> None:
    # The CSRF check reads the form before the view runs.
    takes_a_file = endpoint in _FILE_BYTES and request.mimetype == "multipart/form-data"
    if (
        takes_a_file
        and current_user.is_authenticated
        and may_start_course(current_site(), viewer())
    ):
        allow_body(MAX_UPLOAD_REQUEST_BYTES, stated=_FILE_BYTES[endpoint or ""])


@blueprint.errorhandler(SandboxUnavailable)
def _no_sandbox(_error: SandboxUnavailable) -> ResponseReturnValue:
    return current_app.handle_http_exception(ServiceUnavailable())
