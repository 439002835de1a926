"""Limits on guessing a secret. They are kept in the database, so that all servers share them."""

import hmac
import json
import math
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ardoise.runtime.site import Site
from ardoise.storage.models.logins import TryRow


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
    bucket = hmac.new(site.secret_key, json.dumps([limit.name, *who]).encode(), "sha256")
    with site.database.writing() as session:
        return _take_slot(session, limit, bucket.hexdigest(), site.clock())


def refund(site: Site, *tries: Try) -> None:
    """For a guess that was right."""
    with site.database.writing() as session:
        for each in tries:
            session.execute(delete(TryRow).filter_by(bucket=each.bucket, slot=each.slot))


def _take_slot(session: Session, limit: Limit, bucket: str, now: datetime) -> Try:
    session.execute(delete(TryRow).where(TryRow.expires_at <= now))
    rows = session.scalars(select(TryRow).filter_by(bucket=bucket))
    taken = {row.slot: row.expires_at for row in rows}
    if len(taken) >= limit.tries:
        raise Throttled((min(taken.values()) - now).total_seconds())
    slot = min(set(range(limit.tries)) - taken.keys())
    session.add(TryRow(bucket=bucket, slot=slot, expires_at=now + limit.period))
    return Try(bucket, slot)
