"""From Markdown to HTML that is safe in a page, with maths left for KaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement

import nh3
from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import Extension
from markdown.extensions.admonition import AdmonitionExtension
from markdown.extensions.md_in_html import MarkdownInHtmlExtension
from markdown.extensions.sane_lists import SaneListExtension
from markdown.extensions.tables import TableExtension
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.util import AtomicString
from pymdownx.arithmatex import ArithmatexExtension, BlockArithmatexProcessor

_TAGS = frozenset(
    "a abbr b blockquote br caption cite code col colgroup dd del details div dl dt em figcaption "
    "figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q s samp small span strong sub "
    "summary sup table tbody td tfoot th thead tr u ul var".split()
)
_ATTRIBUTES = {
    "*": {"class", "lang", "title"},
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan", "scope"},
}
# `\x02` marks what Markdown has already set aside, such as a code span.
# Atomic groups, as Debian 12's Python 3.11.2 misplaces the end of a possessive repeat of a group.
_DISPLAY_MATHS = (
    r"(?<!\\)(?:\$\$(?P<math>(?>(?:\\.|[^\\$\x02]|\$(?!\$))+))\$\$"
    r"|\\\[(?P<math3>(?>(?:\\[^\[\]]|[^\\\x02])+))\\\])"
)
# `$ x^2 $`, told from prices and shell prompts by what is in and around it.
_SPACED_MATHS = (
    r"(?<![\w\\$])(?<!\d\s)\$ *+(?P<math>[a-zA-Z]|(?=[^$\n]*[\\^_=])[^$\n\x02]{1,500}?)"
    r" *+(?<!\\)\$(?![\w$])"
)
_CODE_OR_MATHS = re.compile(r"`[^`]*`|(?<!\\)\$(?!\s)[^$]+(?<![\s\\])\$(?!\d)|\\\([^$]{1,500}?\\\)")
_HELD_LINE = re.compile(r"^ {0,3}(!\[\[[^\[\]\n]*\]\])[ \t]*$", re.MULTILINE)
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+$")
_LIST_ITEM = re.compile(r"( *)(?:[-*+]|\d+\.) +\S")
_LIST_START = re.compile(r"\n(?=(?:[-*]|1\.) +\S)")

Relink = Callable[[str, bool], str | None]
"""Given an address and whether it is an image's, returns the one to use, if any."""


@dataclass(frozen=True)
class Rendered:
    html: str
    removed_tags: frozenset[str]


class Markup:
    """Not for two threads at once."""

    def __init__(self) -> None:
        self._markdown = md = Markdown(extensions=_extensions())
        block = BlockArithmatexProcessor(rf"(?s)^{_DISPLAY_MATHS} *$", {"generic": True}, md)
        md.parser.blockprocessors.register(block, "display-maths", 79.8)
        md.parser.blockprocessors.register(_HeldItem(md.parser), "held-item", 79.95)
        md.parser.blockprocessors.register(_ListAfterText(md.parser), "list-after-text", 11)
        md.inlinePatterns.register(_Maths(_DISPLAY_MATHS, r"\[{}\]"), "display-maths", 189.95)
        md.inlinePatterns.register(_Maths(_SPACED_MATHS, r"\({}\)"), "spaced-maths", 189.8)
        md.inlinePatterns.register(_Chevrons("<<+", md), "chevrons", 121)
        md.preprocessors.register(_BarsInTableMaths(), "bars-in-table-maths", 10)
        md.preprocessors.register(_TableAfterText(), "table-after-text", 9)
        md.preprocessors.register(_NestedLists(), "nested-lists", 8)

    def render(self, text: str, relink: Relink) -> Rendered:
        def filter_attribute(_tag: str, attribute: str, value: str) -> str | None:
            return relink(value, attribute == "src") if attribute in ("src", "href") else value

        unsafe = self._markdown.reset().convert(text)
        html = nh3.clean(
            unsafe,
            tags=set(_TAGS),
            attributes=_ATTRIBUTES,
            attribute_filter=filter_attribute,
            url_schemes={"http", "https", "mailto", "data", "file"},
        )
        return Rendered(html, frozenset(re.findall(r"<([a-z]\w*)", unsafe.lower())) - _TAGS)


