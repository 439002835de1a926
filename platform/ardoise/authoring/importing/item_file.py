"""Writes front matter as a person would."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import LiteralScalarString, SingleQuotedScalarString

# YAML could only write these between double quotes, where the compiler refuses them.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NEEDS_NO_QUOTES = re.compile(r"\w[\w .()’-]*")
_SHORT_ENTRY = 88


def item_text(keys: Mapping[str, Any], statement: str, notes: Sequence[str]) -> str:
    comments = "".join(f"# Import: {note}\n" for note in notes)
    return f"---\n{comments}{yaml_text(keys)}---\n{_writable(statement)}\n"


def yaml_text(keys: Mapping[str, Any]) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 1_000_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(_styled(keys, is_top=True), stream)
    return stream.getvalue()


def _writable(text: str) -> str:
    lines = _UNWRITABLE.sub("", text).expandtabs(4).split("\n")
    return "\n".join(line.rstrip(" ") for line in lines)


def _styled(value: Any, is_top: bool = False) -> Any:
    if isinstance(value, str):
        text = _writable(value)
        if "\n" in text:
            return LiteralScalarString(text + "\n")
        return text if _NEEDS_NO_QUOTES.fullmatch(text) else SingleQuotedScalarString(text)
    if isinstance(value, list):
        return [_styled(entry) for entry in value]
    if not isinstance(value, Mapping):
        return value
    kept = {key: _styled(one) for key, one in value.items() if one not in (None, "", [])}
    mapping = CommentedMap(kept)
    is_flat = not any(isinstance(one, list | dict | LiteralScalarString) for one in kept.values())
    if is_flat and not is_top and len(str(kept)) <= _SHORT_ENTRY:
        mapping.fa.set_flow_style()
    return mapping
