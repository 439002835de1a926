"""Passes drafts, variants, draws and whole work from one holder to another."""

from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import func, insert, literal, select, update
from sqlalchemy.orm import Session

from ardoise.coursework.drafts.writing import keep, keep_current_draft, set_draft
from ardoise.coursework.files.stored import copy_files
from ardoise.runtime.grading.answers import unpack
from ardoise.storage.models import Base, SubmissionRow, WorkRow
from ardoise.storage.models.drafts import KeptDraftRow
from ardoise.storage.models.draws import DrawRow
from ardoise.storage.models.teams import TeamSenderRow
from ardoise.teaching.privacy.ownership import delete_rows, rows_under


class Drafts(Enum):
    """Where a copied draft goes. One for other numbers is always kept aside."""

    ASIDE = auto()
    IF_EMPTY = auto()
    IN_FRONT = auto()


@dataclass(frozen=True)
class Handover:
    """Within one assignment. `giver` and `taker` are the account ids of students or teams."""

    session: Session
    course_id: str
    assignment_id: str

    def last_submission(self, holder: int) -> int:
        """0 if there is none."""
        work = select(WorkRow.id).filter_by(**self._key(holder))
        latest = select(func.max(SubmissionRow.id)).where(SubmissionRow.work_id.in_(work))
        return self.session.scalar(latest) or 0

    def copy_draw(self, giver: int, taker: int) -> None:
        if draw := self.session.get(DrawRow, self._key(giver)):
            copy = DrawRow(**self._key(taker), item_ids=draw.item_ids, former_ids=draw.former_ids)
            self.session.merge(copy)

    def copy_work(self, giver: int, taker: int, drafts: Drafts, *, with_variants: bool) -> None:
        """Without `with_variants`, it tells the taker of no numbers but those of a draft."""
        for source in self._work(giver):
            if with_variants or source.draft is not None:
                target = self._row(taker, source.item_id)
                if with_variants:
                    self._give_numbers(source, target)
                self._copy_draft(source, target, drafts)

    def copy_kept_drafts(self, giver: int, taker: int) -> None:
        for source in self._work(giver):
            self._copy_kept(source, self._row(taker, source.item_id))

    def give_everything(self, student: int, team: int) -> None:
        """To a team that has sent nothing. Attempts, results and markings follow their rows."""
        session = self.session
        theirs = {row.item_id: row for row in self._work(team)}
        for work in self._work(student):
            if replaced := theirs.get(work.item_id):
                self._copy_kept(replaced, work)
                self._copy_draft(replaced, work, Drafts.IF_EMPTY)
                session.flush()
                table = Base.metadata.tables[WorkRow.__tablename__]
                delete_rows(session, rows_under(table, table.c.id == replaced.id))
            work.account_id = team
            sent = select(SubmissionRow.id, literal(student)).filter_by(work_id=work.id)
            session.execute(
                insert(TeamSenderRow).from_select(["submission_id", "account_id"], sent)
            )
            session.execute(
                update(SubmissionRow).filter_by(work_id=work.id).values(account_id=team)
            )
        self.copy_draw(student, team)

    def _key(self, holder: int) -> dict[str, object]:
        return {
            "course_id": self.course_id,
            "account_id": holder,
            "assignment_id": self.assignment_id,
        }

    def _work(self, holder: int) -> list[WorkRow]:
        return list(self.session.scalars(select(WorkRow).filter_by(**self._key(holder))))

    def _row(self, holder: int, item_id: str) -> WorkRow:
        key = self._key(holder) | {"item_id": item_id}
        row = self.session.scalar(select(WorkRow).filter_by(**key)) or WorkRow(**key)
        self.session.add(row)
        self.session.flush()
        return row

    def _give_numbers(self, source: WorkRow, target: WorkRow) -> None:
        if target.parameters != source.parameters:
            keep_current_draft(self.session, target)
            set_draft(target, None, None)
            target.parameters = source.parameters

    def _copy_draft(self, source: WorkRow, target: WorkRow, drafts: Drafts) -> None:
        if source.draft is None or source.draft_saved_at is None:
            return
        copy_files(self.session, source.id, target.id, unpack(source.draft))
        has_room = drafts is Drafts.IN_FRONT or (drafts is Drafts.IF_EMPTY and target.draft is None)
        if source.parameters != target.parameters or not (has_room or source.draft == target.draft):
            keep(self.session, target.id, source.parameters, source.draft, source.draft_saved_at)
        elif source.draft != target.draft:
            keep_current_draft(self.session, target)
            set_draft(target, source.draft, source.draft_saved_at)

    def _copy_kept(self, source: WorkRow, target: WorkRow) -> None:
        kept = select(KeptDraftRow).filter_by(work_id=source.id).order_by(KeptDraftRow.id)
        for row in self.session.scalars(kept).all():
            copy_files(self.session, source.id, target.id, unpack(row.answer))
            keep(self.session, target.id, row.parameters, row.answer, row.saved_at)
