"""From a provider's reply to an account, by the administrator's rule."""

from collections.abc import Mapping

from ardoise.accounts.identities import (
    Identity,
    IdentityProblem,
    IdentityRefused,
    account_for_identity,
)
from ardoise.accounts.people import Account
from ardoise.accounts.signon.clients import client_for
from ardoise.accounts.signon.protocol import (
    TRIP_LIFETIME,
    PendingLogin,
    SignOnFailed,
    SignOnProblem,
    VerifiedUser,
)
from ardoise.accounts.signon.providers import Provider
from ardoise.runtime.site import Site

# OpenID Connect's claims, then a directory's attributes.
_NAME_CLAIMS = (("name",), ("given_name", "family_name"), ("displayName",), ("givenName", "sn"))
_NOTHING_VERIFIES = (
    "It sent `email` with no `email_verified`. In Microsoft Entra ID, add the optional claim "
    "`xms_edov` to the ID token. Elsewhere, choose another claim for --login-from."
)


def sign_on(
    site: Site, provider: Provider, trip: PendingLogin, return_url: str, reply: Mapping[str, str]
) -> Account:
    """`trip` is this browser's, matched by the reply's state. Raises `SignOnFailed`."""
    age = site.clock().timestamp() - trip.started_at
    if trip.provider_id != provider.id or age > TRIP_LIFETIME.total_seconds():
        raise SignOnFailed(SignOnProblem.STALE, "The visit is too old, or was to another provider.")
    return admit(site, provider, client_for(provider).confirm(provider, trip, return_url, reply))


def admit(site: Site, provider: Provider, vouched: VerifiedUser) -> Account:
    claimed = _text(vouched, provider.login_claim)
    is_unverified = provider.login_claim == "email" and not vouched.claims.get("email_verified")
    login = None if is_unverified else claimed
    identity = Identity(provider.issuer, vouched.subject, _name(vouched), login)
    # Creating an account without the claim would cut the person off from their real one.
    lacks_login = provider.login_claim is not None and not login
    try:
        with site.database.writing() as session:
            may_create = provider.creates_accounts and not lacks_login
            return account_for_identity(session, identity, may_create=may_create)
    except IdentityRefused as refused:
        if refused.obstacle is IdentityProblem.BAD_SUBJECT:
            raise SignOnFailed(
                SignOnProblem.NOT_PROVEN, "Its subject is empty or too long."
            ) from refused
        if refused.obstacle is IdentityProblem.TAKEN:
            detail = f"The account {login!r} is joined to another subject."
            raise SignOnFailed(SignOnProblem.TAKEN, detail) from refused
        if not lacks_login:
            raise SignOnFailed(
                SignOnProblem.UNKNOWN, f"No account has the login {login!r}."
            ) from refused
        if claimed and "email_verified" not in vouched.claims:
            raise SignOnFailed(SignOnProblem.NO_LOGIN, _NOTHING_VERIFIES) from refused
        failure = SignOnProblem.UNVERIFIED_EMAIL if claimed else SignOnProblem.NO_LOGIN
        detail = f"No usable {provider.login_claim!r} among {sorted(vouched.claims)}."
        raise SignOnFailed(failure, detail) from refused


def _name(vouched: VerifiedUser) -> str:
    names = (" ".join(_text(vouched, claim) for claim in claims) for claims in _NAME_CLAIMS)
    return next(filter(str.strip, names), "")


def _text(vouched: VerifiedUser, claim: str | None) -> str:
    """Empty unless the claim has exactly one value. A student number may come as a number."""
    match vouched.claims.get(claim) if claim else None:
        case bool():
            return ""
        case (str() | int()) as value:
            return str(value)
        case [str(value)]:
            return value
    return ""
