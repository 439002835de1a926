"""An LMS's public keys, copied to the database so that a class's launches cost one request."""

from datetime import timedelta

from pydantic import BaseModel, ValidationError
from sqlalchemy import update

from ardoise.lms.errors import LmsFailure
from ardoise.lms.platforms import Platform
from ardoise.lms.transport import Transport
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import Fault, LmsPlatformRow

LIFETIME = timedelta(hours=1)
PAUSE = timedelta(seconds=10)
"""Between two requests for a key that the copy lacks, which anyone can cause."""


class KeySet(BaseModel):
    keys: list[dict[str, object]]

    def find(self, key_id: str) -> dict[str, object] | None:
        return next((key for key in self.keys if key.get("kid") == key_id), None)


def public_key(site: Site, platform: Platform, key_id: str) -> dict[str, object] | None:
    """Raises `LmsFailure`."""
    with site.database.reading() as session:
        row = session.get_one(LmsPlatformRow, platform.id)
        copy, fetched_at = row.key_set, row.key_set_fetched_at
    if copy and fetched_at:
        key = KeySet.model_validate_json(copy).find(key_id)
        if site.clock() - fetched_at < (LIFETIME if key else PAUSE):
            return key
    return _fetch(site, platform).find(key_id)


def _fetch(site: Site, platform: Platform) -> KeySet:
    with Transport(platform) as transport:
        content = transport.get(platform.key_set_url).content
    try:
        key_set = KeySet.model_validate_json(content)
    except ValidationError as error:
        raise LmsFailure(Fault.UNREADABLE, platform.key_set_url) from error
    with site.database.writing() as session:
        session.execute(
            update(LmsPlatformRow)
            .filter_by(id=platform.id, key_set_url=platform.key_set_url)
            .values(key_set=key_set.model_dump_json(), key_set_fetched_at=site.clock())
        )
    return key_set
