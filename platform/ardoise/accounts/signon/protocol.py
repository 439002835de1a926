"""What the two protocols have in common."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from urllib.parse import urlsplit

from ardoise.base.wording import say

TIMEOUT_SECONDS = 5
TRIP_LIFETIME = timedelta(minutes=30)


class SignOnProblem(Enum):
    """Each with what its visitor is told."""

    UNAVAILABLE = say(
        "The campus's sign-on is not available. Try again in a moment, or tell your teacher."
    )
    STALE = say("This sign-on has expired, or began in another browser. Start again.")
    DECLINED = say("The sign-on was cancelled, or the campus refused it.")
    NOT_PROVEN = say("The campus's reply could not be verified. Start again, or tell your teacher.")
    NO_LOGIN = say(
        "The campus did not send the login that Ardoise knows you by. Tell your teacher."
    )
    UNVERIFIED_EMAIL = say(
        "The campus has not verified your e-mail address. Verify it there, then start again."
    )
    UNKNOWN = say(
        "The campus knows you, but you have no account here yet. Ask your teacher to add you."
    )
    TAKEN = say("Your account here is joined to another campus account. Tell your teacher.")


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
