"""Writes HTML blocks as Markdown, or as HTML where Markdown would not show the same."""

import html
import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement
from markdownify import MarkdownConverter

from ardoise.authoring.importing.prose import tags
from ardoise_graders.items.markup import Markup

MATHS_CLASS = "arithmatex"

_BACKSLASHED = re.compile(r"[\\`*$]|(?<![^\W_])_|_(?![^\W_])")
_LINK_LIKE = re.compile(r"\][(\[:]|[!\[]\[")
_LINE_START = re.compile(r"^( ?)(?:([0-9]+)(?=[.)](?: |$))|(?=[#>]|[-+](?: |$)|--|!!!))")
_ACTIVE_IN_HTML = re.compile(r"[`~$]|(?<=[!\[])\[")
_ONLY_LAYOUT = ("[document]", "p", "div", "span", "thead", "tbody")


def to_markdown(blocks: Sequence[Tag], markup: Markup) -> str:
    """The compiler's own renderer is the judge of what shows the same."""

    def is_faithful(markdown: str, originals: Sequence[Tag]) -> bool:
        rendered = markup.render(markdown, lambda address, _: address).html
        return _look([BeautifulSoup(rendered, "html.parser")]) == _look(originals)

    converted = (_Converter().convert(str(block)).strip() for block in blocks)
    written = [markdown.replace("<br>\n ", "<br>\n") for markdown in converted]
    if is_faithful("\n\n".join(written), blocks):
        return "\n\n".join(written)
    mixed = "\n\n".join(
        markdown if is_faithful(markdown, [block]) else _as_html(block)
        for markdown, block in zip(written, blocks, strict=True)
    )
    return mixed if is_faithful(mixed, blocks) else "\n\n".join(map(_as_html, blocks))


def _as_html(block: Tag) -> str:
    source = _ACTIVE_IN_HTML.sub(lambda sign: f"&#{ord(sign[0])};", str(block))
    return re.sub(r"(</(?:tr|li|caption)>) ?", "\\1\n", _holding_nothing(source))


def _holding_nothing(escaped: str) -> str:
    """Even escaped, `![[x]]` in a lesson is reported as a misplaced embed."""
    return escaped.replace("!&#91;&#91;", "!<span></span>&#91;&#91;")


def _look(nodes: Sequence[Tag]) -> tuple[list[str], str]:
    """The words, then their place among the tags."""
    pieces = [piece for node in nodes for piece in _pieces(node)]
    words = "".join(text for text, is_tag in pieces if not is_tag).split()
    return words, "".join("".join(text.split()) for text, _ in pieces)


def _pieces(node: PageElement) -> Iterator[tuple[str, bool]]:
    if not isinstance(node, Tag):
        yield html.escape(node.get_text()), False
        return
    name = MATHS_CLASS if MATHS_CLASS in node.get_attribute_list("class") else node.name
    gap = " " if name in tags.BLOCKS or name == "br" or node.text.startswith("\\[") else ""
    shown = {
        key: value for key, value in node.attrs.items() if value and key not in ("class", "rel")
    }
    yield gap, False
    yield "" if name in _ONLY_LAYOUT else f"<{name} {sorted(shown.items())}>", True
    if name == "pre":
        yield html.escape(node.get_text()), False
    else:
        for child in node.children:
            yield from _pieces(child)
    yield "" if name in _ONLY_LAYOUT else f"</{name}>", True
    yield gap, False


class _Converter(MarkdownConverter):
    """Python-Markdown's dialect, with our maths."""

    def __init__(self) -> None:
        super().__init__(heading_style="atx", autolinks=False)

    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = _BACKSLASHED.sub(r"\\\g<0>", text)
        text = re.sub(r"<(?! )", "&lt;", re.sub(r"&(?=[#\w])", "&amp;", text))
        if _LINK_LIKE.search(text) or "a" in parent_tags:
            text = _holding_nothing(text.replace("[", "&#91;").replace("]", "&#93;"))
        if "table" in parent_tags:
            return text.replace("|", r"\|")
        return _LINE_START.sub(r"\1\2\\", text)

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        formula = el.get_text()
        is_displayed = formula.startswith("\\[") and "$" not in formula
        return f"$${formula[2:-2]}$$" if is_displayed else formula

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "<br>" if "_inline" in parent_tags or "li" in parent_tags else "<br>\n"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.has_attr("width") or el.has_attr("height"):
            return str(el)
        return f"![{el.get('alt', '')}]({el['src']})"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        is_numbered = el.parent is not None and el.parent.name == "ol"
        bullet = f"{len(el.find_previous_siblings('li')) + 1}." if is_numbered else "-"
        return f"{bullet} {indent(text.strip(), '    ').lstrip()}\n"

    def _as_it_is(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"<{el.name}>{text}</{el.name}>"

    convert_sub = convert_sup = convert_u = convert_del = convert_ins = _as_it_is
    convert_mark = convert_small = convert_var = convert_q = convert_cite = _as_it_is
