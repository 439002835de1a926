"""Makes room for a request that brings files, and stores those of a question's form."""

from dataclasses import replace

from flask import Flask, Response, abort, current_app, render_template, request
from flask_login import current_user

from ardoise.accounts.people import Account
from ardoise.coursework.drafts.shown import ShownVariant
from ardoise.coursework.files.submitting import TakesNoFile, file_question
from ardoise.coursework.files.uploading import missing_files, store_files
from ardoise.runtime.course import ItemRef
from ardoise.web.question.block import field_name, wants_fragment
from ardoise.web.question.form import Action, QuestionForm
from ardoise.web.shared.current import current_site
from ardoise.web.shared.language import _, language
from ardoise.web.shared.login import viewer
from ardoise.web.shared.request_time import note_stall
from ardoise_graders.kinds.file import FileQuestion
from ardoise_graders.kinds.file_list import as_answer, listed_files
from ardoise_graders.question import Unreadable

FORM_BYTES = 2_000_000
"""Allowed beside the files."""
_MOST_DISCARDED = 200_000_000


def init_app(app: Flask) -> None:
    # The CSRF check reads the form before the view runs.
    app.url_value_preprocessor(_before_a_form_is_read)


def _before_a_form_is_read(endpoint: str | None, address: dict[str, str] | None) -> None:
    if endpoint != "assignments.act" or not address or not is_multipart():
        return
    if (request.content_length or 0) <= current_app.config["MAX_CONTENT_LENGTH"]:
        return
    if not current_user.is_authenticated:
        abort(401)
    try:
        make_room(viewer(), ItemRef(**address))
    except TakesNoFile:
        return
    except Unreadable as unreadable:
        advice = unreadable.message.to(language()).text
        if wants_fragment():
            abort(Response(advice, 413, mimetype="text/plain"))
        page = {"title": _("Not accepted"), "advice": f"{advice} {_('No attempt was spent.')}"}
        abort(Response(render_template("error.html", code=413, **page), 413))


def is_multipart() -> bool:
    return request.mimetype == "multipart/form-data"


def make_room(sender: Account, place: ItemRef) -> None:
    """Before the body is read. Raises like `file_question`, or `Unreadable` if it is too large."""
    note_stall()
    question, length = file_question(current_site(), sender, place), request.content_length or 0
    if length <= question.max_bytes + FORM_BYTES:
        request.max_content_length = question.max_bytes + FORM_BYTES
        return
    # A browser shows no reply until it has sent everything.
    if length <= _MOST_DISCARDED:
        request.max_content_length = _MOST_DISCARDED
        while request.stream.read(1 << 16):
            pass
    raise Unreadable(question.too_large(length))


def with_files_stored(shown: ShownVariant, form: QuestionForm) -> QuestionForm:
    """The form's answer then lists only files that the server holds. Raises `Refused`."""
    site, question = current_site(), shown.variant.question
    if not isinstance(question, FileQuestion):
        return form
    try:
        store_files(site, shown.entry, question, form.answer, form.contents, is_draft=True)
    except Unreadable as unreadable:
        earlier = question.from_form(request.form, field_name(shown.id_mask), shown.id_mask)
        missing = missing_files(site, shown.entry, earlier)
        answer = as_answer(file for file in listed_files(earlier) if file not in missing)
        return replace(form, action=Action.ATTACH, answer=answer, bad_upload=unreadable)
    return form
