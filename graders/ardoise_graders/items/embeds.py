"""`![[item-id]]`: embeds a question in a lesson."""

import html
import re
from collections.abc import Container
from xml.etree.ElementTree import Element, SubElement

from markdown.blockprocessors import BlockProcessor
from markdown.util import AtomicString

from ardoise_graders.base.names import composed
from ardoise_graders.items.version import Version

_LINE = re.compile(r"^ {0,3}(!\[\[[^\[\]\n]*\]\])[ \t]*$", re.MULTILINE)
_PLACE = re.compile(r'<p class="held-item">!\[\[([^<]*)\]\]</p>')
_CODE_OR_MATHS = re.compile(r'<code\b.*?</code>|class="arithmatex">[^<]*', re.DOTALL)


class HeldItem(BlockProcessor):
    """Makes such a line a marked paragraph of its own, unless it is inside a list or a box."""

    def test(self, parent: Element, block: str) -> bool:
        return parent is self.parser.root and _LINE.search(block) is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, line, after = (part.strip("\n") for part in _LINE.split(blocks.pop(0), 1))
        if before:
            self.parser.parseBlocks(parent, [before])
        SubElement(parent, "p", {"class": "held-item"}).text = AtomicString(line)
        if after:
            blocks.insert(0, after)


def split_at_held(statement: str) -> tuple[list[str], list[str]]:
    """The HTML around the embedded items, and their ids: one more piece than ids."""
    parts = _PLACE.split(statement)
    return parts[::2], [composed(html.unescape(written).strip()) for written in parts[1::2]]


def without_held(statement: str, item_ids: Container[str]) -> str:
    """The HTML, with no trace of these embedded items."""
    return _PLACE.sub(
        lambda place: "" if split_at_held(place[0])[1][0] in item_ids else place[0], statement
    )


def held_ids(version: Version) -> list[str]:
    return split_at_held(version.variants[0].statement.html)[1] if version.kind == "lesson" else []


def misplaced(statement: str) -> list[str]:
    """Each `![[…]]` written where it cannot embed an item."""
    text = _CODE_OR_MATHS.sub("", _PLACE.sub("", statement))
    return [html.unescape(written) for written in re.findall(r"!\[\[[^\[\]\n]*\]\]", text)]
