"""Makes a YAML text say something else, and leaves all that does not change as it was written.

A round trip through ruamel.yaml would respace the whole file, and leave comments behind when
entries move. So its parser gives the positions, and only what differs is written.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.tokens import ScalarToken

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.yaml_writing import Moved, after_dash, after_key, inline, unmoved
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.document import read_document

_DASH = re.compile(r"^ *(-)(?=\s)", re.MULTILINE)
_COLON = re.compile(r"[ \t]*:?")


class BeyondForm(Declined):
    """The file must be edited as text."""


def read_nodes(text: str) -> Node | None:
    """Raises `BeyondForm`."""
    try:
        read_document(text, "")
    except BrokenFiles:
        raise BeyondForm(
            say("This file has an error that must be corrected in its text.")
        ) from None
    root: Node | None = YAML(typ="safe", pure=True).compose(text)
    return root


def read_written(text: str) -> dict[str, Any]:
    """Every scalar is its text as written, and null is empty. Raises `BeyondForm`."""
    return dict(_written(read_nodes(text)) or {})


def patched(text: str, wanted: dict[str, Any]) -> str:
    """`wanted` is as from `read_written`. No comment is lost. Raises `BeyondForm`."""
    root = read_nodes(text)
    if root is None:
        result = text + "".join(f"\n{key}:{after_key(wanted[key], 0)}" for key in wanted) + "\n"
    else:
        patch = _Patch(text)
        start, end = root.start_mark.index, patch.end(root)
        result = text[:start] + patch.collection(root, wanted) + text[end:]
    try:
        if read_written(result) == unmoved(wanted) and not _counted(text) - _counted(result):
            return result
    except BeyondForm:
        pass
    raise BeyondForm(say("The form cannot make this change safely. Edit the file’s text."))


@dataclass(frozen=True)
class _Entry:
    """Of a list, or of a mapping with its key."""

    key: Node | None
    node: Node
    start: int
    end: int


class _Patch:
    def __init__(self, text: str) -> None:
        self.text, self.comments = text, list(_comments(text))

    def end(self, node: Node) -> int:
        """A block's takes in the comment on its last line."""
        if not is_block(node):
            start = node.start_mark.index
            return int(start + len(self.text[start : node.end_mark.index].rstrip()))
        return line_end(self.text, self._entries(node)[-1].end)

    def collection(self, node: Node, wanted: Any) -> str:
        entries = self._entries(node)
        column = node.start_mark.column if is_block(node) else None
        is_mapping = isinstance(node, MappingNode)
        written: list[tuple[int | None, str]] = []
        for index, key, value in (_by_key if is_mapping else _by_origin)(entries, wanted):
            if index is not None:
                written.append((index, self._changed(entries[index], value, column)))
            elif column is None:
                written.append((None, f"{inline(key)}: " * is_mapping + inline(value)))
            elif is_mapping:
                written.append((None, f"{inline(key)}:{after_key(value, column)}"))
            else:
                written.append((None, f"- {after_dash(value, column)}"))
        if column is None:
            return self._flow(node, entries, written)
        return self._block(entries, written, "\n" + " " * column)

    def _entries(self, node: Node) -> list[_Entry]:
        entries: list[_Entry] = []
        for child in node.value:
            key, value = child if isinstance(node, MappingNode) else (None, child)
            start = (key or value).start_mark.index
            if not key and is_block(node):
                dash = _DASH.search(self.text, entries[-1].end) if entries else None
                start = dash.start(1) if dash else node.start_mark.index
            # The parser gives an empty value the position of whatever follows.
            is_empty = key and value.value == "" and not value.style
            end = self._after_colon(key) if key and is_empty else self.end(value)
            entries.append(_Entry(key, value, start, end))
        return entries

    def _changed(self, entry: _Entry, value: Any, column: int | None) -> str:
        node, old = entry.node, _written(entry.node)
        if old == unmoved(value):
            return self.text[entry.start : entry.end]
        head = self.text[entry.start : node.start_mark.index]
        if old and value and type(old) is type(value) and not isinstance(node, ScalarNode):
            return head + self.collection(node, value)
        has_comment = bool(self.text[entry.end : line_end(self.text, entry.end)].strip())
        if entry.key:
            head = self.text[entry.start : self._after_colon(entry.key)]
            is_inline = column is None or has_comment
            return head + (f" {inline(value)}" if is_inline else after_key(value, column or 0))
        return head + inline(value)

    def _block(
        self, entries: list[_Entry], written: list[tuple[int | None, str]], new_line: str
    ) -> str:
        """An entry moves with the comments above it and beside it."""
        ends = [line_end(self.text, entry.end) for entry in entries]
        starts = [entries[0].start, *ends[:-1]]
        leads = [self.text[start : each.start] for start, each in zip(starts, entries, strict=True)]
        usual = leads[-1] if leads[-1].isspace() else new_line
        parts = []
        for index, body in written:
            if index is None:
                parts.append(usual + body)
                continue
            entry = entries[index]
            lost = (each for each in self._within(entry.start, entry.end) if each not in body)
            lead = (leads[index] or usual) + "".join(each + new_line for each in lost)
            parts.append(lead + body + self.text[entry.end : ends[index]])
        for index in sorted(set(range(len(entries))) - {index for index, _ in written}):
            parts += (new_line + each for each in self._within(starts[index], ends[index]))
        return "".join(parts).lstrip()

    def _flow(
        self, node: Node, entries: list[_Entry], written: list[tuple[int | None, str]]
    ) -> str:
        start, end = int(node.start_mark.index), int(node.end_mark.index)
        starts = [*(entry.start for entry in entries), end]
        ends = [start, *(entry.end for entry in entries)]
        gaps = [self.text[left:right] for left, right in zip(ends, starts, strict=True)]
        is_in_place = [index for index, _ in written] == list(range(len(entries)))
        if is_in_place or not self._within(start, end):
            between = [*gaps[1:-1], *[", "] * len(written)]
            pairs = zip(["", *between], written, strict=False)
            return gaps[0] + "".join(gap + body for gap, (_, body) in pairs) + gaps[-1]
        lines = self._within(start, starts[0])
        for index, body in written:
            beside = [] if index is None else self._within(ends[index + 1], starts[index + 1])
            lines += [" ".join([f"{body},", *beside[:1]]), *beside[1:]]
        for index in sorted(set(range(len(entries))) - {index for index, _ in written}):
            lines += self._within(starts[index], starts[index + 1])
        new_line = "\n" + " " * (int(node.start_mark.column) + 1)
        return new_line.join([self.text[start], *lines, self.text[end - 1]])

    def _within(self, start: int, end: int) -> list[str]:
        return [comment for index, comment in self.comments if start <= index < end]

    def _after_colon(self, key: Node) -> int:
        colon = _COLON.match(self.text, key.end_mark.index)
        return colon.end() if colon else 0


