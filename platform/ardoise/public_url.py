"""The address at which people reach the server, when a proxy stands in between."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

_HOST = re.compile(r"([a-z0-9.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
_PATH = re.compile(r"(/[A-Za-z0-9_~-][A-Za-z0-9._~-]*)*")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class PublicUrl:
    scheme: str
    host: str
    """With its port, unless that is the usual one."""
    path: str
    """Empty, or such as `/ardoise`."""

    @classmethod
    def parse(cls, typed: str) -> "PublicUrl":
        """Raises `ValueError`."""
        parts = urlsplit(typed.strip())
        host, path = parts.netloc.lower(), parts.path.rstrip("/")
        is_plain = _HOST.fullmatch(host) and _PATH.fullmatch(path)
        if parts.scheme not in _USUAL_PORTS or not is_plain or parts.query or parts.fragment:
            raise ValueError(
                f"{typed!r} is not an address such as https://maths.example.edu/ardoise. "
                "Its path takes only letters, digits and . _ ~ -"
            )
        return cls(parts.scheme, host.removesuffix(_USUAL_PORTS[parts.scheme]), path)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"
