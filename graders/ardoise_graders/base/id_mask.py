"""Keeps an author's ids and order, which give the key away, out of the browser."""

import hmac
import random
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class IdMask:
    secret: bytes
    """Particular to one student and one item, and unknown to the student."""
    variant: bytes = b""
    """The student's numbers. Other numbers give the options another order and other tokens."""

    def within(self, name: str) -> "IdMask":
        return IdMask(self._digest("within", name))

    def token(self, author_id: str) -> str:
        """The opaque token for an id."""
        return self._digest("token", author_id)[:8].hex()

    def reveal(self, tokens: Iterable[str], author_ids: Iterable[str]) -> list[str]:
        """The ids behind the tokens, in their order. Unknown tokens are left out."""
        ids = {self.token(author_id): author_id for author_id in author_ids}
        return [ids[token] for token in tokens if token in ids]

    def shuffler(self) -> random.Random:
        """A generator that starts the same each time, so that a page keeps its order."""
        return random.Random(self._digest("order", ""))

    def _digest(self, purpose: str, text: str) -> bytes:
        return hmac.digest(self.secret, self.variant + f"{purpose}:{text}".encode(), "sha256")
