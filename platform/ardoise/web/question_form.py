"""What a question's form sends."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from flask import abort, request

from ardoise.assignments.actions import Sender
from ardoise.web.question import answer_stamp, field_name
from ardoise_graders.kinds.base import Answer, Question
from ardoise_graders.kinds.disguise import Disguise

_PAGES = 2**31
_OLDEST_DRAFT_MS = 365 * 86_400_000


class Action(StrEnum):
    SAVE = "save"
    RESTORE = "restore"
    """Saves, and draws the answer again."""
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
    sender: Sender | None = None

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
        sender=_sender(),
    )


def _sender() -> Sender | None:
    page, age = (request.form.get(name, type=int) for name in ("page", "age"))
    if page is None or not 0 <= page < _PAGES:
        return None
    if age is None:
        return Sender(page)
    return Sender(page, timedelta(milliseconds=min(max(age, 0), _OLDEST_DRAFT_MS)))
