"""Administration of login methods. Each refusal is a `CannotProceed`."""

import re
from dataclasses import asdict

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.accounts.identities import part_identity
from ardoise.accounts.password_setting import switch_passwords
from ardoise.accounts.signon.clients import client_for
from ardoise.accounts.signon.protocol import SignOnFailed, require_https
from ardoise.accounts.signon.providers import Protocol, Provider, providers_in
from ardoise.base.errors import CannotProceed
from ardoise.runtime.site import Site
from ardoise.storage.models.logins import IdentityRow, LoginRow, ProviderRow


def check_name(provider_id: str) -> None:
    if not re.fullmatch("[a-z0-9][a-z0-9-]{0,39}", provider_id):
        raise CannotProceed(
            f"{provider_id!r} cannot name a provider, as it goes into an address. "
            "Use up to 40 small letters, digits and dashes, such as `campus`."
        )


def register(site: Site, provider: Provider) -> None:
    """Once the provider has answered. It replaces any of the same name."""
    check_name(provider.id)
    _check_rule(provider)
    try:
        require_https(provider.issuer)
        client_for(provider).probe(provider)
    except (SignOnFailed, ValueError) as error:
        raise CannotProceed(f"{provider.issuer} was not registered. {error}") from error
    with site.database.writing() as session:
        session.merge(ProviderRow(**asdict(provider)))


def remove(site: Site, provider_id: str) -> None:
    """Its people are logged out. They stay joined to their accounts, in case it comes back."""
    with site.database.writing() as session:
        issuer = _named(session, provider_id).issuer
        its_people = select(IdentityRow.account_id).filter_by(issuer=issuer)
        session.execute(delete(LoginRow).where(LoginRow.account_id.in_(its_people)))
        session.execute(delete(ProviderRow).filter_by(id=provider_id))


def forget(site: Site, provider_id: str, login: str) -> None:
    """Unlinks the account, so that another subject can be matched to it."""
    with site.database.writing() as session:
        if not part_identity(session, _named(session, provider_id).issuer, login):
            raise CannotProceed(f"Nobody has signed on to an account {login!r} through it.")


def allow_passwords(site: Site, *, on: bool) -> None:
    with site.database.writing() as session:
        switch_passwords(session, on=on)


def _named(session: Session, provider_id: str) -> Provider:
    for provider in providers_in(session):
        if provider.id == provider_id:
            return provider
    raise CannotProceed(f"No provider is named {provider_id!r}. See `ardoise sign-on list`.")


def _check_rule(provider: Provider) -> None:
    claim = provider.login_claim
    if claim is None and not provider.creates_accounts:
        raise CannotProceed("Nobody could come in. Give --login-from, --create-accounts or both.")
    can_be_verified = provider.protocol is Protocol.OIDC and claim == "email"
    if claim and "mail" in claim.lower() and not can_be_verified:
        raise CannotProceed(
            f"Nothing says that the address in {claim!r} was verified, so it cannot open an "
            "account. Only OpenID Connect's `email` can. Choose a claim that the campus assigns."
        )
