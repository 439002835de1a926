"""Whether a launch's token is the LMS's, and is meant for us, here and now.

The library's `MessageLaunch` is not used whole. It takes a token with no expiry, lets the key
name the algorithm, reads only the first audience, and accepts a nonce any number of times.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

import jwt
from pydantic import BaseModel, ValidationError
from pylti1p3.exception import LtiException
from pylti1p3.message_validators.deep_link import DeepLinkMessageValidator
from pylti1p3.message_validators.resource_message import ResourceMessageValidator
from sqlalchemy import update

from ardoise.lms.errors import LaunchRefused, LmsFailure, Reason
from ardoise.lms.keys import CLOCK_SKEW_SECONDS
from ardoise.lms.messages import CLAIM, DEEP_LINKING, Launch
from ardoise.lms.platforms import Platform
from ardoise.lms.transport import Transport
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import Fault, LmsPlatformRow

MAX_TOKEN_LENGTH = 100_000
LIFETIME = timedelta(hours=1)
PAUSE = timedelta(seconds=10)
"""Between two requests for a key that the copy lacks, which anyone can cause."""


class KeySet(BaseModel):
    keys: list[dict[str, object]]

    def find(self, key_id: str) -> dict[str, object] | None:
        return next((key for key in self.keys if key.get("kid") == key_id), None)


def verified_launch(site: Site, platform: Platform, token: str, nonce: str) -> Launch:
    claims = _signed_claims(site, platform, token)
    _check_parties(claims, platform)
    _check_times(claims, site.clock())
    if claims.get("nonce") != nonce:
        raise LaunchRefused(Reason.REPLAYED)
    launch = _read(claims)
    if launch.deployment_id not in platform.deployment_ids:
        raise LaunchRefused(Reason.OTHER_DEPLOYMENT, launch.deployment_id)
    if launch.deep_linking and not platform.owns(url := launch.deep_linking.deep_link_return_url):
        raise LaunchRefused(Reason.UNKNOWN_LMS, url)
    return launch


def _signed_claims(site: Site, platform: Platform, token: str) -> dict[str, Any]:
    if not 0 < len(token) <= MAX_TOKEN_LENGTH:
        raise LaunchRefused(Reason.MALFORMED, "id_token")
    # Those claims are checked below, to say which is at fault, and by the site's clock.
    later: Any = {f"verify_{claim}": False for claim in ("aud", "exp", "iat", "nbf", "sub")}
    try:
        key = public_key(site, platform, jwt.get_unverified_header(token).get("kid", ""))
        if key is None:
            raise LaunchRefused(Reason.BAD_SIGNATURE)
        return jwt.decode(token, jwt.PyJWK(key, "RS256"), algorithms=["RS256"], options=later)
    except LmsFailure as failure:
        raise LaunchRefused(Reason.NO_KEYS, failure.detail) from failure
    except (jwt.PyJWTError, ValueError) as error:
        raise LaunchRefused(Reason.BAD_SIGNATURE) from error


def _check_parties(claims: Mapping[str, Any], platform: Platform) -> None:
    if claims.get("iss") != platform.issuer:
        raise LaunchRefused(Reason.UNKNOWN_LMS, str(claims.get("iss", "")))
    ours, audience = platform.client_id, claims.get("aud")
    if audience not in (ours, [ours]):
        raise LaunchRefused(Reason.OTHER_CLIENT, str(audience))
    if claims.get("azp", ours) != ours:
        raise LaunchRefused(Reason.OTHER_CLIENT, str(claims["azp"]))


def _check_times(claims: Mapping[str, Any], now: datetime) -> None:
    issued, expiry = claims.get("iat"), claims.get("exp")
    start = claims.get("nbf", issued)
    if not all(isinstance(each, int | float) for each in (issued, start, expiry)):
        raise LaunchRefused(Reason.MALFORMED, "iat, exp")
    has_begun = max(claims["iat"], start) <= now.timestamp() + CLOCK_SKEW_SECONDS
    if not (has_begun and now.timestamp() < claims["exp"]):
        raise LaunchRefused(Reason.EXPIRED)


def _read(claims: dict[str, Any]) -> Launch:
    picks = DeepLinkMessageValidator().can_validate(claims)
    validator = DeepLinkMessageValidator() if picks else ResourceMessageValidator()
    if not validator.can_validate(claims):
        raise LaunchRefused(Reason.MALFORMED, str(claims.get(f"{CLAIM}message_type", "")))
    try:
        validator.validate(claims)
        return Launch.model_validate(claims if picks else claims | {DEEP_LINKING: None})
    except (LtiException, AttributeError) as error:
        raise LaunchRefused(Reason.MALFORMED, str(error)) from error
    except ValidationError as error:
        claim = ".".join(map(str, error.errors()[0]["loc"]))
        raise LaunchRefused(Reason.MALFORMED, claim) from error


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
