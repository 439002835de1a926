"""From a teacher's edits to a publication, through the same review as a zip."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from sqlalchemy import select

from ardoise.accounts.people import Account
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.confirming import PublicationReview
from ardoise.publishing.editing.edits import WorkingCopy, WorkingFile, reading_files
from ardoise.publishing.editing.paths import suffix_of, with_suffix
from ardoise.publishing.editing.previewing import settings_of
from ardoise.publishing.editing.scratch import ScratchFolder, has_same_files, scratch_folder
from ardoise.publishing.git.commits import Publisher
from ardoise.publishing.live_files import Sources, items_using, live_digests
from ardoise.publishing.notices import notices
from ardoise.publishing.publish import compile_update, make_live, weigh
from ardoise.runtime.course import Course, Item
from ardoise.runtime.site import Site
from ardoise.storage.models.courses import CourseFileRow
from ardoise.storage.models.history import PublishedFrom
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items.build import Builder
from ardoise_graders.items.course import CompiledCourse, Origin
from ardoise_graders.items.embeds import misplaced, split_at_held
from ardoise_graders.items.version import Version

_TRIES = 3
"""Each is spoilt only if someone else publishes while it compiles."""


@dataclass(frozen=True)
class EditsReview:
    context: CourseContext
    files: tuple[WorkingFile, ...]
    """Every edit, the skipped ones included."""
    skipped: frozenset[str]
    problems: tuple[Problem, ...] = ()
    publication: PublicationReview | None = None
    """None if there is nothing to publish, or a conflict, or an error."""
    changes_a_key: bool = False
    """Of an item that students have answered."""

    @property
    def chosen(self) -> list[WorkingFile]:
        return [file for file in self.files if file.path not in self.skipped]

    @property
    def fingerprint(self) -> str:
        """Consent holds for these texts and these effects."""
        stamps = [(file.path, file.stamp) for file in self.chosen]
        effects = self.publication and self.publication.fingerprint
        return hashlib.sha256(repr((stamps, effects)).encode()).hexdigest()

    @property
    def is_published(self) -> bool:
        return self.publication is not None and self.publication.is_published

    @property
    def is_harmless(self) -> bool:
        """Nothing in it needs reading: no mark, key or date is at stake."""
        if self.publication is None or self.changes_a_key:
            return False
        change = self.publication.change
        return not (change.effects or change.given_away or change.date_warnings)


def review_edits(
    site: Site,
    viewer: Account,
    course_id: str,
    skipped: Collection[str] = (),
    accepts: Callable[[EditsReview], bool] | None = None,
) -> EditsReview:
    """It publishes if `accepts` says so of the review. Raises `Declined`, `SandboxUnavailable`."""
    for _ in range(_TRIES):
        with reading_files(site, viewer, course_id) as copy:
            review = EditsReview(copy.context, tuple(copy.edits()), frozenset(skipped))
            edits = {file.path: file.content for file in review.chosen}
            touched = touched_items(copy, review.chosen)
        if not edits or any(file.has_conflict for file in review.chosen):
            break
        with scratch_folder(site, review.context.course.id, edits) as folder:
            try:
                compiled = compile_some(folder, review.context.course, touched)
                is_whole = compiled is None
                if compiled is None:
                    folder.fetch_all()
                    compiled = compile_update(site, folder.root, folder.course_id)
            except BrokenFiles as broken:
                return replace(review, problems=broken.problems)
        if done := _weigh(site, review, folder, compiled, is_whole, accepts):
            return done
    return review


def touched_items(copy: WorkingCopy, files: Collection[WorkingFile]) -> dict[str, str] | None:
    """Their ids by path. None if the edits may reach further than the live items that use them."""
    paths = set()
    for file in files:
        users = items_using(copy.session, copy.course_id, file.path)
        is_text = suffix_of(file.path) in (".md", ".py")
        is_course_file = PurePosixPath(file.path).name.lower().startswith("course.y")
        is_new = file.live is None
        if file.content is None or is_course_file or not (users or is_text or is_new):
            return None
        paths |= {*users, with_suffix(file.path, ".md")} if is_text else set(users)
    rows = select(CourseFileRow.path, CourseFileRow.item_id).filter_by(course_id=copy.course_id)
    ids = dict(copy.session.execute(rows.where(CourseFileRow.path.in_(paths))).all())
    known = {path: item_id for path, item_id in ids.items() if item_id}
    return known if known and known.keys() == paths else None


def compile_some(
    folder: ScratchFolder, course: Course, touched: Mapping[str, str] | None
) -> CompiledCourse | None:
    """Only the touched items. None if the rest of the course could be affected after all."""
    if touched is None:
        return None
    site = folder.site
    previous = {i: site.course_cache.version(course.items[i].version_id) for i in touched.values()}
    builder = Builder(folder, settings_of(course.outline), site.sandbox, previous)
    versions, origins = {}, {}
    warnings: list[Problem] = []
    for path, item_id in touched.items():
        built = builder.build(folder.root / path)
        if built and built.version is None:
            raise BrokenFiles(built.problems)
        if not (built and built.version) or _outside(built.version) != _outside(previous[item_id]):
            return None
        versions[item_id], origins[item_id] = built.version, Origin(path, built.fingerprint)
        warnings += built.problems
    return CompiledCourse(course.outline, versions, tuple(sorted(set(warnings))), origins)


def _outside(version: Version) -> object:
    """All that `course.yaml` and other items depend on."""
    html, question = version.variants[0].statement.html, version.variants[0].question
    embeds = split_at_held(html)[1], misplaced(html)
    return version.item_id, version.kind, version.points, question.earns_points, embeds


def _weigh(
    site: Site,
    review: EditsReview,
    folder: ScratchFolder,
    compiled: CompiledCourse,
    is_whole: bool,
    accepts: Callable[[EditsReview], bool] | None,
) -> EditsReview | None:
    """None if what was compiled is no longer what the teacher has."""
    course, viewer = review.context.course, review.context.member.account
    untouched: Mapping[str, Item] = {} if is_whole else course.items
    with (site.database.writing if accepts else site.database.reading)() as session:
        context = teachers_context(site, session, viewer, course.id)
        copy = WorkingCopy(session, context)
        has_more = is_whole and live_digests(session, course.id).keys() - folder.seen.keys()
        is_same = context.course == course and has_same_files(folder.seen, copy, folder.edits)
        if has_more or not is_same or tuple(copy.edits()) != review.files:
            return None
        change = weigh(site, session, compiled, untouched)
        rekeyed = {i: v for i, v in compiled.versions.items() if _has_new_key(site, course, v)}
        told = tuple(notices(session, course, rekeyed))
        publication = PublicationReview(context, change, compiled.warnings, told)
        review = replace(review, publication=publication, changes_a_key=bool(told))
        if accepts and accepts(review):
            sources = Sources(folder.edits, is_whole=False)
            make_live(
                site, session, change, compiled, sources, Publisher(PublishedFrom.EDITOR, viewer)
            )
            copy.discard(*(path for path in copy.edited_paths() if path not in review.skipped))
            review = replace(review, publication=replace(publication, is_published=True))
    return review


def _has_new_key(site: Site, course: Course, version: Version) -> bool:
    """A new statement, hint or solution alone cannot change a result."""
    item = course.items.get(version.item_id)
    if item is None or item.version_id == version.id:
        return False
    old, new = (
        [(variant.parameters, variant.question) for variant in each.variants]
        for each in (site.course_cache.version(item.version_id), version)
    )
    return old != new
