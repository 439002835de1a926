"""The scores of a class's graded answers, and how far they got."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.runtime.grading.results import is_latest_result
from ardoise.storage.models import ResultRow, SubmissionRow, WorkRow
from ardoise.teaching.insight.scope import Scope

Tries = Mapping[int, Sequence[float]]
"""On one item: each student's scores, oldest first, by account id."""

MOST_TRIES_TOLD_APART = 5


@dataclass(frozen=True)
class Success:
    """Each student is in one of the first four counts."""

    at_once: int
    later: int
    not_yet: int
    untried: int
    answers: int
    by_tries: tuple[int, ...]
    """How many got it right at the first try, the second… The last count includes later ones."""

    @classmethod
    def of(cls, scores: Collection[Sequence[float]], class_size: int) -> Self:
        by_tries = [0] * MOST_TRIES_TOLD_APART
        for own in scores:
            if 1 in own:
                by_tries[min(own.index(1), MOST_TRIES_TOLD_APART - 1)] += 1
        return cls(
            at_once=by_tries[0],
            later=sum(by_tries[1:]),
            not_yet=len(scores) - sum(by_tries),
            untried=max(0, class_size - len(scores)),
            answers=sum(map(len, scores)),
            by_tries=tuple(by_tries),
        )

    @property
    def solved(self) -> int:
        return self.at_once + self.later

    @property
    def answered(self) -> int:
        return self.solved + self.not_yet


def tries_by_item(
    session: Session, scope: Scope, assignment_id: str, item_id: str = ""
) -> Mapping[str, Tries]:
    """An answer that is unreadable, or has no score yet, is no try."""
    query = (
        select(WorkRow.item_id, WorkRow.account_id, ResultRow.score)
        .join_from(WorkRow, SubmissionRow)
        .join(ResultRow, is_latest_result())
        .where(scope.work(assignment_id, item_id))
        .order_by(SubmissionRow.id)
    )
    tries: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for item, account_id, score in session.connection().execute(query).all():
        if score is not None:
            tries[item][account_id].append(score)
    return {item: dict(scores) for item, scores in tries.items()}
