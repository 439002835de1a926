"""What a question's form sends."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from secrets import token_hex
from typing import IO
from zlib import crc32

from flask import abort, jsonify, request

from ardoise.coursework.drafts.saving import ConflictChoice, SavingPage
from ardoise.runtime.grading.answers import answer_stamp
from ardoise.web.question.block import field_name, wants_fragment
from ardoise.web.question.upload import uploaded_code
from ardoise.web.shared.language import language
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.kinds.file import FileQuestion
from ardoise_graders.question import Answer, Question, Unreadable

_INTEGERS = 2**31


class Action(StrEnum):
    SAVE = "save"
    RESTORE = "restore"
    """Saves, and draws the answer again."""
    ATTACH = "attach"
    """The same, once files have been added to it or removed."""
    MINE = "mine"
    """Saves over the other draft, which the page has just shown."""
    OTHER = "other"
    """Keeps the page's text aside, and draws the other draft."""
    RUN = "run"
    CALL = "call"
    STEP = "step"
    SUBMIT = "submit"
    HINT = "hint"
    SOLUTION = "solution"
    VARIANT = "variant"


_BUTTONS_WITH_INPUT = {"load": Action.CALL, "trace": Action.STEP}
"""The button of an example or a counterexample brings its own input."""


@dataclass(frozen=True)
class QuestionForm:
    action: Action
    answer: Answer
    expression: str
    shown: str | None
    key: str | None
    sender: SavingPage
    bad_upload: Unreadable | None = None
    """Why a file was not opened. The answer is then the editor's text, which is only saved."""
    contents: Mapping[str, IO[bytes]] = field(default_factory=dict)
    """Of the files that came with it, by checksum."""

    @property
    def own_call(self) -> str | None:
        return self.expression if self.action is Action.CALL else None


def read_form(question: Question, id_mask: IdMask) -> QuestionForm:
    form = _typed(question, id_mask)
    if isinstance(question, FileQuestion):
        return _with_files(form, question)
    # A script asks only for the file's code, and puts it in the editor itself.
    try:
        code = uploaded_code(question)
    except Unreadable as unreadable:
        if wants_fragment():
            abort(jsonify(refusal=unreadable.message.to(language()).text.replace("`", "")))
        return replace(form, action=Action.RESTORE, bad_upload=unreadable)
    if code is not None and wants_fragment():
        abort(jsonify(code=code))
    return form if code is None else replace(form, action=Action.RESTORE, answer=code)


def _with_files(form: QuestionForm, question: FileQuestion) -> QuestionForm:
    sent = [(file.filename, file.stream) for file in request.files.getlist("file") if file.filename]
    if not sent:
        return form
    try:
        answer, contents = question.with_files(form.answer, sent)
    except Unreadable as unreadable:
        return replace(form, action=Action.ATTACH, bad_upload=unreadable)
    key = form.key and f"{form.key}:{answer_stamp(answer)}"
    return replace(form, answer=answer, contents=contents, key=key)


def _typed(question: Question, id_mask: IdMask) -> QuestionForm:
    form = request.form
    button = next((name for name in _BUTTONS_WITH_INPUT if name in form), None)
    action = _BUTTONS_WITH_INPUT[button] if button else form.get("do", type=Action)
    if action is None:
        abort(400)
    answer = question.from_form(form, field_name(id_mask), id_mask)
    return QuestionForm(
        action=action,
        answer=answer,
        expression=form.get(button or "expression", ""),
        shown=form.get("shown"),
        # The back button brings an old key back, perhaps with a new answer.
        key=f"{form['key']}:{answer_stamp(answer)}" if form.get("key") else None,
        sender=_sender(action),
    )


def _sender(action: Action) -> SavingPage:
    form = request.form
    # With no script, a page is known by its key, which is drawn anew for each.
    page = form.get("page", crc32(form.get("key", token_hex()).encode(errors="replace")), int)
    return SavingPage(
        page=page % _INTEGERS,
        number=form.get("number", 0, int) % _INTEGERS,
        seen=form.get("other" if action is Action.MINE else "seen", ""),
        choice=ConflictChoice(action.value) if action in (Action.MINE, Action.OTHER) else None,
    )
