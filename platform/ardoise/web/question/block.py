"""The block that holds one question. A page may draw several, each with `question_block(q)`."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cached_property

from flask import Flask, render_template, request
from markupsafe import Markup, escape

from ardoise.coursework.drafts.restoring import ListedDraft
from ardoise.coursework.exams.saved_answers import holds_an_answer
from ardoise.coursework.item_state import Help
from ardoise.coursework.listing import Listing
from ardoise.policy.marks.values import ItemMark, MarkStatus
from ardoise.runtime.grading.answers import answer_stamp, same_answer
from ardoise.web.figures.views import with_figures
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message
from ardoise_graders.base.results import Result, Run, Status
from ardoise_graders.items.version import ASSET_PREFIX, Variant, Version
from ardoise_graders.kinds.file_list import listed_files
from ardoise_graders.question import Answer, Question
from ardoise_graders.sandbox.trace_rows import Trace


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    result: Result | None
    """None while it is being graded, and while it is withheld."""
    poll_url: str | None = None
    """Set while it is being graded."""
    submission_id: int | None = None
    """Set if a regrade may have left a note on it."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """What the teacher has written of its mistakes, by behaviour."""
    url: str | None = None
    """The page of the submission, if it is stored."""

    @classmethod
    def unreadable(cls, answer: Answer, message: Message) -> "Verdict":
        return cls(answer, Result(status=Status.INVALID, message=message))

    @property
    def score(self) -> float | None:
        return self.result.score if self.result else None

    @property
    def state(self) -> str:
        if self.result and self.result.status is Status.INVALID:
            return "unread"
        return state_of(self.score)


@dataclass(frozen=True)
class PastSubmission:
    url: str
    received_at: datetime
    verdict: Verdict
    is_shown: bool = False
    comment_count: int = 0


@dataclass(frozen=True)
class Conflict:
    """A draft that the page had not seen."""

    answer: Answer

    @property
    def stamp(self) -> str:
        return answer_stamp(self.answer)


@dataclass(frozen=True, kw_only=True)
class QuestionBlock:
    version: Version
    variant: Variant
    id_mask: IdMask
    assets_url: str
    answer: Answer = None
    readonly: bool = False
    listing: Listing | None = None
    """Shown in place of the answer, if staff have commented on its lines."""
    url: str | None = None
    """Where its form posts. Without one, it has no form."""
    shown: str = ""
    """Tells, when the form comes back, which variant it was for."""
    keeps_drafts: bool = False
    is_shared: bool = False
    """Its draft is a team's."""
    seen: str | None = None
    """The stamp of the last draft that the page has seen, if that is not `answer`."""
    is_kept_draft: bool = False
    conflict: Conflict | None = None
    kept: Sequence[ListedDraft] = ()
    attempts_left: int | None = None
    refusal: str = ""
    help: Help = field(default_factory=Help)
    verdict: Verdict | None = None
    sent: Answer = None
    """The latest readable submission for this variant."""
    is_collected_at_end: bool = False
    """In an exam: a draft needs no submitting."""
    mark: ItemMark | None = None
    set_aside: MarkStatus | None = None
    run: Run | None = None
    allows_stepping: bool = False
    trace: Trace | None = None
    expression: str = ""
    history: tuple[PastSubmission, ...] = ()
    """The latest few."""
    submission_count: int = 0
    history_url: str | None = None
    """Set if there are more."""
    timezone: str = "UTC"

    @property
    def question(self) -> Question:
        return self.variant.question

    @cached_property
    def offers_steps(self) -> bool:
        return self.question.can_trace and self.allows_stepping and not self.readonly

    @property
    def field(self) -> str:
        return field_name(self.id_mask)

    @property
    def stamp(self) -> str:
        return answer_stamp(self.answer)

    def shows(self, answer: Answer) -> bool:
        """Whether that is what the box holds."""
        return same_answer(answer, self.answer)

    def stamp_of(self, answer: Answer) -> str:
        """By which the script can tell when the box holds that answer."""
        return self.stamp if self.shows(answer) else answer_stamp(answer)

    @property
    def is_unsent(self) -> bool:
        return not self.shows(self.sent) and holds_an_answer(self.version, self.answer)

    @property
    def sent_stamp(self) -> str:
        return answer_stamp(self.sent) if self.is_unsent else self.stamp


def init_app(app: Flask) -> None:
    app.jinja_env.globals.update(
        question_block=question_block,
        other_answer=other_answer,
        state_of=state_of,
        listed_files=listed_files,
        ASSET_PREFIX=ASSET_PREFIX,
    )


def question_block(q: QuestionBlock, heading: int | None = None) -> Markup:
    """With a `heading` level, it is framed and titled, to sit among other content."""
    # Makes a form that is sent twice count once.
    key = secrets.token_urlsafe(16)
    html = render_template("question/block.html", q=q, heading=heading, key=key)
    return with_assets(html, q.assets_url)


def other_answer(q: QuestionBlock) -> Markup:
    """Its answer alone, to read beside another block of the same question."""
    html = render_template("drafts/other_answer.html", q=q, other=q.answer)
    return with_assets(html, q.assets_url)


def with_assets(html: str, assets_url: str) -> Markup:
    # A student's text cannot match: its quotes have been escaped.
    return Markup(with_figures(html).replace(f'="{ASSET_PREFIX}', f'="{escape(assets_url)}'))


def field_name(id_mask: IdMask) -> str:
    """Particular to a person and an item, so it also names the browser's copy of a draft."""
    return "q" + IdMask(id_mask.secret).within("field").token("")


def state_of(score: float | Fraction | None) -> str:
    if score is None:
        return "waiting"
    return "right" if score == 1 else "partial" if score else "wrong"


def wants_fragment() -> bool:
    """Whether a question's script is asking, rather than the browser for a whole page."""
    return "X-Fragment" in request.headers
