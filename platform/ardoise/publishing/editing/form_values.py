"""How a key of a file shows in a form's field, and how what is typed goes back."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from ardoise.base.text import unix_lines
from ardoise.base.wording import say
from ardoise.publishing.editing.yaml_patch import BeyondForm
from ardoise.publishing.editing.yaml_writing import Unquoted
from ardoise_graders.base.names import as_keyword

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
# 1,000 may be a thousand, so it is left for the check to judge.
_DECIMAL_COMMA = re.compile(r"-?(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+,[0-9]+")
_FLAGS = dict.fromkeys(("true", "yes", "on"), "true") | dict.fromkeys(
    ("false", "no", "off"), "false"
)


class FieldKind(Enum):
    TEXT = auto()
    KEYWORD = auto()
    NUMBER = auto()
    PERCENTAGE = auto()
    OFF_BY_DEFAULT = auto()
    ON_BY_DEFAULT = auto()
    """A ticked box is `true`, and any other is empty."""
    FLAG_OR_UNSET = auto()


def beyond_form(key: str) -> BeyondForm:
    return BeyondForm(say("The form cannot show how this file gives “{key}”.", key=key))


def tidy(typed: str) -> str:
    return unix_lines(typed).strip()


def shown_values(keys: Mapping[str, Any], kinds: Mapping[str, FieldKind]) -> dict[str, str]:
    """Raises `BeyondForm`."""
    return {key: _shown(key, keys.get(key, ""), kind) for key, kind in kinds.items()}


def with_values(
    keys: Mapping[str, Any], kinds: Mapping[str, FieldKind], typed: Mapping[str, str]
) -> dict[str, Any]:
    """A key whose field is as it was shown stays as it was written."""
    changed = dict(keys)
    for key, shown in shown_values(keys, kinds).items():
        if (text := tidy(typed.get(key, ""))) == shown:
            continue
        if value := _written(text, kinds[key]):
            changed[key] = value
        else:
            changed.pop(key, None)
    return changed


def _shown(key: str, value: Any, kind: FieldKind) -> str:
    if not isinstance(value, str):
        raise beyond_form(key)
    match kind:
        case FieldKind.TEXT | FieldKind.NUMBER:
            return tidy(value)
        case FieldKind.KEYWORD:
            return as_keyword(value)
        case FieldKind.PERCENTAGE:
            return value.replace("%", "").strip()
    if value and value.lower() not in _FLAGS:
        raise beyond_form(key)
    flag = _FLAGS.get(value.lower(), "true" if kind is FieldKind.ON_BY_DEFAULT else "")
    return flag if kind is FieldKind.FLAG_OR_UNSET or flag == "true" else ""


def _written(text: str, kind: FieldKind) -> str:
    match kind:
        case FieldKind.NUMBER:
            text = text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text
            return Unquoted(text) if _NUMBER.fullmatch(text) else text
        case FieldKind.PERCENTAGE:
            return text and f"{text.replace('%', '').strip()}%"
        case FieldKind.OFF_BY_DEFAULT:
            return text and Unquoted("true")
        case FieldKind.ON_BY_DEFAULT:
            return "" if text else Unquoted("false")
        case FieldKind.FLAG_OR_UNSET:
            return Unquoted(_FLAGS.get(text, ""))
    return text
