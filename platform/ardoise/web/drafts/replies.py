"""Tells a page what became of the text that it sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flask import redirect
from flask.typing import ResponseReturnValue

from ardoise.coursework.drafts.restoring import kept_by_item, replace_draft
from ardoise.coursework.drafts.saving import ConflictChoice, SaveOutcome
from ardoise.coursework.drafts.shown import ShownVariant
from ardoise.coursework.history import PastAnswer
from ardoise.coursework.item_state import ItemState
from ardoise.policy.access import ItemContext
from ardoise.runtime.grading.answers import answer_stamp
from ardoise.web.question.block import Conflict, QuestionBlock
from ardoise.web.question.form import QuestionForm
from ardoise.web.shared.current import current_site
from ardoise.web.shared.forms import PostedForm, TextField
from ardoise.web.shared.login import viewer
from ardoise.web.shared.urls import item_url


class SeenForm(PostedForm):
    seen = TextField()
    """The stamp of the draft that the page showed."""


@dataclass(frozen=True)
class SentDraft:
    shown: ShownVariant
    form: QuestionForm
    outcome: SaveOutcome | None = None
    """None if it was neither saved nor kept."""

    @property
    def is_saved(self) -> bool:
        return self.outcome is SaveOutcome.SAVED

    @property
    def is_in_conflict(self) -> bool:
        return (
            self.outcome is SaveOutcome.CONFLICT
            and self.form.sender.choice is not ConflictChoice.OTHER
        )

    @property
    def has_other_numbers(self) -> bool:
        return self.outcome is SaveOutcome.OTHER_NUMBERS or not self.shown.is_live

    @property
    def headers(self) -> dict[str, str]:
        stamp = answer_stamp(self.form.answer)
        return {"X-Draft-Stamp": stamp, "X-Draft-Outcome": self.outcome or "none"}

    def as_typed(self, block: QuestionBlock, item_state: ItemState) -> QuestionBlock:
        """The block with the page's own text, unless that is for other numbers."""
        if item_state.variant.parameters != self.shown.variant.parameters:
            return block
        form = self.form
        return replace(
            block,
            answer=form.answer,
            expression=form.expression,
            seen=None if self.is_saved else form.sender.seen or answer_stamp(None),
            conflict=Conflict(item_state.draft) if self.is_in_conflict else None,
        )


def with_kept_drafts(entry: ItemContext, blocks: Sequence[QuestionBlock]) -> list[QuestionBlock]:
    """The blocks are for items of the entry's assignment."""
    item_ids = [each.version.item_id for each in blocks if each.question.takes_answers]
    kept = kept_by_item(current_site(), entry, item_ids) if item_ids else {}
    return [replace(each, kept=kept.get(each.version.item_id, ())) for each in blocks]


def restore_as_draft(past: PastAnswer) -> ResponseReturnValue:
    replace_draft(current_site(), viewer(), past, SeenForm().seen.data)
    return redirect(item_url(past.place), 303)
