"""Lets a reply show its codes a second time, though only their hashes are stored.

While a form is handled, codes are derived from a seed that takes the form itself to compute. The
reply is stored with a placeholder for each.
"""

import hmac
import re
import secrets
from contextvars import ContextVar

# No pair that is alike in print: 0 and O, 1, I and L, U and V.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_CODE = re.compile(rb"[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}")


class CodeSeries:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._indexes: dict[bytes, int] = {}
        # From the seed, so that no text in a page can pass for a placeholder.
        self._tag = hmac.digest(seed, b"placeholder", "sha256").hex()[:16].encode()

    def draw(self) -> str:
        code = self._code(len(self._indexes))
        self._indexes[code.encode()] = len(self._indexes)
        return code

    def removed_from(self, page: bytes) -> bytes:
        def placeholder(found: re.Match[bytes]) -> bytes:
            index = self._indexes.get(found[0])
            return found[0] if index is None else b"%s:%d;" % (self._tag, index)

        return _CODE.sub(placeholder, page)

    def put_back_in(self, page: bytes) -> bytes:
        return re.sub(self._tag + rb":(\d+);", lambda at: self._code(int(at[1])).encode(), page)

    def _code(self, index: int) -> str:
        number = int.from_bytes(hmac.digest(self._seed, b"code %d" % index, "sha256"))
        base = len(_ALPHABET)
        letters = "".join(_ALPHABET[number // base**place % base] for place in range(12))
        return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


current_series: ContextVar[CodeSeries | None] = ContextVar("current_series", default=None)


def draw_code() -> str:
    """Such as `7KQ2-M9XD-4TPA`: 58 bits that can be copied from paper."""
    return (current_series.get() or CodeSeries(secrets.token_bytes(32))).draw()
