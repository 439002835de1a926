"""Matches an LMS user to an account, by the administrator's rule."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.enrolling import rename
from ardoise.accounts.identities import Identity, account_for_identity, join_identity
from ardoise.accounts.people import Account, find_account, number_key
from ardoise.lms.messages import LmsPerson
from ardoise.lms.platforms import Platform
from ardoise.storage.models import AccountRow, EnrolmentRow, Role
from ardoise.storage.models.lms import JoinRule
from ardoise.storage.models.logins import IdentityRow


@dataclass
class Directory:
    """Good for one transaction."""

    session: Session
    platform: Platform

    def known(self, person: LmsPerson) -> Account | None:
        """The account that they have, or that the rule gives them. It writes nothing."""
        joined = self.session.get(IdentityRow, (self.platform.issuer, person.subject))
        if joined:
            return Account.of(self.session.get_one(AccountRow, joined.account_id))
        row = None
        if self.platform.join_rule is JoinRule.USERNAME:
            row = find_account(self.session, person.username)
        elif self.platform.join_rule is JoinRule.NUMBER and person.role is Role.STUDENT:
            holder = self._number_holders.get(number_key(person.number))
            row = self.session.get(AccountRow, holder) if holder else None
        return Account.of(row) if row else None

    def lacks_username(self, person: LmsPerson) -> bool:
        """Creating an account without it would cut them off from their real one."""
        wants_one = self.platform.join_rule is JoinRule.USERNAME
        return wants_one and not person.username and self.known(person) is None

    def account_of(self, person: LmsPerson) -> Account:
        """Made if need be. Raises `IdentityRefused` if it is someone else's in this LMS."""
        login = person.username if self.platform.join_rule is JoinRule.USERNAME else None
        identity = Identity(self.platform.issuer, person.subject, person.full_name, login)
        if known := self.known(person):
            join_identity(self.session, identity, known)
        account = known or account_for_identity(self.session, identity, may_create=True)
        row = self.session.get_one(AccountRow, account.id)
        if known is None or row.name == row.login:
            rename(row, person.full_name or row.name, person.family_name)
        return Account.of(row)

    @cached_property
    def _number_holders(self) -> dict[str, int]:
        """Any teacher can enrol any account under a number of their choice. So a number names an
        account only if it is a student in all its classes, and all their teachers agree on it."""
        is_vouched = (EnrolmentRow.role == Role.STUDENT) & ~EnrolmentRow.is_self_enrolled
        rows = select(EnrolmentRow.account_id, EnrolmentRow.number, is_vouched)
        publishers = self.session.scalars(select(AccountRow.id).filter_by(may_publish=True))
        numbers = defaultdict(set, {account_id: {""} for account_id in publishers})
        for account_id, number, counts in self.session.execute(rows):
            numbers[account_id].add(number_key(number) if counts else "")
        holders = defaultdict(list)
        for account_id, (key, *others) in numbers.items():
            if key and not others:
                holders[key].append(account_id)
        return {key: ids[0] for key, ids in holders.items() if len(ids) == 1}
