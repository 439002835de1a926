"""Compares an exercise's answers, then adds what only the platform knows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ardoise.runtime.course_cache import CourseCache
from ardoise.storage.database import Database
from ardoise.teaching.similarity.clusters import clusters_of
from ardoise.teaching.similarity.entries import ComparedAnswer, load_entries
from ardoise.teaching.similarity.findings import (
    MAX_PAIRS,
    Evidence,
    Findings,
    FoundPair,
    Request,
    Side,
)
from ardoise.teaching.similarity.stamps import stamp_of
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.similar.comparison import SourceCode, compare
from ardoise_graders.similar.passages import CodeSpan

RARE_SHARE = 0.02
"""A wrong result is rare if no more than this share of the answers outside a cluster got it."""
COMMENTS_KEPT = 5
CLOSEST = 3
"""So many of the answers nearest to each one are searched for the same signs."""


def analyse(
    database: Database, sandbox: Sandbox, request: Request, *, in_background: bool = True
) -> Findings:
    """It only reads."""
    with database.reading() as session:
        stamp = stamp_of(session, request.place)
        entries = load_entries(session, CourseCache(database), request)
    # In each pair, the one that was sent first then comes first.
    entries.sort(key=lambda each: (each.sent_at, each.submission_id))
    sources = [SourceCode(each.code.text, each.code.language, each.holder_id) for each in entries]
    # A solution that only another year was shown is still worth finding in this one.
    solutions = {each.solution for each in entries if each.is_own_year}
    starters = sorted(solutions.union(each.code.starter for each in entries) - {""})
    comparison = compare(
        sources, sandbox, starters=starters, closest=CLOSEST, in_background=in_background
    )
    unread = {*comparison.unread, *(n for n, each in enumerate(entries) if not each.code.is_whole)}
    close = [
        each for each in comparison.pairs() if _may_be_paired(entries[each.a], entries[each.b])
    ]
    clusters = clusters_of((pair.a, pair.b) for pair in close if pair.flagged)
    got_by = defaultdict(set)
    for index, entry in enumerate(entries):
        for result in entry.wrong_results:
            got_by[result].add(index)

    def rare_results(a: int, b: int) -> list[str]:
        """In the order in which `a` got them."""
        own = entries[a].wrong_results
        if not (both_got := own.keys() & entries[b].wrong_results.keys()):
            return []
        cluster = clusters.get(a, {a}) | clusters.get(b, {b})
        allowed = RARE_SHARE * (len(entries) - len(cluster))
        rare = (each for each in both_got if len(got_by[each] - cluster) <= allowed)
        return sorted(rare, key=lambda each: (own[each], each))

    def has_both_signs(a: int, b: int) -> bool:
        """They outlast a rewriting that hides the code's likeness. One alone may be chance."""
        return bool(rare_results(a, b) and comparison.shared_comments(a, b))

    def evidence(a: int, b: int) -> Evidence:
        passages, results = comparison.passages(a, b), rare_results(a, b)
        return Evidence(
            first=_side(entries[a], (each.a for each in passages), results),
            second=_side(entries[b], (each.b for each in passages), results),
            comments=tuple(comparison.shared_comments(a, b)[:COMMENTS_KEPT]),
            wrong_results=len(results),
        )

    flagged = [
        pair
        for pair in close
        if pair.flagged or (not comparison.too_short and has_both_signs(pair.a, pair.b))
    ]
    return Findings(
        stamp=stamp,
        is_too_short=comparison.too_short,
        is_truncated=len(flagged) > MAX_PAIRS,
        answers=sum(each.is_own_year for each in entries),
        unread=sum(entries[each].is_own_year for each in unread),
        pairs=tuple(
            FoundPair(
                first_id=entries[a].submission_id,
                second_id=entries[b].submission_id,
                likeness=similarity,
                evidence=evidence(a, b).model_dump_json(),
            )
            for a, b, similarity, _ in flagged[:MAX_PAIRS]
        ),
    )


def _may_be_paired(one: ComparedAnswer, other: ComparedAnswer) -> bool:
    return (one.is_own_year or other.is_own_year) and one.owners.isdisjoint(other.owners)


def _side(entry: ComparedAnswer, spans: Iterable[CodeSpan], rare_results: Sequence[str]) -> Side:
    return Side(
        shared_lines=tuple((span.first_line, span.last_line) for span in spans),
        sent_at=entry.sent_at,
        started_at=entry.started_at,
        earlier_attempts=entry.earlier_attempts,
        appeared_whole=entry.appeared_whole,
        wrong_attempt_id=entry.wrong_results[rare_results[0]] if rare_results else None,
    )
