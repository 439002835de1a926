"""The answer to a `file` question: names, sizes and checksums. The bytes are elsewhere."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from io import BufferedIOBase
from typing import IO, cast

from ardoise_graders.base.messages import Message, say
from ardoise_graders.question import Answer

MAX_NAME_BYTES = 150

_SHA256 = re.compile("[0-9a-f]{64}")
_REFUSED_BY_WINDOWS = re.compile(
    r'[:*?"<>|]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)
_ENDING = re.compile(r"(\.tar)?\.[a-z0-9_+-]{1,20}$|$", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class ListedFile:
    name: str
    size: int
    sha256: str

    @classmethod
    def of(cls, name: str, content: IO[bytes]) -> "ListedFile":
        content.seek(0)
        checksum = hashlib.file_digest(cast(BufferedIOBase, content), "sha256").hexdigest()
        return cls(safe_file_name(name), content.seek(0, 2), checksum)

    @property
    def ending(self) -> str:
        """As `.pdf` or `.tar.gz`, in lower case. It may be empty."""
        return split_name(self.name)[1].lower()


def listed_files(answer: Answer) -> list[ListedFile]:
    """Leaves out whatever is not a file with a safe name of its own."""
    files: dict[str, ListedFile] = {}
    for entry in answer if isinstance(answer, list) else ():
        match entry:
            case {"name": str(name), "size": int(size), "sha256": str(checksum), **others}:
                is_sound = not others and size >= 0 and _SHA256.fullmatch(checksum)
                if is_sound and name == safe_file_name(name):
                    files.setdefault(name.casefold(), ListedFile(name, size, checksum))
    return list(files.values())


def as_answer(files: Iterable[ListedFile]) -> Answer:
    return [asdict(each) for each in files]


def safe_file_name(name: str) -> str:
    """Fit for a header, a zip and any disk: no folder, and nothing invisible."""
    name = re.split(r"[/\\]", name)[-1][-1000:]
    name = "".join(each for each in " ".join(name.split()) if each.isprintable())
    stem, ending = split_name(unicodedata.normalize("NFC", " ".join(name.split())).rstrip(". "))
    stem = _REFUSED_BY_WINDOWS.sub("_", stem)
    stem = stem.encode()[: MAX_NAME_BYTES - len(ending)].decode(errors="ignore")
    return (stem + ending).rstrip(". ") or "file"


def numbered(name: str, number: int) -> str:
    return safe_file_name(f"{number}-{safe_file_name(name)}")


def not_received(file: ListedFile) -> Message:
    return say("`{name}` is not on the server. Send the file itself.", name=file.name)


def over_quota(needed: int, quota: int) -> Message:
    return say(
        "With those of your earlier submissions, your files for this exercise would take {needed}, "
        "and the limit is {quota}. Send a smaller file, or ask your teacher.",
        needed=size_message(needed),
        quota=size_message(quota),
    )


def size_message(size: int) -> Message:
    """Rounded up, so that a size over a limit never reads as that limit."""
    if size < 1_000_000:
        return say("{size} kB", size=math.ceil(size / 100) / 10)
    return say("{size} MB", size=math.ceil(size / 10_000) / 100)


def split_name(name: str) -> tuple[str, str]:
    start = cast(re.Match[str], _ENDING.search(name)).start()
    return name[:start], name[start:]
