"""Starts a team, and moves a student in or out of one. It checks no right.

Call it as the only writer, so that no answer is stored meanwhile.
"""

import secrets

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ardoise.storage.models import AccountRow
from ardoise.storage.models.teams import STILL_IN, TeamInvitationRow, TeamMemberRow, TeamRow
from ardoise.teaching.privacy.ownership import delete_rows, own_rows
from ardoise.teaching.teams.handover import Drafts, Handover


class Mover:
    def __init__(self, session: Session, course_id: str, assignment_id: str) -> None:
        self.session = session
        self.work = Handover(session, course_id, assignment_id)
        self._place = {"course_id": course_id, "assignment_id": assignment_id}

    def start(self, student: int) -> int:
        """Returns the team's id. It has the student's own draw and variants."""
        session = self.session
        self.leave(student)
        # No real login has a space, so nobody can ever claim this account.
        account = AccountRow(login=f"team {secrets.token_hex(16)}", name="")
        session.add(account)
        last = session.scalar(select(func.max(TeamRow.number)).filter_by(**self._place))
        team = TeamRow(**self._place, account_id=account.id, number=(last or 0) + 1, seed=student)
        session.add(team)
        session.flush()
        self.work.copy_draw(student, team.account_id)
        self._enter(student, team.account_id, is_first=True)
        return team.account_id

    def join(self, student: int, team: int) -> None:
        current = self._membership(student)
        if current is None or current.team_id != team:
            self.leave(student)
            self._enter(student, team, is_first=False)

    def leave(self, student: int, *, goes_on_with_it: bool = False) -> None:
        """They take a copy of the drafts. Their own draw comes back, unless they keep answers."""
        session, work = self.session, self.work
        if (row := self._membership(student)) is None:
            return
        team, joined_after = row.team_id, row.joined_after
        session.delete(row)
        others = session.scalars(select(TeamMemberRow.left_after).filter_by(team_id=team)).all()
        last = work.last_submission(team)
        keeps_answers = last > (joined_after if others else 0)
        if keeps_answers:
            stay = TeamMemberRow(**self._place, account_id=student, team_id=team, left_after=last)
            session.add(stay)
        takes_over = keeps_answers and not work.last_submission(student)
        if takes_over or goes_on_with_it:
            work.copy_draw(team, student)
        # Aside, so that a team's text does not pass by itself into their next team.
        drafts = Drafts.IN_FRONT if goes_on_with_it or not (others or last) else Drafts.ASIDE
        has_their_numbers = not last and session.get_one(TeamRow, team).seed == student
        with_variants = takes_over or goes_on_with_it or has_their_numbers
        work.copy_work(team, student, drafts, with_variants=with_variants)
        if goes_on_with_it or STILL_IN not in others:
            work.copy_kept_drafts(team, student)
        session.flush()
        if not (others or last):
            delete_rows(session, own_rows(team))
        else:
            # They may have sent these without the others' consent.
            session.execute(delete(TeamInvitationRow).filter_by(team_id=team))

    def _enter(self, student: int, team: int, *, is_first: bool) -> None:
        session, work = self.session, self.work
        last = work.last_submission(team)
        earlier = delete(TeamMemberRow).filter_by(account_id=student, team_id=team)
        comes_back = session.scalar(earlier.returning(TeamMemberRow.team_id)) is not None
        row = TeamMemberRow(**self._place, account_id=student, team_id=team, left_after=STILL_IN)
        row.joined_after = 0 if comes_back else last
        if not last and work.last_submission(student):
            work.give_everything(student, team)
            session.get_one(TeamRow, team).seed = student
            for other in session.scalars(select(TeamMemberRow).filter_by(team_id=team)):
                other.joined_after = work.last_submission(team)
        else:
            work.copy_work(student, team, Drafts.IF_EMPTY, with_variants=is_first)
        session.add(row)
        teams = select(TeamRow.account_id).filter_by(**self._place)
        invitations = delete(TeamInvitationRow).filter_by(account_id=student)
        session.execute(invitations.where(TeamInvitationRow.team_id.in_(teams)))

    def _membership(self, student: int) -> TeamMemberRow | None:
        own = select(TeamMemberRow).filter_by(**self._place, account_id=student)
        return self.session.scalar(own.filter_by(left_after=STILL_IN))
