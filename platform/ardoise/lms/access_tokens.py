"""The access tokens that LMSs have issued. They stay in this process's memory."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary

from ardoise.lms.platforms import Platform
from ardoise.runtime.site import Site
from ardoise.storage.database import Database

LONGEST_SECONDS = 3600
MARGIN_SECONDS = 60
"""So that a token does not expire on its way."""


@dataclass(frozen=True)
class _Token:
    value: str
    good_until: datetime


_BY_DATABASE: WeakKeyDictionary[Database, dict[Platform, dict[str, _Token]]] = WeakKeyDictionary()


class AccessTokens:
    """Those of one LMS, by scope. Changing any of its settings leaves them behind."""

    def __init__(self, site: Site, platform: Platform) -> None:
        self._clock = site.clock
        self._tokens = _BY_DATABASE.setdefault(site.database, {}).setdefault(platform, {})

    def get(self, scope_key: str) -> str | None:
        token = self._tokens.get(scope_key)
        return token.value if token and self._clock() < token.good_until else None

    def keep(self, scope_key: str, value: str, expires_in: float) -> None:
        seconds = max(0, min(LONGEST_SECONDS, float(expires_in or 0)) - MARGIN_SECONDS)
        self._tokens[scope_key] = _Token(value, self._clock() + timedelta(seconds=seconds))

    def forget(self) -> None:
        self._tokens.clear()
