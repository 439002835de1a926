"""Adds, renames or removes an item's id in `course.yaml`. Every other character stays as it is."""

import json
import re
from collections.abc import Iterator, Mapping

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ardoise.base.wording import Declined, say
from ardoise.publishing.editing.yaml_patch import is_block, line_end
from ardoise_graders.base.names import composed
from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.items.document import read_document
from ardoise_graders.items.folder import COURSE_FILE
from ardoise_graders.items.path_patterns import is_pattern, matches

_PLAIN = re.compile(r"(?!(?:true|false|null)$)[^\W\d][\w.-]*", re.IGNORECASE)
_Mention = tuple[Node, Node, Node]
"""The list or mapping, the id, and the last node of its entry."""


def scalar(text: str) -> str:
    """As YAML that means this very text."""
    return text if _PLAIN.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def assignment_titles(text: str) -> dict[str, str]:
    """By id. Empty if the file cannot be read."""
    try:
        assignments = list(_assignments(text))
    except Declined:
        return {}
    named = ((_text(_child(each, "id")), _text(_child(each, "title"))) for each in assignments)
    return {name: title or name for name, title in named if name}


def listed_items(text: str, files: Mapping[str, str]) -> dict[str, list[str]]:
    """The ids that each assignment names or matches. Empty if the file cannot be read.

    `files` has each item's path, by its id.
    """

    def ids(assignment: Node) -> Iterator[str]:
        for _, node, _ in _entries(_child(assignment, "items")):
            if (name := _text(node)) in files:
                yield name
            elif is_pattern(name):
                yield from (item for item, file in files.items() if matches(name, file))

    try:
        return {_text(_child(each, "id")): [*ids(each)] for each in _assignments(text)}
    except Declined:
        return {}


def with_items(text: str, assignment_id: str, item_ids: list[str]) -> str:
    """At the end of the assignment."""
    found = (each for each in _assignments(text) if _text(_child(each, "id")) == assignment_id)
    items = _child(next(found, None), "items")
    if not isinstance(items, SequenceNode):
        raise Declined(say("course.yaml has no list of items for “{id}”.", id=assignment_id))
    there = {_text(node) for _, node, _ in _entries(items)}
    if not (names := [scalar(each) for each in item_ids if each not in there]):
        return text
    if items.flow_style and not items.value:
        at, added = items.start_mark.index + 1, ", ".join(names)
    elif items.flow_style:
        at, added = items.value[-1].end_mark.index, ", ".join(["", *names])
    else:
        at = line_end(text, _end(items.value[-1]))
        indent = " " * items.start_mark.column
        added = "".join(f"\n{indent}- {name}" for name in names)
    return _readable(text[:at] + added + text[at:])


def with_item_renamed(text: str, old: str, new: str) -> str:
    spans = {(node.start_mark.index, node.end_mark.index) for _, node, _ in _mentions(text, old)}
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + scalar(new) + text[end:]
    return _readable(text)


def without_item(text: str, item_id: str) -> str:
    while mention := next(_mentions(text, item_id), None):
        text = _without(text, *mention)
    return _readable(text)


def _without(text: str, holder: Node, first: Node, last: Node) -> str:
    start, end = first.start_mark.index, last.end_mark.index
    if first is _child(holder, "from"):
        return f"{text[:start]}[]{text[end:]}"
    if not is_block(holder):
        if comma := re.match(r"[ \t]*,[ \t]*", text[end:]):
            end += comma.end()
        elif text[:start].rstrip(" \t").endswith(","):
            start = len(text[:start].rstrip(" \t")) - 1
        return text[:start] + text[end:]
    line_start = text.rfind("\n", 0, start) + 1
    margin = text[line_start : line_start + holder.start_mark.column]
    rest = text[end : line_end(text, end)]
    if len(holder.value) == 1:
        empty = "[]" if isinstance(holder, SequenceNode) else "{}"
        return f"{text[:line_start]}{margin}  {empty}{text[end:]}"
    if rest.strip() or margin.strip():
        return text[:line_start] + margin + text[end:].lstrip(" \t")
    return text[:line_start] + text[end + len(rest) + 1 :]


def _mentions(text: str, item_id: str) -> Iterator[_Mention]:
    for assignment in _assignments(text):
        found = list(_entries(_child(assignment, "items")))
        if isinstance(points := _child(assignment, "item_points"), MappingNode):
            found += [(points, key, value) for key, value in points.value]
        yield from (mention for mention in found if _text(mention[1]) == item_id)


def _entries(node: Node | None) -> Iterator[_Mention]:
    """Those of a list, and of the pools and groups inside it."""
    if isinstance(node, MappingNode):
        source = _child(node, "from")
        yield from [(node, source, source)] if isinstance(source, ScalarNode) else _entries(source)
    elif isinstance(node, SequenceNode):
        for entry in node.value:
            yield from [(node, entry, entry)] if isinstance(entry, ScalarNode) else _entries(entry)


def _assignments(text: str) -> Iterator[Node]:
    listed = _child(YAML(typ="safe", pure=True).compose(_readable(text)), "assignments")
    return iter(listed.value if isinstance(listed, SequenceNode) else ())


def _readable(text: str) -> str:
    try:
        read_document(text, COURSE_FILE)
    except BrokenFiles as broken:
        cause = say(
            "course.yaml cannot follow this change, because of its line {line}. Edit it first.",
            line=broken.problems[0].line,
        )
        raise Declined(cause) from None
    return text


def _child(node: Node | None, key: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for name, value in pairs if name.value == key), None)


def _text(node: Node | None) -> str:
    return composed(node.value) if isinstance(node, ScalarNode) else ""


def _end(node: Node) -> int:
    """A block's own end is after the comments that follow it."""
    if not is_block(node):
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
