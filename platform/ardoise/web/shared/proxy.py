"""Behind a proxy. Only the administrator's settings are believed, and no header by default."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ardoise.base.public_url import PublicUrl


@dataclass(frozen=True)
class BehindProxy:
    application: WSGIApplication
    public_url: PublicUrl | None
    proxies: Sequence[IPv4Network | IPv6Network]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self.public_url:
            _relocate(environ, self.public_url)
        if self.proxies:
            environ["REMOTE_ADDR"] = self._client(environ)
        return self.application(environ, start_response)

    def _client(self, environ: WSGIEnvironment) -> str:
        """Each proxy appends its peer. Entries before the first untrusted one may be forged."""
        hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
        client = _address(environ.get("REMOTE_ADDR", ""))
        while client and any(client in proxy for proxy in self.proxies):
            if not hops or not (earlier := _address(hops.pop())):
                break
            client = earlier
        return str(client or "")


def _relocate(environ: WSGIEnvironment, url: PublicUrl) -> None:
    environ.update({"wsgi.url_scheme": url.scheme, "HTTP_HOST": url.host, "SCRIPT_NAME": url.path})
    # Some proxies strip the sub-path, and a health check asks for plain /healthz.
    if f"{environ['PATH_INFO']}/".startswith(f"{url.path}/"):
        environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(url.path)


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
