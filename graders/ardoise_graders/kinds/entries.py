"""What options, steps and pairs share: how an author writes them, and how answers name them."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, model_validator

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.base.id_mask import IdMask
from ardoise_graders.base.messages import Message, Prose
from ardoise_graders.base.translations import LANGUAGES
from ardoise_graders.question import Answer, Compiling, Key, Unreadable

MAX_ENTRIES = 100


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this text is empty")
    return text


def listed(value: Any) -> Any:
    """Lets an author write one value where a list is expected."""
    return value if isinstance(value, list | tuple) else [value]


Words = Annotated[str, AfterValidator(_not_blank)]
Ids = Annotated[tuple[Words, ...], BeforeValidator(listed)]


class TextOrKeys(Frozen):
    """An entry of a list in the front matter. Its text alone may stand for it."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str | int | float | None) else value


class EntryKeys(TextOrKeys):
    id: Words | None = None
    text: Words


class Entry(Frozen):
    id: str
    text: Prose

    @property
    def look(self) -> str:
        """Equal for entries that a student cannot tell apart."""
        return self.text.html


AnEntry = TypeVar("AnEntry", bound=Entry)


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def assign_ids(
    entries: Iterable[tuple[str | None, str, Sequence[Key]]], context: Compiling
) -> list[str]:
    """An id for each (author's id, text, place in the front matter).

    A missing id comes from the text, never the position. So after an edit, a stored answer cannot
    come to name another entry.
    """
    ids: list[str] = []
    seen: Counter[str] = Counter()
    for given, text, at in entries:
        words = " ".join(text.split())
        made = given or fingerprint([words, seen[words]])
        seen[words] += given is None
        if made in ids:
            context.report(f'The id "{made}" is used twice. Give each its own.', *at, "id")
        ids.append(made)
    return ids


def compile_entries(context: Compiling, **lists: Sequence[Any]) -> Iterator[Entry]:
    """From the `id` and `text` of all that is listed under those keys of the front matter."""
    written = [(one.id, one.text, (key, n)) for key in lists for n, one in enumerate(lists[key])]
    for id_, (_, text, at) in zip(assign_ids(written, context), written, strict=True):
        yield Entry(id=id_, text=context.inline(text, *at, "text"))


def feedback(markdown: str | None, context: Compiling, *at: Key) -> Prose | None:
    return context.inline(markdown, *at) if markdown else None


def quoted(prose: Prose | None) -> Message | None:
    return Message.by_author(prose) if prose else None


def joined(messages: Iterable[Message]) -> Message | None:
    """Several messages as one, a line each."""
    lines = list(messages)
    wordings = {
        language: Prose(
            text="\n".join(line.to(language).text for line in lines),
            html="<br>".join(line.to(language).html for line in lines),
        )
        for language in LANGUAGES
    }
    return Message(wordings=wordings) if lines else None


def shuffled(entries: Iterable[AnEntry], id_mask: IdMask) -> list[AnEntry]:
    """In the student's own order, which adding or moving an entry does not upset."""
    return sorted(entries, key=lambda entry: id_mask.token(entry.id))


def is_id(given: Answer) -> bool:
    """An author who wrote `id: 1` sends the number."""
    return type(given) in (str, int)


def read_ids(answer: Answer, known: Collection[str]) -> tuple[str, ...]:
    if not isinstance(answer, list) or not all(map(is_id, answer)):
        raise Unreadable("The answer must be a list of ids.")
    ids = tuple(map(str, answer))
    require_known(ids, known)
    if len(set(ids)) < len(ids):
        raise Unreadable("The answer names the same entry twice.")
    return ids


def require_known(ids: Iterable[str], known: Collection[str]) -> None:
    if not set(ids) <= set(known):
        raise Unreadable(
            "The answer names something that is not in this question. Reload the page."
        )
