"""A registered LMS (a platform, in LTI's words), and where its parts are."""

import re
from dataclasses import dataclass, fields
from urllib.parse import urlsplit

from ardoise.storage.models.lms import JoinRule, LmsPlatformRow, Product

MAX_URL_LENGTH = 2000

# Stricter than any URL parser, so that no two of them can disagree on the host.
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9.-]+|\[[0-9a-f:]+\])(?P<port>:[0-9]{1,5})?([/?][!-~]*)?",
    re.IGNORECASE | re.ASCII,
)
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Platform:
    id: str
    product: Product
    address: str
    issuer: str
    login_url: str
    token_url: str
    key_set_url: str
    token_audience: str = ""
    client_id: str = ""
    deployment_ids: tuple[str, ...] = ()
    other_addresses: tuple[str, ...] = ()
    join_rule: JoinRule = JoinRule.NONE

    @classmethod
    def of(cls, row: LmsPlatformRow) -> "Platform":
        columns = {each.name: getattr(row, each.name) for each in fields(cls)}
        for name in ("deployment_ids", "other_addresses"):
            columns[name] = tuple(columns[name].splitlines())
        return cls(**columns)

    @property
    def urls(self) -> tuple[str, ...]:
        endpoints = (self.login_url, self.token_url, self.key_set_url)
        return (self.address, *endpoints, *self.other_addresses)

    def owns(self, url: str) -> bool:
        """Nothing is ever sent to an address for which this is false."""
        origin = origin_of(url)
        return origin is not None and origin in map(origin_of, self.urls)


def origin_of(url: str) -> str | None:
    found = _URL.fullmatch(url) if len(url) <= MAX_URL_LENGTH else None
    if found is None:
        return None
    scheme, port = found["scheme"].lower(), found["port"] or ""
    return f"{scheme}://{found['host'].lower()}{'' if port == _USUAL_PORTS[scheme] else port}"


def is_private(url: str) -> bool:
    """Whether it is a web address that is safe from eavesdropping."""
    origin = origin_of(url) or ""
    try:
        return urlsplit(origin).hostname in _LOOPBACK or origin.startswith("https:")
    except ValueError:
        return False


def moodle_at(name: str, address: str) -> Platform:
    # What is pasted is often the address of a page of it.
    root = re.sub(r"/((my|course|login|admin|mod|user)(/.*)?|index\.php)$", "", _bare(address))
    urls = (f"{root}/mod/lti/{script}.php" for script in ("auth", "token", "certs"))
    login_url, token_url, key_set_url = urls
    return Platform(name, Product.MOODLE, root, root, login_url, token_url, key_set_url)


def canvas_at(name: str, address: str) -> Platform:
    """The sites that Instructure hosts share an issuer and endpoints in each environment."""
    root = origin_of(_bare(address)) or address
    hosted = re.search(r"(\.beta|\.test)?\.instructure\.com$", root)
    environment = (hosted and hosted[1]) or ""
    base = f"https://sso{environment}.canvaslms.com" if hosted else root
    return Platform(
        name,
        Product.CANVAS,
        root,
        issuer=f"https://canvas{environment}.instructure.com",
        login_url=f"{base}/api/lti/authorize_redirect",
        token_url=f"{base}/login/oauth2/token",
        key_set_url=f"{base}/api/lti/security/jwks",
    )


def _bare(address: str) -> str:
    plain = re.split("[?#]", address.strip())[0].rstrip("/")
    return plain if "://" in plain else f"https://{plain}"
