"""CAS 2 and 3, with service tickets."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode
from xml.etree.ElementTree import ParseError

from cas import CASClient  # type: ignore[import-untyped]
from requests import RequestException, Response, Session

from ardoise.accounts.signon.protocol import (
    TIMEOUT_SECONDS,
    PendingLogin,
    SignOnFailed,
    SignOnProblem,
    VerifiedUser,
)
from ardoise.accounts.signon.providers import Protocol, Provider


class _Http(Session):
    """python-cas sets no time-out, reads no status, and leaves `renew` out of a validation."""

    def request(self, *arguments: Any, **options: Any) -> Response:
        options["timeout"] = TIMEOUT_SECONDS
        response = super().request(*arguments, **options)
        if response.status_code >= 500 or response.status_code == 404:
            detail = f"Its validation address answers with the status {response.status_code}."
            raise SignOnFailed(SignOnProblem.UNAVAILABLE, detail)
        return response


def probe(provider: Provider) -> None:
    """A real CAS server refuses a made-up ticket with a CAS error."""
    _validate(
        provider, PendingLogin(provider.id, "", 0, asks_again=False), provider.issuer, "ST-none"
    )


def login_url(provider: Provider, trip: PendingLogin, return_url: str) -> str:
    with _Http() as http:
        return str(_client(provider, trip, return_url, http).get_login_url())


def confirm(
    provider: Provider, trip: PendingLogin, return_url: str, reply: Mapping[str, str]
) -> VerifiedUser:
    if "ticket" not in reply:
        raise SignOnFailed(SignOnProblem.DECLINED, "It sent no ticket.")
    user, attributes = _validate(provider, trip, return_url, reply["ticket"])
    if not user:
        raise SignOnFailed(SignOnProblem.NOT_PROVEN, "It turned the ticket down.")
    # A server backed by a directory may give the name back as it was typed.
    subject = user.strip().lower()
    return VerifiedUser(subject, {**attributes, "user": user, "email_verified": False})


def _validate(
    provider: Provider, trip: PendingLogin, return_url: str, ticket: str
) -> tuple[str | None, dict[str, object]]:
    try:
        with _Http() as http:
            http.params = {"renew": "true"} if trip.asks_again else {}
            user, attributes, _ = _client(provider, trip, return_url, http).verify_ticket(ticket)
    except RequestException as error:
        # Not its text, which quotes the ticket.
        raise SignOnFailed(
            SignOnProblem.UNAVAILABLE, f"No reply: {type(error).__name__}."
        ) from error
    except (AttributeError, IndexError, ParseError, ValueError) as error:
        raise SignOnFailed(
            SignOnProblem.UNAVAILABLE, "Its reply is not that of a CAS server."
        ) from error
    return user, attributes or {}


def _client(provider: Provider, trip: PendingLogin, return_url: str, http: Session) -> Any:
    return CASClient(
        version=2 if provider.protocol is Protocol.CAS_2 else 3,
        server_url=f"{provider.issuer}/",
        # CAS has no state, but a ticket holds for one service address only: this browser's.
        service_url=f"{return_url}?{urlencode({'state': trip.state})}",
        renew=trip.asks_again,
        session=http,
    )
