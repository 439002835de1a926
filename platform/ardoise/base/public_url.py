"""The address at which people reach the server, when a proxy stands in between."""

import re
from dataclasses import dataclass

_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>([a-z0-9.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?)"
    r"(?P<path>(/[\w~-][\w.~-]*)*)",
    re.ASCII | re.IGNORECASE,
)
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
        found = _URL.fullmatch(typed.strip().rstrip("/"))
        if found is None:
            raise ValueError(
                f"{typed!r} is not an address such as https://maths.example.edu/ardoise. "
                "Its path takes only letters, digits and . _ ~ -"
            )
        scheme, host = found["scheme"].lower(), found["host"].lower()
        return cls(scheme, host.removesuffix(_USUAL_PORTS[scheme]), found["path"])

    def __str__(self) -> str:
        return f"{self.scheme}://{self.host}{self.path}"
