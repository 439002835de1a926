"""One answer, unpacked to stand for its group."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.people import Member
from ardoise.runtime.grading.answers import unpack
from ardoise.runtime.grading.results import is_latest_result, unpack_result
from ardoise.runtime.site import Site
from ardoise.storage.models import ResultRow, SubmissionRow
from ardoise.teaching.insight.answer_summaries import Quotation, quote
from ardoise.teaching.insight.scope import Scope, among
from ardoise_graders.base.results import Part, Result
from ardoise_graders.items.version import Variant, Version
from ardoise_graders.question import Answer


@dataclass(frozen=True)
class SampleAnswer:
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
) -> Mapping[int, SampleAnswer]:
    """By submission id, in one query."""
    query = (
        select(SubmissionRow, ResultRow)
        .join(ResultRow, is_latest_result())
        .where(among(SubmissionRow.id, submission_ids))
    )
    samples = {}
    for sent, row in session.execute(query):
        version, result = site.course_cache.version(row.version_id), unpack_result(row)
        assert result
        variant, author = _variant(site, sent, version), scope.authors[sent.account_id]
        samples[sent.id] = SampleAnswer(
            sent.id, author, version, variant, unpack(sent.answer), result
        )
    return samples


def _variant(site: Site, sent: SubmissionRow, graded_on: Version) -> Variant:
    """A regrade keeps the student's numbers, whose index may differ in the new version."""
    shown = site.course_cache.version(sent.version_id).variants[sent.variant_index]
    return next((each for each in graded_on.variants if each.parameters == shown.parameters), shown)
