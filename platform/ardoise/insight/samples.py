"""One answer, unpacked to stand for its group."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.insight.quoting import Quotation, quote
from ardoise.insight.scope import Scope, among
from ardoise.models import ResultRow, SubmissionRow
from ardoise.site import Site
from ardoise.submissions.answers import unpack
from ardoise.submissions.results import is_latest_result, unpack_result
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.kinds.base import Answer
from ardoise_graders.results import Part, Result


@dataclass(frozen=True)
class Sample:
    submission_id: int
    author: Member
    version: Version
    """The one that it was last graded on."""
    variant: Variant
    answer: Answer
    result: Result

    def part(self, behaviour: str) -> Part:
        return next(part for part in self.result.parts if part.behaviour == behaviour)

    def quotation(self, part: Part) -> Quotation:
        return quote(self.variant.question, self.answer, part.name)


def samples_of(
    site: Site, session: Session, scope: Scope, submission_ids: Collection[int]
) -> Mapping[int, Sample]:
    """By submission id, in one query."""
    query = (
        select(SubmissionRow, ResultRow)
        .join(ResultRow, is_latest_result())
        .where(among(SubmissionRow.id, submission_ids))
    )
    samples = {}
    for sent, row in session.execute(query):
        version, result = site.library.version(row.version_id), unpack_result(row)
        assert result
        variant, author = _variant(site, sent, version), scope.students[sent.account_id]
        samples[sent.id] = Sample(sent.id, author, version, variant, unpack(sent.answer), result)
    return samples


def _variant(site: Site, sent: SubmissionRow, graded_on: Version) -> Variant:
    """A regrade keeps the student's numbers, which may have moved in the new version's pool."""
    shown = site.library.version(sent.version_id).variants[sent.variant_index]
    return next((each for each in graded_on.variants if each.parameters == shown.parameters), shown)
