"""What stands for a student while staff mark without names."""

import hmac
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from ardoise.accounts.people import Member
from ardoise.base.errors import NotFound
from ardoise.runtime.site import Site
from ardoise_graders.base.accents import without_accents
from ardoise_graders.question import Answer

MASK = "█████"
_SHORTEST_IDENTIFIER = 5
"""A shorter login or number is as likely to be a variable or a figure."""


def sealed(site: Site, submission_id: int) -> str:
    """Stands for the id in an address. Ids tell who sent first, and named pages bear them."""
    return _cipher(site).encrypt(submission_id.to_bytes(8), None).hex()


def is_sealed(key: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{48}", key))


def submission_id_of(site: Site, key: str) -> int:
    """From its digits, or from what `sealed` gave. Raises `NotFound`."""
    if re.fullmatch("[0-9]{1,18}", key):
        return int(key)
    if is_sealed(key):
        with suppress(InvalidTag):
            return int.from_bytes(_cipher(site).decrypt(bytes.fromhex(key), None))
    raise NotFound


def without_names(answer: Answer, people: Iterable[Member]) -> Answer:
    """Students sign their work. No line is added or removed."""
    patterns = sorted({each for one in people for each in _signatures(one)}, key=len, reverse=True)
    signature = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)

    def masked(value: Answer) -> Answer:
        if isinstance(value, dict):
            return {key: masked(each) for key, each in value.items()}
        return signature.sub(MASK, value) if isinstance(value, str) else value

    return masked(answer) if patterns else answer


def _signatures(person: Member) -> Iterator[str]:
    # Never one word of a name: to hide "max" or "Fisher" would spoil the answer, and tell who.
    words = re.findall(r"[^\W_]+", person.account.name)
    for start in range(len(words) if len(words) > 1 else 0):
        in_order = "[ _.,'’-]{0,3}".join(words[start:] + words[:start])
        yield from (in_order, without_accents(in_order))
    parts_of_name = {without_accents(word).casefold() for word in words}
    for text in (person.account.login, person.number, person.email):
        if len(text) >= _SHORTEST_IDENTIFIER and text.casefold() not in parts_of_name:
            yield re.escape(text)


def _cipher(site: Site) -> AESSIV:
    return AESSIV(hmac.digest(site.secret_key, b"anonymous marking", "sha256"))
