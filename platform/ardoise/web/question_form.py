"""What a question's form sends."""

from dataclasses import dataclass
from enum import StrEnum
from secrets import token_hex
from zlib import crc32

from flask import abort, request

from ardoise.drafts.saving import Choice, Sender
from ardoise.submissions.answers import answer_stamp
from ardoise.web.question import field_name
from ardoise_graders.kinds.base import Answer, Question
from ardoise_graders.kinds.disguise import Disguise

_INTEGERS = 2**31


class Action(StrEnum):
    SAVE = "save"
    RESTORE = "restore"
    """Saves, and draws the answer again."""
    MINE = "mine"
    """Saves over the other draft, which the page has just shown."""
    OTHER = "other"
    """Keeps the page's text aside, and draws the other draft."""
    RUN = "run"
    CALL = "call"
    SUBMIT = "submit"
    HINT = "hint"
    SOLUTION = "solution"
    VARIANT = "variant"


@dataclass(frozen=True)
class QuestionForm:
    action: Action
    answer: Answer
    expression: str
    shown: str | None
    key: str | None
    sender: Sender

    @property
    def own_call(self) -> str | None:
        return self.expression.strip() or None if self.action is Action.CALL else None


def read_form(question: Question, disguise: Disguise) -> QuestionForm:
    form = request.form
    # A counterexample's button brings its own call.
    action = Action.CALL if "load" in form else form.get("do", type=Action)
    if action is None:
        abort(400)
    answer = question.from_form(form, field_name(disguise), disguise)
    return QuestionForm(
        action=action,
        answer=answer,
        expression=form.get("load") or form.get("expression", ""),
        shown=form.get("shown"),
        # The back button brings an old key back, perhaps with a new answer.
        key=f"{form['key']}:{answer_stamp(answer)}" if form.get("key") else None,
        sender=_sender(action),
    )


def _sender(action: Action) -> Sender:
    form = request.form
    # With no script, a page is known by its key, which is drawn anew for each.
    page = form.get("page", crc32(form.get("key", token_hex()).encode(errors="replace")), int)
    return Sender(
        page=page % _INTEGERS,
        number=form.get("number", 0, int) % _INTEGERS,
        seen=form.get("other" if action is Action.MINE else "seen", ""),
        choice=Choice(action.value) if action in (Action.MINE, Action.OTHER) else None,
    )
