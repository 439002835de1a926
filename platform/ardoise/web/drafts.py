"""Tells a page what became of the text that it sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ardoise.access import Entry
from ardoise.assignments.desk import Desk
from ardoise.current import current_site
from ardoise.drafts.kept import kept_by_item
from ardoise.drafts.saving import Choice, Outcome
from ardoise.drafts.shown import Shown
from ardoise.submissions.answers import answer_stamp
from ardoise.web.question import Conflict, QuestionBlock
from ardoise.web.question_form import QuestionForm


@dataclass(frozen=True)
class SentDraft:
    shown: Shown
    form: QuestionForm
    outcome: Outcome | None = None
    """None if it was neither saved nor kept."""

    @property
    def is_saved(self) -> bool:
        return self.outcome is Outcome.SAVED

    @property
    def is_in_conflict(self) -> bool:
        return self.outcome is Outcome.CONFLICT and self.form.sender.choice is not Choice.OTHER

    @property
    def has_other_numbers(self) -> bool:
        return self.outcome is Outcome.OTHER_NUMBERS or not self.shown.is_live

    @property
    def headers(self) -> dict[str, str]:
        stamp = answer_stamp(self.form.answer)
        return {"X-Draft-Stamp": stamp, "X-Draft-Outcome": self.outcome or "none"}

    def as_typed(self, block: QuestionBlock, desk: Desk) -> QuestionBlock:
        """The block with the page's own text, unless that is for other numbers."""
        if desk.variant.parameters != self.shown.variant.parameters:
            return block
        form = self.form
        return replace(
            block,
            answer=form.answer,
            expression=form.expression,
            seen=None if self.is_saved else form.sender.seen or answer_stamp(None),
            conflict=Conflict(desk.draft) if self.is_in_conflict else None,
        )


def with_kept_drafts(entry: Entry, blocks: Sequence[QuestionBlock]) -> list[QuestionBlock]:
    """The blocks are for items of the entry's assignment."""
    item_ids = [each.version.item_id for each in blocks if each.question.takes_answers]
    kept = kept_by_item(current_site(), entry, item_ids) if item_ids else {}
    return [replace(each, kept=kept.get(each.version.item_id, ())) for each in blocks]
