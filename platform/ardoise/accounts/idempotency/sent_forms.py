"""The first request claims a form and stores its reply. A copy waits for that reply, and gets it.

A reply is encrypted with a key derived from the form's tokens, which only the browser holds.
"""

import base64
import hmac
import secrets
import time
import zlib
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import msgpack
from cryptography.fernet import Fernet
from sqlalchemy import bindparam, delete, insert, select, update

from ardoise.accounts.idempotency.codes import CodeSeries
from ardoise.accounts.logins import LONGEST_LIFETIME
from ardoise.runtime.site import Site
from ardoise.storage.database import NOBODY
from ardoise.storage.models.sent_forms import SentFormRow
from ardoise.storage.statements import execute

LONGEST_WAIT = timedelta(minutes=2)
"""Counted from the claim. After that, its process is presumed dead."""

_POLL_SECONDS = 0.05
_IS_SENT = SentFormRow.digest == bindparam("sent")
_FIND = select(SentFormRow.reply, SentFormRow.salt, SentFormRow.sent_at).where(_IS_SENT)
_CLAIM = insert(SentFormRow)
_ANSWER = update(SentFormRow).where(_IS_SENT)
_RELEASE = delete(SentFormRow).where(_IS_SENT)
_FORGET_OLD = delete(SentFormRow).where(SentFormRow.sent_at < bindparam("before"))
_FORGET_REDIRECTS = delete(SentFormRow).filter_by(origin=bindparam("origin"), is_redirect=True)


class OutcomeUnknown(Exception):
    """The form was claimed and never answered. Its work may have been done."""


@dataclass(frozen=True)
class SentForm:
    origin: bytes
    """The same for all that one form of one page sends. Secret, and not to be guessed."""
    content: bytes
    """A digest of the address, the fields and the files."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    session_before: str
    session_after: str

    @property
    def is_redirect(self) -> bool:
        return self.status >= 300


@dataclass(frozen=True)
class Claim:
    form: SentForm
    codes: CodeSeries


def earlier_reply(site: Site, form: SentForm, now: datetime) -> Reply | None:
    """Waits while the form is being handled. Raises `OutcomeUnknown`."""
    began = time.monotonic()
    while True:
        with site.database.reading() as session:
            row = execute(session, _FIND, sent=_digest(site, form)).first()
        if row is None:
            return None
        if row.reply is not None:
            reply = Reply(*msgpack.unpackb(zlib.decompress(_cipher(site, form).decrypt(row.reply))))
            return replace(reply, body=_codes(site, form, row.salt).put_back_in(reply.body))
        if now + timedelta(seconds=time.monotonic() - began) > row.sent_at + LONGEST_WAIT:
            raise OutcomeUnknown
        time.sleep(_POLL_SECONDS)


def claim(site: Site, form: SentForm, now: datetime) -> Claim | None:
    """None if another request has it."""
    digest, salt = _digest(site, form), secrets.token_hex(16)
    with site.database.writing(account_id=NOBODY) as session:
        # A form expires with its login, so an older one cannot come again.
        execute(session, _FORGET_OLD, before=now - LONGEST_LIFETIME)
        if execute(session, _FIND, sent=digest):
            return None
        execute(session, _CLAIM, digest=digest, origin=_origin(site, form), salt=salt, sent_at=now)
    return Claim(form, _codes(site, form, salt))


def store_reply(site: Site, held: Claim, reply: Reply) -> None:
    form, bare = held.form, replace(reply, body=held.codes.removed_from(reply.body))
    digest = _digest(site, form)
    sealed = _cipher(site, form).encrypt(zlib.compress(msgpack.packb(list(vars(bare).values()))))
    with site.database.writing(account_id=NOBODY) as session:
        # Sending A, B, then A again from one form means A. A page that can be reloaded stays.
        execute(session, _FORGET_REDIRECTS, origin=_origin(site, form))
        execute(session, _ANSWER, sent=digest, reply=sealed, is_redirect=reply.is_redirect)


def release(site: Site, held: Claim) -> None:
    """For a form that was refused, and may be tried again."""
    with site.database.writing(account_id=NOBODY) as session:
        execute(session, _RELEASE, sent=_digest(site, held.form))


def _derive(site: Site, purpose: str, *parts: bytes) -> bytes:
    return hmac.digest(site.secret_key, msgpack.packb(["sent form", purpose, *parts]), "sha256")


def _origin(site: Site, form: SentForm) -> str:
    return _derive(site, "origin", form.origin).hex()


def _digest(site: Site, form: SentForm) -> str:
    return _derive(site, "digest", form.origin, form.content).hex()


def _cipher(site: Site, form: SentForm) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derive(site, "cipher", form.origin, form.content)))


def _codes(site: Site, form: SentForm, salt: str) -> CodeSeries:
    return CodeSeries(_derive(site, "codes", form.origin, form.content, salt.encode()))
