"""A push compiles, publishes and moves `main`: all three, or none."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from dulwich.objects import Commit, ObjectID

from ardoise.accounts.people import Account
from ardoise.base.wording import Declined, Wording, say
from ardoise.policy.courses import teachers_context
from ardoise.publishing.confirming import PublicationReview
from ardoise.publishing.git.commits import Publisher, head_of
from ardoise.publishing.git.object_store import DatabaseObjectStore
from ardoise.publishing.git.packs import read_pack
from ardoise.publishing.git.pushed_commits import BEHIND, PushedCommits
from ardoise.publishing.live_files import Sources
from ardoise.publishing.notices import notices
from ardoise.publishing.publish import compile_update, make_live, weigh
from ardoise.publishing.sources import read_sources
from ardoise.runtime.site import Site
from ardoise.storage.models.history import PublishedFrom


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
    with TemporaryDirectory(prefix="ardoise-push-") as scratch:
        with site.database.reading() as session:
            if head_of(session, course_id) != head:
                raise Declined(BEHIND)
            pushed = PushedCommits(DatabaseObjectStore(session, course_id), objects)
            new_objects, commit = pushed.new_objects(tip, head), objects[tip]
            assert isinstance(commit, Commit)
            pushed.check_out(commit, Path(scratch))
        compiled = compile_update(site, Path(scratch), course_id)
        sources = Sources(read_sources(Path(scratch), compiled.versions))
    with site.database.writing() as session:
        context = teachers_context(site, session, viewer, course_id)
        if head_of(session, course_id) != head:
            raise Declined(BEHIND)
        change = weigh(site, session, compiled)
        effects = _confirmed_effects(PublicationReview(context, change, ()), options)
        DatabaseObjectStore(session, course_id).add_all(new_objects)
        publisher = Publisher(PublishedFrom.PUSH, viewer, tip)
        make_live(site, session, change, compiled, sources, publisher)
    with site.database.reading() as session:
        told = list(notices(session, context.course, compiled.versions))
    if told:
        told.append(say("If a key changed, open the course's Regrade tab."))
    return [*map(str, compiled.warnings), *effects, *change.date_warnings, *told]


def _confirmed_effects(review: PublicationReview, options: Collection[str]) -> list[Wording]:
    """A code holds for these effects alone, so that no script can accept them all in advance."""
    given_away = [each.id for each in review.change.given_away]
    effects = [each.wording for each in review.change.effects]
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
