"""New values as YAML, in the style of the manual's examples."""

import json
import re
from dataclasses import dataclass
from typing import Any

LINE_LENGTH = 80
_PLAIN = re.compile(r"(?!(?:true|false|null)$)[^\W\d](?:[\w ./'’-]*[\w.])?", re.IGNORECASE)


class Unquoted(str):
    """A number, a date, `true` or `false`."""


@dataclass(frozen=True)
class Moved:
    """An entry of a list, and the index that it had there."""

    origin: int
    value: Any


def unmoved(value: Any) -> Any:
    if isinstance(value, Moved):
        return unmoved(value.value)
    if isinstance(value, dict):
        return {key: unmoved(each) for key, each in value.items()}
    return [unmoved(each) for each in value] if isinstance(value, list) else value


def inline(value: Any) -> str:
    value = unmoved(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(value[key])}" for key in value) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(inline, value)) + "]"
    if isinstance(value, Unquoted) or _PLAIN.fullmatch(value):
        return str(value)
    if "\n" in value:
        # The reader takes a \n before a letter for LaTeX in the wrong quotes.
        lines = (json.dumps(line, ensure_ascii=False)[1:-1] for line in value.split("\n"))
        return '"' + r"\x0a".join(lines).replace(r"\\", r"\x5c").replace(r"\t", r"\x09") + '"'
    return "'" + str(value).replace("'", "''") + "'"


def after_key(value: Any, column: int) -> str:
    """What follows the colon of a key that starts at this column."""
    value, new_line = unmoved(value), "\n" + " " * (column + 2)
    if isinstance(value, str) and "\n" in value:
        return " |-" + "".join(new_line + line if line else "\n" for line in value.split("\n"))
    if isinstance(value, list) and any(isinstance(each, dict) or " " in each for each in value):
        return "".join(f"{new_line}- {after_dash(each, column + 2)}" for each in value)
    return f" {inline(value)}"


def after_dash(value: Any, column: int) -> str:
    value = unmoved(value)
    if not isinstance(value, dict) or ("items" not in value and len(inline(value)) <= LINE_LENGTH):
        return inline(value)
    new_line = "\n" + " " * (column + 2)
    return new_line.join(f"{key}:{after_key(each, column + 2)}" for key, each in value.items())
