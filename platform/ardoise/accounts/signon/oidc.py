"""OpenID Connect's authorization code flow, with PKCE."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.requests_client import OAuth2Session
from joserfc.errors import JoseError
from requests import RequestException, Response

from ardoise.accounts.signon.protocol import (
    TIMEOUT_SECONDS,
    PendingLogin,
    SignOnFailed,
    SignOnProblem,
    VerifiedUser,
    require_https,
)
from ardoise.accounts.signon.providers import Provider

CLOCK_SKEW_SECONDS = 120


class _Client(OAuth2Mixin[Response], OpenIDMixin, BaseApp[Response]):
    client_cls = OAuth2Session


def probe(provider: Provider) -> None:
    with _failures():
        _discover(provider).fetch_jwk_set()


def login_url(provider: Provider, trip: PendingLogin, return_url: str) -> str:
    prompt = {"prompt": "login"} if trip.asks_again else {}
    with _failures():
        request = _discover(provider).create_authorization_url(
            return_url, state=trip.state, nonce=trip.nonce, code_verifier=trip.verifier, **prompt
        )
    return str(request["url"])


def confirm(
    provider: Provider, trip: PendingLogin, return_url: str, reply: Mapping[str, str]
) -> VerifiedUser:
    if reply.get("iss", provider.issuer) != provider.issuer:
        raise SignOnFailed(SignOnProblem.NOT_PROVEN, "The reply names another issuer.")
    if "code" not in reply:
        raise SignOnFailed(SignOnProblem.DECLINED, f"It replied {reply.get('error', '')[:100]!r}.")
    with _failures():
        client = _discover(provider)
        token = client.fetch_access_token(
            return_url, code=reply["code"], code_verifier=trip.verifier
        )
        claims = client.parse_id_token(token, trip.nonce, leeway=CLOCK_SKEW_SECONDS)
        if claims is None:
            raise SignOnFailed(SignOnProblem.NOT_PROVEN, "It sent no ID token.")
        # Where there is an access token, a provider may keep all but `sub` for this endpoint.
        # Authlib checks that the two name one subject.
        more: Mapping[str, Any] = {}
        if "userinfo_endpoint" in client.server_metadata:
            more = client.userinfo(token={**token, "userinfo": claims})
    return VerifiedUser(claims["sub"], _merged(claims, more))


def _discover(provider: Provider) -> _Client:
    """Anew each time, so that the provider may change its keys whenever it likes."""
    client = _Client(
        FrameworkIntegration(provider.id),
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=f"{provider.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": provider.scopes,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    metadata = client.load_server_metadata()
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri"):
        require_https(metadata[name])
    require_https(metadata.get("userinfo_endpoint", provider.issuer))
    methods = metadata.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
    if "client_secret_basic" not in methods:
        client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return client


def _merged(*sources: Mapping[str, Any]) -> dict[str, object]:
    claims = {name: value for source in sources for name, value in source.items()}
    about_it = [source for source in sources if _address(source) == _address(claims)]
    claims["email_verified"] = any(map(_verifies_its_email, about_it))
    if not any(name in source for source in sources for name in ("email_verified", "xms_edov")):
        del claims["email_verified"]
    return claims


def _address(claims: Mapping[str, Any]) -> str:
    return str(claims.get("email")).lower()


def _verifies_its_email(claims: Mapping[str, Any]) -> bool:
    """Entra ID has no `email_verified`, and lets a guest's own tenant write any address.

    Its optional `xms_edov` says that the address comes from the verified owner of its domain.
    """
    if "email_verified" in claims:
        return claims["email_verified"] is True
    return claims.get("xms_edov") in (True, "1", "true")


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, JoseError) as error:
        raise SignOnFailed(SignOnProblem.NOT_PROVEN, str(error)) from error
    except RequestException as error:
        raise SignOnFailed(SignOnProblem.UNAVAILABLE, f"No usable reply: {error}") from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # What Authlib raises on JSON of another shape than it expects.
        raise SignOnFailed(
            SignOnProblem.UNAVAILABLE, f"Its reply is malformed: {error!r}"
        ) from error
