"""Small changes to the text of an item or of `course.yaml`, made for a teacher."""

import re
from collections.abc import Callable
from urllib.parse import quote

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.course_text import scalar
from ardoise.publishing.editing.edits import EditConflict, WorkingCopy, WorkingFile
from ardoise.publishing.live_files import digest_of
from ardoise_graders.items.limits import TEXT_BYTES
from ardoise_graders.items.source import front_matter_of


def as_saved(text: str, file: WorkingFile) -> bytes:
    """With the line ends that the file had, so that only the edited lines differ."""
    ending = "\r\n" if b"\r\n" in (file.content or b"") else "\n"
    return re.sub(r"\r\n?|\n", ending, text).encode()


def save_text(copy: WorkingCopy, path: str, text: str, seen: str, base: str | None) -> str:
    """`base` is the text that had the stamp `seen`. Returns the new stamp. Raises `Declined`."""
    file = copy.read(path)
    content = as_saved(text, file)
    if len(content) > TEXT_BYTES:
        size = TEXT_BYTES // 1000
        raise Declined(say("A text takes at most {size} kB, so this is not saved.", size=size))
    if seen == file.stamp and content == as_saved(file.text, file):
        return seen
    try:
        copy.write({path: content}, {path: seen})
    except EditConflict:
        if base is None:
            raise
        if content == as_saved(base, file):
            return seen
        copy.write_over(path, content, as_saved(base, file))
    return digest_of(content)


def rewrite(copy: WorkingCopy, path: str, change: Callable[[str], str]) -> None:
    file = copy.read(path)
    if file.content is not None and (text := change(file.text)) != file.text:
        copy.write({path: as_saved(text, file)})


def with_key(markdown: str, key: str, value: str) -> str:
    """Sets a key of the front matter that takes one line."""
    old, line = front_matter_of(markdown) or "", f"{key}: {scalar(value)}"
    new, count = re.subn(rf"^{key} *:.*", lambda _: line, old, count=1, flags=re.MULTILINE)
    return markdown.replace(old, new if count else f"{old}{line}\n", 1) if old else markdown


def has_id(markdown: str) -> bool:
    return re.search("^id *:", front_matter_of(markdown) or "", re.MULTILINE) is not None


def with_held_renamed(markdown: str, old: str, new: str | None) -> str:
    """In a lesson's `![[id]]` lines, and in links to the item. None removes the line."""
    held = rf"^( {{0,3}})!\[\[ *{re.escape(old)} *\]\][ \t]*$"
    if new is None:
        return re.sub(held + r"\n?", "", markdown, flags=re.MULTILINE)
    markdown = re.sub(held, lambda line: f"{line[1]}![[{new}]]", markdown, flags=re.MULTILINE)
    return re.sub(rf"(?<=\]\(){re.escape(quote(old))}(?=[)#])", lambda _: quote(new), markdown)


def with_addresses(markdown: str, moves: dict[str, str]) -> str:
    """Replaces whole paths, spelt plainly or as in an address."""
    spellings = {**moves, **{quote(old): quote(new) for old, new in moves.items()}}
    if not spellings:
        return markdown
    paths = "|".join(map(re.escape, spellings))
    whole = rf"""(?:(?<=[(<"'])|(?<=: ))(?:{paths})(?![\w/.-])"""
    return re.sub(whole, lambda found: spellings[found[0]], markdown)
