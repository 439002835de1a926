"""The code that speaks a provider's protocol."""

import typing
from collections.abc import Mapping

from ardoise.accounts.signon.protocol import PendingLogin, SignOnFailed, SignOnProblem, VerifiedUser
from ardoise.accounts.signon.providers import Protocol, Provider
from ardoise.base.lms_extra import INSTALL_COMMAND


class Client(typing.Protocol):
    """The modules `oidc` and `cas`. Each function may raise `SignOnFailed`."""

    def probe(self, provider: Provider) -> None: ...

    def login_url(self, provider: Provider, trip: PendingLogin, return_url: str) -> str: ...

    def confirm(
        self, provider: Provider, trip: PendingLogin, return_url: str, reply: Mapping[str, str]
    ) -> VerifiedUser: ...


def client_for(provider: Provider) -> Client:
    """Imported late, since the default install has neither library."""
    try:
        if provider.protocol is Protocol.OIDC:
            from ardoise.accounts.signon import oidc

            return oidc
        from ardoise.accounts.signon import cas

        return cas
    except ImportError as error:
        advice = f"Campus sign-on needs the `lms` extra: {INSTALL_COMMAND}"
        raise SignOnFailed(SignOnProblem.UNAVAILABLE, advice) from error
