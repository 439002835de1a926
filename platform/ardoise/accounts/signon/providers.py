"""The providers that an administrator has registered."""

from dataclasses import dataclass, field, fields

from sqlalchemy import select
from sqlalchemy.orm import Session

from ardoise.accounts.password_setting import passwords_are_on
from ardoise.base.errors import NotFound
from ardoise.runtime.site import Site
from ardoise.storage.models.logins import Protocol, ProviderRow

__all__ = ["Protocol", "Provider", "WaysIn", "find_provider", "providers_in", "ways_in"]


@dataclass(frozen=True)
class Provider:
    id: str
    label: str
    protocol: Protocol
    issuer: str
    login_claim: str | None = None
    creates_accounts: bool = False
    client_id: str = ""
    client_secret: str = field(default="", repr=False)
    scopes: str = ""

    @classmethod
    def of(cls, row: ProviderRow) -> "Provider":
        return cls(**{each.name: getattr(row, each.name) for each in fields(cls)})


@dataclass(frozen=True)
class WaysIn:
    providers: list[Provider]
    takes_passwords: bool


def ways_in(site: Site) -> WaysIn:
    with site.database.reading() as session:
        return WaysIn(providers_in(session), passwords_are_on(session))


def providers_in(session: Session) -> list[Provider]:
    return list(map(Provider.of, session.scalars(select(ProviderRow).order_by(ProviderRow.id))))


def find_provider(site: Site, provider_id: str) -> Provider:
    for provider in ways_in(site).providers:
        if provider.id == provider_id:
            return provider
    raise NotFound
