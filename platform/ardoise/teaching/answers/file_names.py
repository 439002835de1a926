"""Names that any system can unpack, whatever people are called."""

import re
import unicodedata

MAX_NAME_BYTES = 80

_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def safe_name(text: str) -> str:
    """Letters, digits, `-` and `_`: no path, no hidden file, and no option of a command."""
    kept = "".join(
        each if each == "-" or unicodedata.category(each)[0] in "LMN" else " "
        for each in unicodedata.normalize("NFKC", text)
    )
    name = "_".join(kept.split()).lstrip("-_").encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    return f"{name}_" if not name or _WINDOWS_DEVICE.fullmatch(name) else name


class UniquePaths:
    """Windows and macOS take two names that differ by case for one."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, stem: str, extension: str = "") -> str:
        path, rank = stem + extension, 1
        while path.casefold() in self._taken:
            rank += 1
            path = f"{stem}~{rank}{extension}"
        self._taken.add(path.casefold())
        return path
