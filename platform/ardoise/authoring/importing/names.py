"""Names for files and folders, whatever the bank calls things."""

import re
from collections.abc import Iterator
from itertools import count

from ardoise.authoring.importing import limits
from ardoise_graders.base.accents import without_accents

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l"})
_WINDOWS_DEVICE = re.compile("con|prn|aux|nul|com[0-9]|lpt[0-9]")


def slug(name: str, otherwise: str) -> str:
    """Lower-case ASCII words and hyphens, which every file system keeps apart."""
    words = re.findall("[a-z0-9]+", without_accents(name[:1000].casefold().translate(_LIGATURES)))
    joined = "-".join(words)[: limits.NAME_LENGTH].rstrip("-") or otherwise
    return f"{joined}-{otherwise}" if _WINDOWS_DEVICE.fullmatch(joined) else joined


def item_names(title: str, has_python: bool) -> Iterator[str]:
    name = slug(title, "question")
    # Python must never be able to import it: `conftest.py` or `random.py` would run unconfined.
    if has_python and name.isalnum():
        name += "-code"
    return numbered(name)


def one_line(text: str) -> str:
    """Safe in a title, a YAML comment and a terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))
