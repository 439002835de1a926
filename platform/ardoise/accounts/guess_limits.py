"""Limits on guessing a secret. They are kept in the database, so that all servers share them."""

import hmac
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from ardoise.runtime.site import Site
from ardoise.storage.database import NOBODY
from ardoise.storage.models.logins import TryRow
from ardoise.storage.statements import execute

_TAKEN = select(TryRow.slot, TryRow.expires_at).filter_by(bucket=bindparam("bucket"))
_SPEND = insert(TryRow)
_REFUND = delete(TryRow).filter_by(bucket=bindparam("bucket"), slot=bindparam("slot"))
_FORGET_OLD = delete(TryRow).where(TryRow.expires_at <= bindparam("now"))


@dataclass(frozen=True)
class Limit:
    """At most `tries` in any `period`."""

    name: str
    tries: int
    period: timedelta


class Throttled(Exception):
    def __init__(self, wait_seconds: float) -> None:
        self.wait_seconds = max(1, math.ceil(wait_seconds))
        super().__init__(f"Too many tries. Wait {self.wait_seconds} s.")


@dataclass(frozen=True)
class Try:
    bucket: str
    slot: int


def spend_try(site: Site, limit: Limit, *who: str | int) -> Try:
    """Call it before checking the guess, outside any transaction. Raises `Throttled`.

    A refused try is not counted, so a wait never exceeds the limit's period.
    """
    return spend_tries(site, {limit: who})[0]


def spend_tries(site: Site, whose: Mapping[Limit, Sequence[str | int]]) -> list[Try]:
    """As `spend_try`, under each of the limits or none."""
    now = site.clock()
    with site.database.writing(account_id=NOBODY) as session:
        execute(session, _FORGET_OLD, now=now)
        return [
            _take_slot(session, limit, _bucket(site, limit, who), now)
            for limit, who in whose.items()
        ]


def refund(site: Site, *tries: Try) -> None:
    """For a guess that was right."""
    with site.database.writing(account_id=NOBODY) as session:
        refund_in(session, tries)


def refund_in(session: Session, tries: Iterable[Try]) -> None:
    for each in tries:
        execute(session, _REFUND, bucket=each.bucket, slot=each.slot)


def _bucket(site: Site, limit: Limit, who: Sequence[str | int]) -> str:
    return hmac.digest(site.secret_key, json.dumps([limit.name, *who]).encode(), "sha256").hex()


def _take_slot(session: Session, limit: Limit, bucket: str, now: datetime) -> Try:
    taken = dict(execute(session, _TAKEN, bucket=bucket))
    if len(taken) >= limit.tries:
        raise Throttled((min(taken.values()) - now).total_seconds())
    slot = min(set(range(limit.tries)) - taken.keys())
    execute(session, _SPEND, bucket=bucket, slot=slot, expires_at=now + limit.period)
    return Try(bucket, slot)
