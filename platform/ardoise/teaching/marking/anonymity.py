"""What stands for a student while staff mark without names."""

import hmac
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from ardoise.accounts.people import Member
from ardoise.base.errors import NotFound
from ardoise.base.text import folded
from ardoise.runtime.site import Site
from ardoise_graders.base.accents import without_accents
from ardoise_graders.question import Answer

MASK = "█████"
_SHORTEST_IDENTIFIER = 5
"""A shorter login or number is as likely to be a variable or a figure."""
_WORD = re.compile(r"[^\W_]+")
_SIGNING_WORDS = frozenset(
    """and auteur auteurs auteure autrice author authors binome by eleve equipe et etudiant
    etudiante etudiants fait group groupe made name names nom noms par prenom signe signed student
    students team written""".split()
)
_IS_CODE = re.compile(r"^\s*[a-z_]|[=(\[<+]")


def sealed(site: Site, submission_id: int) -> str:
    """Stands for the id in an address. Ids tell who sent first, and named pages bear them."""
    return _cipher(site).encrypt(submission_id.to_bytes(8), None).hex()


def answer_code(key: str) -> str:
    """What staff call the answer with this sealed key."""
    return key[:6].upper()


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


def without_names(answer: Answer, people: Collection[Member]) -> Answer:
    """Students sign their work. No line is added or removed."""
    patterns = sorted({each for one in people for each in _signatures(one)}, key=len, reverse=True)
    signature = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)
    texts = (text for one in people for text in (one.account.name, one.account.login))
    names = {folded(word) for text in texts for word in re.findall(r"[^\W\d_]{2,}", text)}

    def masked_line(line: str) -> str:
        line = signature.sub(MASK, line) if patterns else line
        if _IS_CODE.search(line) or not _is_a_signature(line, names):
            return line
        return _WORD.sub(lambda word: MASK if folded(word[0]) in names else word[0], line)

    def masked(value: Answer) -> Answer:
        if isinstance(value, dict):
            return {key: masked(each) for key, each in value.items()}
        return "\n".join(map(masked_line, value.split("\n"))) if isinstance(value, str) else value

    return masked(answer)


def _is_a_signature(line: str, names: set[str]) -> bool:
    """Such as `# Author: Ada`, where one word of a name can be nothing else."""
    words = (folded(word[0]) for word in _WORD.finditer(line))
    return all(word in names or word in _SIGNING_WORDS or word.isdigit() for word in words)


def neutral_name(stem: str, ending: str, people: Collection[Member]) -> str:
    """For a file. Its name is dropped whole: a surname, initials or a nickname would tell."""
    names = " ".join(f"{one.account.name} {one.account.login} {one.number}" for one in people)
    is_a_name = ending[1:] in re.findall(r"[^\W_]{3,}", folded(names))
    return stem if is_a_name else stem + ending


def _signatures(person: Member) -> Iterator[str]:
    # Not one word of a name: to hide "max" or "Fisher" would spoil the answer, and tell who.
    words = _WORD.findall(person.account.name)
    for start in range(len(words) if len(words) > 1 else 0):
        in_order = "[ _.,'’-]{0,3}".join(words[start:] + words[:start])
        yield from (in_order, without_accents(in_order))
    parts_of_name = set(map(folded, words))
    for text in (person.account.login, person.number, person.email):
        if len(text) >= _SHORTEST_IDENTIFIER and text.casefold() not in parts_of_name:
            yield re.escape(text)


def _cipher(site: Site) -> AESSIV:
    return AESSIV(hmac.digest(site.secret_key, b"anonymous marking", "sha256"))
