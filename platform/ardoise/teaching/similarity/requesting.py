"""Staff ask for an analysis."""

import json
from collections.abc import Collection

from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.runtime.background_tasks import Task
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site
from ardoise.storage.models.similarity import AnalysisRow
from ardoise.teaching.similarity.scope import open_scope


def request_analysis(
    site: Site, viewer: Account, place: ItemRef, other_courses: Collection[str] = ()
) -> None:
    """Of each exercise that `Scope.places` gives. It covers the whole class, whoever asks, and
    keeps the years that a colleague included and that the viewer cannot see."""
    with site.database.reading() as session:
        scope = open_scope(site, session, viewer, place.course_id)
        places = scope.places(place.assignment_id, place.item_id)
    if not (places and scope.other_courses.keys() >= set(other_courses)):
        raise NotFound
    with site.database.writing() as session:
        for key in map(vars, places):
            row = session.scalar(select(AnalysisRow).filter_by(**key))
            row = row or AnalysisRow(**key, other_courses="[]")
            unseen = set(json.loads(row.other_courses)) - scope.other_courses.keys()
            wanted = json.dumps(sorted(unseen.union(other_courses)))
            if row.requested_at is None or row.other_courses != wanted:
                row.other_courses, row.requested_at, row.tries = wanted, site.clock(), 0
                row.claim = row.claimed_until = None
                session.add(row)
    site.tasks.wake(Task.COMPARE_CODE)
