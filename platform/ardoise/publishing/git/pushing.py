"""A push compiles, publishes and moves `main`: all three, or none."""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from dulwich.objects import Commit, ObjectID, ShaFile

from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.access import CourseContext
from ardoise.policy.courses import teachers_context
from ardoise.publishing.confirming import PublicationReview
from ardoise.publishing.editing.edits import WorkingFile, reading_files
from ardoise.publishing.editing.reviewing import compile_some, touched_items
from ardoise.publishing.editing.scratch import scratch_folder
from ardoise.publishing.git.commits import Publisher, head_of
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.packs import read_pack
from ardoise.publishing.git.pushed_commits import BEHIND, PushedCommits
from ardoise.publishing.live_files import Sources, live_file
from ardoise.publishing.notices import notices
from ardoise.publishing.publish import compile_update, make_live, weigh
from ardoise.publishing.sources import read_sources
from ardoise.runtime.site import Site
from ardoise.storage.models.history import PublishedFrom
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.course import CompiledCourse


class NeedsConfirmation(Declined):
    """Its reasons are the effects, and how to accept them."""


def publish_push(
    site: Site,
    viewer: Account,
    course_id: str,
    head: ObjectID | None,
    tip: ObjectID,
    pack: bytes,
    options: Collection[str],
) -> list[Wording | str]:
    """Moves `main` from `head` to `tip`, and returns what the teacher should know.

    Raises `Declined`, `BrokenFiles` or `SandboxUnavailable`.
    """
    objects = read_pack(pack)
    with site.database.reading() as session:
        context = teachers_context(site, session, viewer, course_id)
        if head_of(session, course_id) != head:
            raise Declined(BEHIND)
        pushed = PushedCommits(DatabaseObjectStore(session, course_id), objects)
        new_objects, commit = pushed.new_objects(tip, head), objects[tip]
        assert isinstance(commit, Commit)
        edits = pushed.edited_files(head, commit) if head else None
    compiled, sources = _compile_edits(site, context, edits) or _compile_tree(
        site, course_id, objects, commit
    )
    untouched = {} if sources.is_whole else context.course.items
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        if head_of(session, course_id) != head:
            raise Declined(BEHIND)
        change = weigh(site, session, compiled, untouched)
        effects = _confirmed_effects(PublicationReview(context, change, ()), options)
        DatabaseObjectStore(session, course_id).add_all(new_objects)
        publisher = Publisher(PublishedFrom.PUSH, viewer, tip)
        make_live(site, session, change, compiled, sources, publisher)
    with site.database.reading() as session:
        told = list(notices(session, context.course, compiled.versions))
    if told:
        told.append(say("If a key changed, open the course's Regrade tab."))
    return [*map(str, compiled.warnings), *effects, *change.date_warnings, *told]


def _compile_edits(
    site: Site, context: CourseContext, edits: Mapping[str, bytes] | None
) -> tuple[CompiledCourse, Sources] | None:
    """As the editor does, only the items that changed. None if more may depend on the edits."""
    if not edits:
        return None
    with reading_files(site, context.member.account, context.course.id) as copy:
        lives = {path: live_file(copy.session, copy.course_id, path) for path in edits}
        if None in lives.values() or copy.context.course != context.course:
            return None
        touched = touched_items(
            copy, [WorkingFile(path, edits[path], lives[path]) for path in edits]
        )
    # An item may now name a pushed file that is not live: only the whole tree tells an error.
    with scratch_folder(site, context.course.id, dict(edits)) as folder, suppress(BrokenFiles):
        if compiled := compile_some(folder, context.course, touched):
            return compiled, Sources(edits, is_whole=False)
    return None


def _compile_tree(
    site: Site, course_id: str, pack: Mapping[ObjectID, ShaFile], tip: Commit
) -> tuple[CompiledCourse, Sources]:
    with TemporaryDirectory(prefix="ardoise-push-") as scratch:
        with site.database.reading() as session:
            PushedCommits(DatabaseObjectStore(session, course_id), pack).check_out(
                tip, Path(scratch)
            )
        compiled = compile_update(site, Path(scratch), course_id)
        return compiled, Sources(read_sources(Path(scratch), compiled))


def _confirmed_effects(review: PublicationReview, options: Collection[str]) -> list[Wording]:
    """A code holds for these effects alone, so that no script can accept them all in advance."""
    given_away = [each.id for each in review.change.given_away]
    effects = list(review.change.effects)
    effects += (
        say("{id}: it has already closed, so students see its solutions.", id=each)
        for each in given_away
    )
    digest = hashlib.sha256(repr((review.fingerprint, given_away)).encode())
    option = f"confirm={digest.hexdigest()[:10]}"
    if effects and option not in options:
        raise NeedsConfirmation(
            say("This push has these effects:"),
            *(say("- {effect}", effect=each) for each in (*effects, *review.change.date_warnings)),
            say("To accept them, run: {command}", command="git push -o " + option),
        )
    return effects
