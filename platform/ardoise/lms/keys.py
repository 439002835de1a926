"""The key with which Ardoise signs what it tells an LMS."""

from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from jwcrypto.jwk import JWK
from jwt.algorithms import RSAAlgorithm
from pylti1p3.registration import Registration
from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.lms.platforms import Platform
from ardoise.runtime.site import Site
from ardoise.storage.models.lms import LmsKeyRow

KEY_BITS = 2048
CLOCK_SKEW_SECONDS = 60


def ensure_key(session: Session, now: datetime) -> None:
    if session.scalar(select(LmsKeyRow.id).limit(1)) is None:
        key = JWK.generate(kty="RSA", size=KEY_BITS)
        secret = key.export_to_pem(private_key=True, password=None).decode()
        public = key.export_to_pem().decode()
        session.add(LmsKeyRow(public_pem=public, secret_pem=secret, created_at=now))


def public_keys(site: Site) -> list[Mapping[str, object]]:
    with site.database.reading() as session:
        pems = session.scalars(select(LmsKeyRow.public_pem).order_by(LmsKeyRow.id)).all()
    return [Registration.get_jwk(pem) for pem in pems]


def signing_registration(site: Site, platform: Platform) -> Registration:
    """What the library needs to speak to this LMS in our name."""
    with site.database.reading() as session:
        key = session.scalars(select(LmsKeyRow).order_by(LmsKeyRow.id.desc()).limit(1)).one()
        return (
            Registration()
            .set_issuer(platform.issuer)
            .set_client_id(platform.client_id)
            .set_auth_token_url(platform.token_url)
            .set_auth_audience(platform.token_audience)
            .set_tool_private_key(_loaded(key.secret_pem))
            .set_tool_public_key(key.public_pem)
        )


def backdated(claims: Mapping[str, Any]) -> dict[str, Any]:
    """Moodle refuses a token that was issued one second ahead of its own clock."""
    return {**claims, "iat": claims["iat"] - CLOCK_SKEW_SECONDS}


@lru_cache(maxsize=1)
def _loaded(secret_pem: str) -> Any:
    """The library hands it to PyJWT, which would check a PEM's primes at each signature."""
    return RSAAlgorithm(RSAAlgorithm.SHA256).prepare_key(secret_pem)
