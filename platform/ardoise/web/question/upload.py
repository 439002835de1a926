"""A notebook or a Python file, sent to be opened in the editor."""

from flask import Flask, request
from flask_login import current_user

from ardoise.web.shared.size_limits import allow_body
from ardoise_graders.base.messages import storable
from ardoise_graders.code.notebooks import MAX_NOTEBOOK_BYTES
from ardoise_graders.items.answer_files import no_file_sent, read_file
from ardoise_graders.question import Question

FIELD = "upload"
_MAX_REQUEST_BYTES = MAX_NOTEBOOK_BYTES + 2_000_000


def init_app(app: Flask) -> None:
    @app.url_value_preprocessor
    def make_room(_endpoint: str | None, _values: object) -> None:
        # The CSRF check reads the form before the view runs.
        is_upload = request.mimetype == "multipart/form-data" and FIELD in request.args
        if is_upload and current_user.is_authenticated:
            allow_body(_MAX_REQUEST_BYTES, stated=MAX_NOTEBOOK_BYTES)


def uploaded_code(question: Question) -> str | None:
    """None if the form is not about a file. Raises `Unreadable`."""
    if not question.takes_notebooks:
        return None
    if FIELD not in request.files and not request.form.get(FIELD):
        return None
    # Any other button sends the name alone. The editor's old text must not then cost an attempt.
    if not (file := request.files.get(FIELD)):
        raise no_file_sent()
    return storable(question.read(read_file(file.stream, file.filename or "", question)))
