"""Gives each student the submissions that make their mark, whoever holds them."""

from collections.abc import Collection, MutableMapping

from ardoise.policy.marks.inputs import Column, Fact
from ardoise.policy.teams.membership import Teams


def share_facts(
    facts: MutableMapping[int, dict[Column, list[Fact]]], teams: Teams, account_ids: Collection[int]
) -> None:
    """`facts` is by holder. It does to them what `Teams.counted` does in a query."""
    for (account_id, assignment_id), team in teams.current.items():
        if account_id in account_ids:
            own = facts.get(account_id, {})
            others = {column: sent for column, sent in own.items() if column[0] != assignment_id}
            facts[account_id] = others | facts.get(team.id, {})
    for account_id, assignment_id in (key for key in teams.stays if key[0] in account_ids):
        own = facts.setdefault(account_id, {})
        for stay in teams.carried(account_id, assignment_id):
            for column, sent in facts.get(stay.team_id, {}).items():
                if kept := [one for one in sent if one.submission_id <= stay.last_submission_id]:
                    own[column] = sorted(
                        (*own.get(column, ()), *kept),
                        key=lambda fact: (fact.received_at, fact.submission_id),
                    )
