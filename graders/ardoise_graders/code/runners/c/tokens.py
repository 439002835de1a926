"""C text as tokens. It takes linear time on any text, so it may read a student's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<comment> /\*.*?(?:\*/|\Z) | //[^\n]* )
    | (?P<text> "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? )
    | (?P<number> \.?\d(?:[eEpP][-+]|[\w.])*+ )
    | (?P<name> \w+ )
    | (?P<newline> \n )
    | (?P<splice> \\\r?\n )
    | (?P<sign> -> | \+\+ | -- | && | \|\| | <<=? | >>=? | [-+*/%&|^<>=!]= | \S )
    """,
    re.VERBOSE | re.DOTALL,
)


class CToken(NamedTuple):
    kind: str
    text: str
    start: int
    line: int
    directive: str
    """The word after `#`, on a line for the preprocessor."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_DIRECTIVE = re.compile(r"#[ \t]*(\w*)")


def tokens(source: str) -> Iterator[CToken]:
    """Without the comments."""
    line, directive = 1, ""
    for found in _TOKEN.finditer(source):
        kind, text = found.lastgroup or "", found[0]
        if kind == "newline":
            directive = ""
        elif kind not in ("comment", "splice"):
            if not directive and (word := _DIRECTIVE.match(source, found.start())):
                directive = word[1] or "#"
            yield CToken(kind, text, found.start(), line, directive)
        line += text.count("\n")


def top_level(all_tokens: Sequence[CToken]) -> Iterator[list[CToken]]:
    """Each declaration up to its `;`, and each function up to its `}`."""
    item: list[CToken] = []
    depth, is_function = 0, False
    for token in all_tokens:
        if token.text == "{" and depth == 0:
            is_function = bool(item) and item[-1].text == ")"
        item.append(token)
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0 and (token.text == ";" or (token.text == "}" and is_function)):
            yield item
            item, is_function = [], False
