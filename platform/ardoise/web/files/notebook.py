"""A student's notebook, reduced to text, pictures and HTML that can do nothing."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import Any, Literal

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from ardoise_graders.base.messages import storable

MAX_BLOCKS = 2000
MAX_BLOCK_CHARACTERS = 50_000
MAX_MARKUP_CHARACTERS = 300_000
MAX_CODE_LINES = 10_000
"""These two are for a whole page. What comes later is shown as plain text."""
MAX_PLAIN_CHARACTERS = 2_000_000
"""Of code and printed text, on a whole page."""
MAX_TAGS = 4000
"""In one block. Parsing HTML takes time as the square of its depth."""

_TAGS = set(
    "b blockquote br caption code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s small "
    "span strong sub sup table tbody td tfoot th thead tr u ul".split()
)
_SPANS = {"colspan", "rowspan"}
_MATHS = re.compile(r"\$\$([^$]{1,2000})\$\$|\$([^$]{1,500})\$")
_TAG = re.compile("<[^<>]*>")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PASTED_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
"""As Colab puts one in a Markdown cell."""
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


@dataclass(frozen=True)
class NotebookBlock:
    kind: Literal["code", "prose", "printed", "html", "picture", "left_out"]
    content: str = ""
    """Safe HTML for `prose` and `html`, an address for `picture`, and otherwise text."""


class NotebookReader:
    """For the notebooks of one page. `mask` is applied to all their text."""

    def __init__(self, mask: Callable[[str], str]) -> None:
        self._mask = mask
        self._markup_left, self._lines_left = MAX_MARKUP_CHARACTERS, MAX_CODE_LINES
        self._plain_left = MAX_PLAIN_CHARACTERS
        # Python-Markdown, which reads authors' files, takes seconds on some odd texts.
        self._parser = MarkdownIt().enable(["table", "strikethrough"])
        # Their addresses are then read as text, not lost.
        self._parser.disable(["link", "image", "autolink", "reference"])
        self._parser.inline.ruler.before("escape", "maths", _maths)

    def read(self, content: bytes) -> list[NotebookBlock]:
        """Empty if it is no notebook."""
        try:
            notebook = json.loads(content)
        except (ValueError, RecursionError):
            return []
        match notebook:
            case {"cells": list(cells)}:
                blocks = list(islice(self._blocks(cells), MAX_BLOCKS + 1))
                return (
                    blocks
                    if len(blocks) <= MAX_BLOCKS
                    else [*blocks[:-1], NotebookBlock("left_out")]
                )
        return []

    def _blocks(self, cells: list[Any]) -> Iterator[NotebookBlock]:
        for cell in cells:
            match cell:
                case {"cell_type": "markdown", "source": source}:
                    yield from self._markdown(source)
                    attached = cell.get("attachments")
                    for data in attached.values() if isinstance(attached, dict) else ():
                        yield from self._display(data)
                case {"source": source}:
                    self._lines_left -= len(_joined(source).splitlines())
                    yield from self._text("code" if self._lines_left >= 0 else "printed", source)
                    outputs = cell.get("outputs")
                    for output in outputs if isinstance(outputs, list) else ():
                        yield from self._output(output)

    def _output(self, output: Any) -> Iterator[NotebookBlock]:
        match output:
            case {"data": data}:
                yield from self._display(data)
            case {"text": text}:
                yield from self._text("printed", text)
            case {"traceback": list(lines)}:
                yield from self._text("printed", "\n".join(map(_joined, lines)))

    def _display(self, data: Any) -> Iterator[NotebookBlock]:
        """One of the forms that an output comes in. Scripts and widgets are never among them."""
        if not isinstance(data, dict):
            return
        html = _joined(data.get("text/html"))
        if media_type := next((each for each in _PICTURES if each in data), None):
            content = _joined(data[media_type])
            if media_type == "image/svg+xml":
                content = base64.b64encode(content.encode()).decode()
            yield NotebookBlock("picture", f"data:{media_type};base64,{''.join(content.split())}")
        elif self._affords(html) and _TAG.sub("", html := _inert(self._mask(html))).strip():
            yield NotebookBlock("html", html)
        elif "text/markdown" in data:
            yield from self._markdown(data["text/markdown"])
        elif "text/plain" in data:
            yield from self._text("printed", data["text/plain"])
        else:
            yield NotebookBlock("left_out")

    def _markdown(self, source: Any) -> Iterator[NotebookBlock]:
        pasted = _PASTED_PICTURE.findall(_joined(source))
        text = _PASTED_PICTURE.sub("…", _joined(source))
        if self._affords(text):
            yield NotebookBlock("prose", _inert(self._parser.render(self._mask(text))))
        else:
            yield from self._text("printed", text)
        yield from (NotebookBlock("picture", address) for address in pasted)

    def _affords(self, markup: str) -> bool:
        if (
            len(markup) > min(self._markup_left, MAX_BLOCK_CHARACTERS)
            or markup.count("<") > MAX_TAGS
        ):
            return False
        self._markup_left -= len(markup)
        return True

    def _text(self, kind: Literal["code", "printed"], source: Any) -> Iterator[NotebookBlock]:
        text = _joined(source).rstrip()
        if shown := text[: min(MAX_BLOCK_CHARACTERS, self._plain_left)]:
            self._plain_left -= len(shown)
            yield NotebookBlock(kind, self._mask(_COLOUR_CODE.sub("", shown)))
        if shown != text:
            yield NotebookBlock("left_out")


def _joined(text: Any) -> str:
    """The format allows a string, or a list of its lines."""
    lines = text if isinstance(text, list) else [text]
    return storable("".join(line for line in lines if isinstance(line, str)))


def _inert(html: str) -> str:
    """No script, style, link, image or form, and no class or id that our own scripts look for."""
    return nh3.clean(
        html,
        tags=_TAGS,
        attributes={"*": set(), "td": _SPANS, "th": _SPANS},
        allowed_classes={"span": {"arithmatex"}},
    )


def _maths(state: StateInline, is_silent: bool) -> bool:
    """Marks a formula for KaTeX, as in our own pages."""
    found = _MATHS.match(state.src, state.pos, state.posMax)
    if found and not is_silent:
        source = rf"\[{found[1]}\]" if found[1] else rf"\({found[2]}\)"
        token = state.push("html_inline", "", 0)
        token.content = f'<span class="arithmatex">{escape(source)}</span>'
    if found:
        state.pos = found.end()
    return bool(found)
