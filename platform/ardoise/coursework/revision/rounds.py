"""One showing of a topic: the variant that it gets, and how it went."""

import hmac
import json
from dataclasses import dataclass

from fsrs import Rating

from ardoise.accounts.people import Account
from ardoise.base.errors import NotFound
from ardoise.coursework.revision.deck import Topic, open_deck
from ardoise.runtime.site import Site
from ardoise.storage.models import ReviewRow
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.items.version import Variant, Version


@dataclass(frozen=True)
class Round:
    topic: Topic
    number: int
    version: Version
    variant: Variant
    id_mask: IdMask


def lay_round(site: Site, topic: Topic, number: int) -> Round:
    """Rounds go through the other variants in an order of the person's own."""
    entry = topic.entry
    version = site.course_cache.version(entry.item.version_id)
    scope = json.dumps(["revision", entry.member.account.id, entry.course.id, entry.item.id])
    id_mask = IdMask(hmac.digest(site.secret_key, scope.encode(), "sha256"))
    others = [each for each in version.variants if each.parameters != topic.parameters]
    fresh = others or list(version.variants)
    id_mask.shuffler().shuffle(fresh)
    return Round(topic, number, version, fresh[number % len(fresh)], id_mask.within(str(number)))


def open_round(site: Site, viewer: Account, course_id: str, item_id: str, number: int) -> Round:
    """The round to come, or a past one: a page may try again after its first answer."""
    topics = open_deck(site, viewer, course_id).topics
    topic = next((each for each in topics if each.entry.item.id == item_id), None)
    if topic is None or number > topic.reviews:
        raise NotFound
    return lay_round(site, topic, number)


def rate(site: Site, played: Round, rating: Rating) -> None:
    """Only a round's first rating counts."""
    entry = played.topic.entry
    key = {
        "course_id": entry.course.id,
        "account_id": entry.member.account.id,
        "item_id": entry.item.id,
        "number": played.number,
    }
    with site.database.writing(account_id=entry.member.account.id) as session:
        if session.get(ReviewRow, key) is None:
            session.add(ReviewRow(**key, rating=rating.value, reviewed_at=site.clock()))
