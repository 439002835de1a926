"""A choice, number or text question as the fields of a form, and back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from werkzeug.datastructures import MultiDict

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.form_values import (
    FieldKind,
    beyond_form,
    shown_values,
    tidy,
    with_values,
)
from ardoise.publishing.editing.yaml_patch import BeyondForm, patched, read_written
from ardoise.publishing.editing.yaml_writing import Moved, unmoved
from ardoise_graders.base.names import as_keyword
from ardoise_graders.items.source import front_matter_of
from ardoise_graders.kinds.entries import MAX_ENTRIES, listed

_COMMON = {"title": FieldKind.TEXT, "points": FieldKind.NUMBER, "solution": FieldKind.TEXT}
SETTINGS = {
    "choice": _COMMON | {"shuffle": FieldKind.ON_BY_DEFAULT, "multiple": FieldKind.FLAG_OR_UNSET},
    "number": _COMMON
    | {"answer": FieldKind.NUMBER, "tolerance": FieldKind.NUMBER, "unit": FieldKind.TEXT},
    "text": _COMMON | dict.fromkeys(("match_case", "match_accents"), FieldKind.OFF_BY_DEFAULT),
}
_TEXT, _SAY = {"text": FieldKind.TEXT}, {"say": FieldKind.TEXT}
_LISTS = {
    "choice": {"options": _TEXT | {"correct": FieldKind.OFF_BY_DEFAULT} | _SAY, "hints": _TEXT},
    "number": {"mistakes": {"answer": FieldKind.NUMBER} | _SAY, "hints": _TEXT},
    "text": {"answer": _TEXT, "mistakes": {"answer": FieldKind.TEXT} | _SAY, "hints": _TEXT},
}


@dataclass(frozen=True)
class QuestionFields:
    kind: str
    values: dict[str, str]
    rows: dict[str, list[dict[str, str]]]
    other_keys: list[str]
    """Those that the form keeps and does not show."""


def read_question(markdown: str) -> QuestionFields:
    """Raises `BeyondForm`."""
    _, front_matter, _, statement = _split(markdown)
    keys = read_written(front_matter)
    kind = as_keyword(str(keys.get("type", "")))
    if kind not in SETTINGS:
        raise BeyondForm(say("Only choice, number and text questions have a form."))
    if "<<" in keys:
        raise beyond_form("<<")
    others, rows = [key for key in keys if key not in SETTINGS[kind] | _LISTS[kind]], {}
    for name, kinds in _LISTS[kind].items():
        entries = [_as_keys(name, each) for each in _entries(keys, name)]
        rows[name] = [shown_values(each, kinds) for each in entries]
        others += (key for each in entries for key in each if key not in kinds)
    return QuestionFields(
        kind,
        shown_values(keys, SETTINGS[kind]) | {"statement": _statement(statement)},
        rows,
        [key for key in dict.fromkeys(others) if key not in ("type", "id")],
    )


def with_fields(markdown: str, typed: MultiDict[str, str]) -> str:
    """`markdown` is what the form was made from. Raises `Declined`.

    A list's name gives its rows in order: the index that each had, or any other word if it is new.
    """
    fields = read_question(markdown)
    opening, front_matter, closing, statement = _split(markdown)
    keys = with_values(read_written(front_matter), SETTINGS[fields.kind], typed)
    for name, kinds in _LISTS[fields.kind].items():
        old = _entries(keys, name)
        new = list(_typed_entries(name, old, kinds, typed))
        if unmoved(new) == old:
            continue
        if new:
            keys[name] = new
        else:
            del keys[name]
    if (text := _statement(typed.get("statement", ""))) != fields.values["statement"]:
        closing, statement = closing.removesuffix("\n") + "\n", f"{text}\n"
    return opening + patched(front_matter, keys) + closing + statement


def _typed_entries(
    name: str, old: list[Any], kinds: Mapping[str, FieldKind], typed: MultiDict[str, str]
) -> Iterator[Any]:
    origins = {str(index): index for index in range(len(old))}
    rows = {
        row: {key: typed.get(f"{name}-{row}-{key}", "") for key in kinds}
        for row in typed.getlist(name)
    }
    filled = [row for row in rows if any(tidy(rows[row][k]) for k in kinds if k != "correct")]
    if len(filled) > MAX_ENTRIES:
        raise Declined(say("A list takes at most {count} rows. Remove some.", count=MAX_ENTRIES))
    for row in filled:
        before = old[origins[row]] if row in origins else ""
        keys = with_values(_as_keys(name, before), kinds, rows[row])
        entry = keys["text"] if isinstance(before, str) and list(keys) == ["text"] else keys
        yield Moved(origins[row], entry) if row in origins else entry


def _entries(keys: Mapping[str, Any], name: str) -> list[Any]:
    return list(listed(keys.get(name) or []))


def _as_keys(name: str, entry: Any) -> dict[str, Any]:
    if isinstance(entry, str):
        return {"text": entry} if entry else {}
    if not isinstance(entry, dict):
        raise beyond_form(name)
    # They decide which answers are right, so the form would show something false.
    for key in ("weight", "<<", *(["score"] if name == "answer" else [])):
        if key in entry:
            raise beyond_form(key)
    return entry


def _split(markdown: str) -> tuple[str, str, str, str]:
    """The opening line, the front matter, the closing line and the statement."""
    if not (front_matter := front_matter_of(markdown)):
        raise BeyondForm(say("This file has an error that must be corrected in its text."))
    start = markdown.index("\n", markdown.index("---")) + 1
    closing, new_line, statement = markdown[start + len(front_matter) :].partition("\n")
    return markdown[:start], front_matter, closing + new_line, statement


def _statement(text: str) -> str:
    """Its first line may be indented code."""
    return text.replace("\r\n", "\n").lstrip("\n").rstrip()
