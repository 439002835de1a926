"""Sets formulas aside, so that neither HTML nor Markdown can touch them."""

import html
import re
import secrets
from dataclasses import dataclass

from ardoise.authoring.importing.prose import tags

GAP = re.compile(r"\{#([0-9]+)\}")
DOLLAR_MATHS = r"(?<![\\$])\$(?![\s$])(?P<dollar>[^$\n]{1,500})(?<![\s\\])\$(?![0-9$])"
# Atomic groups, since Python before 3.11.5 mishandles a possessive repeat of a group.
_MATHS = (
    r"(?<!\\)(?:\$\$(?P<double>(?>(?:(?!\$\$).)+))\$\$"
    r"|\\\[(?P<square>(?>(?:\\[^\[\]]|[^\\])+))\\\]"
    r"|\\\((?P<round>(?>(?:\\[^()]|[^\\])+))\\\)"
    r"|\[tex\](?P<tex>(?>(?:(?!\[/?tex\]).)+))\[/tex\]"
    r"|(?P<environment>\\begin\{(?=(?:equation|align|gather)\*?\})"
    r"(?>(?:(?!\\(?:begin|end)\{(?:equation|align|gather)\*?\}).)+)\\end\{[a-z*]+\}))"
)
_HTML_CODE = rf"<(?P<code>pre|code)\b(?>(?:(?!</?(?P=code)\b).)*)|{tags.TAG.pattern}"
_MARKDOWN_CODE = r"(?<!`)(?P<ticks>`++)[^`]++(?P=ticks)"
_DISPLAYED = ("double", "square", "environment")
_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Formula:
    tex: str
    is_displayed: bool
    as_written: str

    @property
    def delimited(self) -> str:
        return rf"\[{self.tex}\]" if self.is_displayed else rf"\({self.tex}\)"


class Formulas:
    """Each formula is replaced by a word that no text can contain."""

    def __init__(self, reads_dollars: bool) -> None:
        self._maths = f"{_MATHS}|{DOLLAR_MATHS}" if reads_dollars else _MATHS
        self._word = f"formula{secrets.token_hex(8)}"
        self.mark = re.compile(f"{self._word}n([0-9]+)n")
        self.found: list[Formula] = []

    def out_of_html(self, source: str) -> str:
        return re.sub(f"(?s){_HTML_CODE}|{self._maths}", self._from_html, source)

    def out_of_markdown(self, source: str) -> str:
        return re.sub(f"(?s){_MARKDOWN_CODE}|{_HTML_CODE}|{self._maths}", self._from_html, source)

    def as_written(self, text: str) -> str:
        """For code and attributes, where nothing is typeset."""
        return self.mark.sub(lambda mark: self.found[int(mark[1])].as_written, text)

    def _from_html(self, found: re.Match[str]) -> str:
        kind = found.lastgroup
        if kind is None or kind in ("code", "ticks") or self.mark.search(found[0]):
            return found[0]
        inner = tags.with_text_escaped(found[kind])
        if any(tag[1].lower() in tags.BLOCKS for tag in tags.TAG.finditer(inner)):
            return found[0]
        if not (tex := _tidied(_ENTITY.sub(_character, tags.TAG.sub(" ", inner)))):
            return found[0]
        self.found.append(Formula(tex, kind in _DISPLAYED, _ENTITY.sub(_character, found[0])))
        return f"{self._word}n{len(self.found) - 1}n"


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])


def _tidied(tex: str) -> str:
    """On one line, so without the comments that a line's end would have closed."""
    tex = " ".join(re.sub(r"(?<!\\)%[^\n]*\n(?=\s*\S)", " ", tex).split())
    tex = GAP.sub(r"\\boxed{(\1)}", tex).replace("[[", "[ [")
    ends_with_a_space = (len(tex) - len(tex.rstrip("\\"))) % 2
    return tex + " {}" if ends_with_a_space else tex
