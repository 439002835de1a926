"""`![[item-id]]`: embeds a question in a lesson."""

import html
import re
from collections.abc import Container

from ardoise_graders.base.names import composed
from ardoise_graders.items.version import Version

_PLACE = re.compile(r'<p class="held-item">!\[\[([^<]*)\]\]</p>')
_CODE_OR_MATHS = re.compile(r'<code\b.*?</code>|class="arithmatex">[^<]*', re.DOTALL)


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