def line_end(text: str, index: int) -> int:
    return len(text) if (found := text.find("\n", index)) < 0 else found


def is_block(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and not node.flow_style


def _by_key(entries: list[_Entry], wanted: dict[str, Any]) -> Iterator[tuple[int | None, str, Any]]:
    indexes = {entry.key.value: index for index, entry in enumerate(entries) if entry.key}
    return ((indexes.get(key), key, value) for key, value in wanted.items())


def _by_origin(entries: list[_Entry], wanted: list[Any]) -> Iterator[tuple[int | None, str, Any]]:
    free = {index: _written(entry.node) for index, entry in enumerate(entries)}
    claimed = {each.origin for each in wanted if isinstance(each, Moved)}
    for value in wanted:
        if isinstance(value, Moved):
            index, value = value.origin if value.origin in free else None, value.value
        else:
            index = next((i for i, old in free.items() if old == value and i not in claimed), None)
        if index is not None:
            del free[index]
        yield index, "", value


def _written(node: Node | None) -> Any:
    if isinstance(node, MappingNode):
        return {key.value: _written(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [_written(each) for each in node.value]
    return "" if node is None or node.tag == "tag:yaml.org,2002:null" else node.value


def _comments(text: str) -> Iterator[tuple[int, str]]:
    """Each `#` that no scalar holds, with its position."""
    spans = [
        (
            text.find("\n", token.start_mark.index)
            if token.style in ("|", ">")
            else token.start_mark.index,
            token.end_mark.index,
        )
        for token in YAML(typ="safe", pure=True).scan(text)
        if isinstance(token, ScalarToken)
    ]
    position = 0
    for start, end in [*spans, (len(text), len(text))]:
        for found in re.finditer("#.*", text[position:start]):
            yield position + found.start(), found[0].rstrip()
        position = end


def _counted(text: str) -> Counter[str]:
    return Counter(comment for _, comment in _comments(text))