def _extensions() -> list[Extension]:
    """As objects: Markdown would look for their names in every installed package."""
    # Imported late, with Pygments: a server that only reads versions never needs them.
    from pymdownx.highlight import HighlightExtension
    from pymdownx.superfences import SuperFencesCodeExtension

    return [
        AdmonitionExtension(),
        MarkdownInHtmlExtension(),
        SaneListExtension(),
        # The content security policy forbids the inline style that would align a column.
        TableExtension(use_align_attribute=True),
        ArithmatexExtension(generic=True, block_syntax=["begin"]),
        HighlightExtension(),
        SuperFencesCodeExtension(),
    ]


class _HeldItem(BlockProcessor):
    """Makes `![[item-id]]` a marked paragraph of its own, unless it is inside a list or a box."""

    def test(self, parent: Element, block: str) -> bool:
        return parent is self.parser.root and _HELD_LINE.search(block) is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        before, line, after = (part.strip("\n") for part in _HELD_LINE.split(blocks.pop(0), 1))
        if before:
            self.parser.parseBlocks(parent, [before])
        SubElement(parent, "p", {"class": "held-item"}).text = AtomicString(line)
        if after:
            blocks.insert(0, after)


class _Maths(InlineProcessor):
    """What LaTeX allows and Arithmatex does not: `$$…$$` with no blank lines, and `$ x $`."""

    def __init__(self, pattern: str, delimited: str) -> None:
        super().__init__(pattern)
        self._delimited = delimited

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        span = Element("span", {"class": "arithmatex"})
        span.text = AtomicString(self._delimited.format(m["math"] or m["math3"]))
        return span, m.start(), m.end()


class _Chevrons(InlineProcessor):
    """Keeps `<<b>>` from being read as a tag."""

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        return self.md.htmlStash.store("&lt;" * len(m[0])), m.start(), m.end()


class _ListAfterText(BlockProcessor):
    """Lets a list follow a paragraph with no blank line between, as most editors do."""

    def test(self, parent: Element, block: str) -> bool:
        return self._start(block) is not None

    def run(self, parent: Element, blocks: list[str]) -> None:
        start = self._start(blocks[0])
        blocks[:1] = [blocks[0][:start].rstrip("\n"), blocks[0][start:]]

    @staticmethod
    def _start(block: str) -> int | None:
        masked = re.sub(rf"(?s){_DISPLAY_MATHS}|\$[^$]+\$", lambda m: "x" * len(m[0]), block)
        found = _LIST_START.search(masked)
        return found.end() if found else None


class _TableAfterText(Preprocessor):
    """Lets a table follow a paragraph with no blank line between, as most editors do."""

    def run(self, lines: list[str]) -> list[str]:
        for index in reversed(range(2, len(lines))):
            above, header, rule = lines[index - 2 : index + 1]
            is_a_table = _TABLE_RULE.match(rule) and "|" in header and not header.startswith(" ")
            if is_a_table and above.strip() and not above.startswith("|"):
                lines.insert(index - 1, "")
        return lines


class _NestedLists(Preprocessor):
    """Most editors nest a list by two or three spaces, where Python-Markdown wants four."""

    def run(self, lines: list[str]) -> list[str]:
        indents: list[int] = []
        for index, line in enumerate(lines):
            item = _LIST_ITEM.match(line)
            if line[:1].strip():
                indents = [0] if item else []
            elif item and indents and (indent := len(item[1])) <= indents[-1] + 4:
                indents = [*(outer for outer in indents if outer <= indent - 2), indent]
                lines[index] = "    " * (len(indents) - 1) + line[indent:]
        return lines


class _BarsInTableMaths(Preprocessor):
    """Keeps `$|x|$` from being cut into three cells."""

    def run(self, lines: list[str]) -> list[str]:
        in_table = False
        for index, line in enumerate(lines):
            if index and _TABLE_RULE.match(line):
                in_table = True
                lines[index - 1] = _CODE_OR_MATHS.sub(self._spell_bars, lines[index - 1])
            elif in_table := in_table and bool(line.strip()):
                lines[index] = _CODE_OR_MATHS.sub(self._spell_bars, line)
        return lines

    @staticmethod
    def _spell_bars(span: re.Match[str]) -> str:
        if span[0].startswith("`"):
            return span[0]
        return span[0].replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
