"""Reduces an editor's HTML to the tags that mean something, and says what that loses."""

import re
from collections.abc import Callable, Iterator

import nh3
from bs4 import BeautifulSoup, Tag

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import NotCarried
from ardoise.authoring.importing.prose import tags

Note = Callable[[str], None]

_READ_THEN_DROPPED = {"style", "class", "hidden", "color", "face", "type"}
_ATTRIBUTES = {
    "*": _READ_THEN_DROPPED,
    "a": {"href"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_STYLES = {
    "strong": r"font-weight:(bold|[6-9]00)",
    "em": r"font-style:italic",
    "u": r"text-decoration[a-z-]*:[^;]*underline",
    "del": r"text-decoration[a-z-]*:[^;]*line-through",
    "sup": r"vertical-align:super",
    "sub": r"vertical-align:sub",
    "code": r"font-family:[^;]*(monospace|courier|consolas)",
}
_COLOUR = re.compile(r"(?:^|;)(?:background-)?color:(?!black|inherit|initial|transparent|#0+\b)")
_EMPTY_BY_NATURE = ("br", "hr", "img", "td", "th", "tr", "li")


def cleaned(source: str, note: Note) -> BeautifulSoup:
    for loss in _lost_elements(source):
        note(loss)
    soup = _parsed(source)
    for tag in reversed(soup.find_all(True)):
        for loss in _lost_styling(tag):
            note(loss)
        _simplify(tag, soup)
    return soup


def _lost_elements(source: str) -> Iterator[str]:
    names = {tag[1].lower() for tag in tags.TAG.finditer(source)}
    for name in sorted(names & tags.ACTIVE):
        yield f"A <{name}> element is left out."
    if "math" in names:
        yield "A MathML formula lost its layout. Write it again in LaTeX."
    if re.search(r"""class=["']multilang|\{mlang """, source):
        yield "A text in several languages now shows all of them. Keep one."


def _parsed(source: str) -> BeautifulSoup:
    kept, emptied = {*tags.KEPT, *tags.RENAMED}, {"style", "annotation", *tags.ACTIVE} - {"form"}
    # Unwrapped here, since nh3 drops the content of a stray tag that has an SVG name.
    known = kept | emptied
    safe = nh3.clean(
        tags.TAG.sub(lambda tag: tag[0] if tag[1].lower() in known else "", source),
        tags=kept,
        clean_content_tags=emptied,
        attributes=_ATTRIBUTES,
        link_rel=None,
    )
    soup = BeautifulSoup(f"<div>{safe}</div>", "html.parser")
    level: list[Tag] = [soup]
    for _ in range(limits.NESTING + 2):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise NotCarried(f"Its HTML is nested over {limits.NESTING} deep.")
    return soup


def _style(tag: Tag) -> str:
    return "".join(str(tag.get("style", "")).lower().split())


def _is_hidden(tag: Tag) -> bool:
    pattern = "display:none|visibility:hidden"
    classes = {"d-none", "hidden", "hide"} & set(tag.get_attribute_list("class"))
    return bool(tag.has_attr("hidden") or classes or re.search(pattern, _style(tag)))


def _is_in_symbol_font(tag: Tag) -> bool:
    is_styled = re.search(r"(?:^|;)font-family:\W?symbol\b", _style(tag))
    return bool(is_styled or str(tag.get("face", "")).lower() == "symbol")


def _lost_styling(tag: Tag) -> Iterator[str]:
    is_coloured = tag.has_attr("color") or _COLOUR.search(_style(tag))
    if _is_hidden(tag):
        yield "Text that was hidden from students is left out."
    elif is_coloured and tag.name != "pre" and tag.get_text().strip():
        yield "Colours are dropped. Check that the text does not refer to them."
    if "overline" in _style(tag):
        yield r"A bar over some text is dropped. Write it again as \(\overline{…}\)."
    if _is_in_symbol_font(tag) and re.search("[A-Za-z]", tag.get_text()):
        yield "Greek letters in the Symbol font now show as Latin ones. Type them again."
    if tag.name == "ol" and (tag.get("type", "1") != "1" or "list-style" in _style(tag)):
        yield "A list is now numbered 1, 2, 3, whatever its markers were."


def _simplify(tag: Tag, soup: BeautifulSoup) -> None:
    is_blank = not tag.get_text().strip() and not tag.find(("img", "hr", "td"))
    if _is_hidden(tag):
        tag.extract()
        return
    tag.name = tags.RENAMED.get(tag.name, tag.name)
    if not is_blank and not tag.find(tags.BLOCKS) and tag.name not in ("pre", "code"):
        for name in (name for name, rule in _STYLES.items() if re.search(rule, _style(tag))):
            inner = soup.new_tag(name)
            inner.extend(list(tag.contents))
            tag.append(inner)
    tag.attrs = {name: tag[name] for name in tag.attrs if name not in _READ_THEN_DROPPED}
    is_needless = is_blank and tag.name not in (*_EMPTY_BY_NATURE, "div", "p")
    if is_needless or tag.name == "span" or (tag.name == "a" and not tag.get("href")):
        tag.unwrap()
