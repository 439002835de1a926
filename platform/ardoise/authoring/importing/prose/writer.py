"""Turns the texts of one question into Markdown, and gathers their files and losses."""

import html
import re
from pathlib import PurePosixPath

from bs4 import BeautifulSoup, Tag

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import BankText, NotCarried
from ardoise.authoring.importing.names import one_line
from ardoise.authoring.importing.prose.attachments import Unusable, attachment, file_name
from ardoise.authoring.importing.prose.cleaning import cleaned
from ardoise.authoring.importing.prose.formats import as_html, with_pasted_images_attached
from ardoise.authoring.importing.prose.formulas import DOLLAR_MATHS, GAP, Formulas
from ardoise.authoring.importing.prose.layout import blocks
from ardoise.authoring.importing.prose.to_markdown import MATHS_CLASS, to_markdown
from ardoise_graders.items.markup import Markup

_ICON_PIXELS = 100
_WEB_ADDRESS = re.compile("https?://|mailto:", re.IGNORECASE)
_ONLY_WORDS = re.compile(r"(?:<p>)?([^\W\d_](?>(?:[^\W_]|[,.;:?'’()]| (?! ))*))(?:<br>)?(?:</p>)?")
_MATHJAX_ONLY = re.compile(
    r"\\(?:ce|pu|require|mbox|bbox|eqref|label|ref|unicode|style|class|cssId|href)(?![a-zA-Z])"
    r"|\\begin\{(?:eqnarray|multline)"
)


def _require_size(source: str) -> None:
    if len(source) > limits.TEXT_CHARACTERS:
        raise NotCarried(f"One of its texts is over {limits.TEXT_CHARACTERS:,} characters.")
    if sum(map(source.count, "<[`*_$\\")) > limits.TEXT_SIGNS:
        raise NotCarried(f"One of its texts has over {limits.TEXT_SIGNS:,} tags and markup signs.")


class Writer:
    def __init__(self, markup: Markup, reads_dollars: bool = False) -> None:
        self._markup = markup
        self._formulas = Formulas(reads_dollars)
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []

    def note(self, loss: str) -> None:
        if (line := one_line(loss)) not in self.notes:
            self.notes.append(line)

    def markdown(self, text: BankText | None, *, has_gaps: bool = False) -> str:
        if text is None or not text.source:
            return ""
        text = with_pasted_images_attached(text)
        _require_size(text.source)
        source = as_html(text, self._formulas)
        if not self._formulas.mark.search(source) and (words := _ONLY_WORDS.fullmatch(source)):
            return words[1].strip()
        soup = cleaned(GAP.sub(r"<b>(\1)</b>", source) if has_gaps else source, self.note)
        self._note_dollars(soup)
        for tag in soup.find_all(("img", "a")):
            self._relink(tag, text)
        self._put_formulas_back(soup)
        return to_markdown(blocks(soup), self._markup)

    def _note_dollars(self, soup: BeautifulSoup) -> None:
        prose = (str(s) for s in soup.find_all(string=True) if not s.find_parent(("pre", "code")))
        if any(re.search(DOLLAR_MATHS, text) for text in prose):
            self.note("$…$ is kept as text, as in Moodle. If it is maths, use --dollar-maths.")

    def _relink(self, tag: Tag, text: BankText) -> None:
        attribute, noun = ("src", "image") if tag.name == "img" else ("href", "link to")
        address = self._formulas.as_written(str(tag.get(attribute, ""))).strip()
        if tag.name == "img":
            self._tidy_image(tag)
        if _WEB_ADDRESS.match(address):
            self._link_out(tag, address)
            return
        try:
            path, content = attachment(address, text.files, is_image=tag.name == "img")
        except Unusable as fault:
            name = PurePosixPath(file_name(address)).name
            self.note(f'The {noun} "{name:.100}" is left out: it {fault}.')
            if not tag.contents:
                tag.string = f"({tag.get('alt') or name or 'image'})"
            tag.unwrap()
        else:
            tag[attribute], self.files[path] = path, content

    def _tidy_image(self, image: Tag) -> None:
        """Editors give every image a size. It matters only for those that sit in a line."""
        image["alt"] = one_line(self._formulas.as_written(str(image.get("alt", ""))))
        for side in ("width", "height"):
            size = re.fullmatch(r"([0-9]{1,3})(\.[0-9]*)?(px|pt)?", str(image.attrs.pop(side, "")))
            if size and 0 < int(size[1]) < _ICON_PIXELS and not image.has_attr("width"):
                image[side] = size[1]

    def _link_out(self, tag: Tag, address: str) -> None:
        if tag.name == "img":
            self.note(f"The image at {address:.200} is now a link. Save it in the course's folder.")
            tag.name, tag.can_be_empty_element = "a", False
            tag.string = str(tag["alt"]) or "image"
        tag.attrs = {"href": address}

    def _put_formulas_back(self, soup: BeautifulSoup) -> None:
        for text in soup.find_all(string=self._formulas.mark):
            if text.find_parent("pre"):
                text.replace_with(self._formulas.as_written(str(text)))
                continue
            source = self._formulas.mark.sub(self._formula_html, html.escape(str(text)))
            text.replace_with(*BeautifulSoup(f"<p>{source}</p>", "html.parser").p or ())

    def _formula_html(self, mark: re.Match[str]) -> str:
        formula = self._formulas.found[int(mark[1])]
        for command in _MATHJAX_ONLY.findall(formula.tex):
            self.note(f"A formula uses {command}, which KaTeX does not typeset. Rewrite it.")
        return f'<span class="{MATHS_CLASS}">{html.escape(formula.delimited)}</span>'
