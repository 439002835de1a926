"""What the two protocols have in common."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from urllib.parse import urlsplit

TIMEOUT_SECONDS = 5
TRIP_LIFETIME = timedelta(minutes=30)


class SignOnProblem(StrEnum):
    UNAVAILABLE = "unavailable"
    STALE = "stale"
    DECLINED = "declined"
    NOT_PROVEN = "not_proven"
    NO_LOGIN = "no_login"
    UNVERIFIED_EMAIL = "unverified_email"
    UNKNOWN = "unknown"
    TAKEN = "taken"


class SignOnFailed(Exception):
    """The visitor is told the failure. The detail is for the administrator."""

    def __init__(self, failure: SignOnProblem, detail: str) -> None:
        super().__init__(detail)
        self.failure = failure


def _secret() -> str:
    return secrets.token_urlsafe(32)


@dataclass(frozen=True)
class PendingLogin:
    """One browser's visit to a provider, which its signed cookie remembers until it is back."""

    provider_id: str
    next_address: str
    started_at: float
    asks_again: bool
    """Whether the provider must ask for a password even if it remembers someone."""
    state: str = field(default_factory=_secret)
    nonce: str = field(default_factory=_secret)
    verifier: str = field(default_factory=_secret)


@dataclass(frozen=True)
class VerifiedUser:
    subject: str
    claims: Mapping[str, object]
    """With `email_verified` as a real boolean, about the `email` beside it."""


def require_https(address: object) -> None:
    """Both protocols rely on HTTPS. Loopback is allowed, for testing."""
    parts = urlsplit(str(address))
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local or (parts.scheme == "https" and parts.hostname)):
        raise SignOnFailed(SignOnProblem.UNAVAILABLE, f"{address!r} is not an https:// address.")
