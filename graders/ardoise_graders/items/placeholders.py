"""`<<name>>` in prose.

Markdown is rendered once, with an inert mark for each placeholder, and each variant's values are
then put in the HTML. That is quick, and no value is ever read as Markdown or as markup.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from ardoise_graders.base.messages import Prose, storable
from ardoise_graders.base.names import suggestion
from ardoise_graders.base.translations import Language
from ardoise_graders.items.value_formats import Setting, Typesetter, Unshowable

PLACEHOLDER = re.compile(r"<< ?(?P<name>[^\W\d]\w*)(?::(?P<style>[^<>\s]+))? ?>>")
# Letters and digits alone pass through Markdown, Pygments and nh3 in one piece.
MARK = re.compile("ardoiseslot([0-9]+)x")
_REGION = re.compile(
    r'(?P<maths><(?:span|div) class="arithmatex">[^<]*)|(?P<code><code\b.*?</code>)'
    r'|(?P<tag><(?:[^>"]|"[^"]*")*>)|[^<]+',
    re.DOTALL,
)
# `x^<<n>>` must raise all of 12, not only its first digit.
_TAKES_ARGUMENT = re.compile(r"(?:[\^_]|\\sqrt|\\[dt]?frac(?:ardoiseslot\d+x)?) *$")


@dataclass(frozen=True)
class _Slot:
    written: str
    name: str
    style: str
    setting: Setting = Setting.TEXT
    in_tag: bool = False
    is_argument: bool = False


@dataclass(frozen=True)
class ProseTemplate:
    marked_text: str
    marked_html: str
    slots: tuple[_Slot, ...] = ()

    @classmethod
    def of(cls, markdown: str, render: Callable[[str], str]) -> "ProseTemplate":
        found = list(PLACEHOLDER.finditer(markdown))
        numbers = iter(range(len(found)))
        text = PLACEHOLDER.sub(lambda _: f"ardoiseslot{next(numbers)}x", markdown)
        rendered = render(text)
        places = dict(_places(rendered))
        slots = (
            _Slot(one[0], one["name"], one["style"] or "", *places.get(index, ()))
            for index, one in enumerate(found)
        )
        return cls(text, rendered, tuple(slots))

    def fill(
        self, values: Mapping[str, object], language: Language, report: Callable[[str, str], None]
    ) -> Prose:
        """Calls `report(text, placeholder)` for each one that cannot be filled."""
        fillings = {}
        for index, slot in enumerate(self.slots):
            try:
                fillings[index] = _filling(slot, values, language)
            except Unshowable as error:
                report(f"{slot.written} {error}", slot.written)
        return Prose(
            text=_put(self.marked_text, {index: one.text for index, one in fillings.items()}),
            html=_put(self.marked_html, {index: one.html for index, one in fillings.items()}),
        )


def _put(marked: str, fillings: Mapping[int, str]) -> str:
    return MARK.sub(lambda mark: fillings.get(int(mark[1]), mark[0]), marked)


def _places(rendered: str) -> Iterator[tuple[int, tuple[Setting, bool, bool]]]:
    for region in _REGION.finditer(rendered):
        setting = {"maths": Setting.MATHS, "code": Setting.CODE}.get(
            str(region.lastgroup), Setting.TEXT
        )
        for mark in MARK.finditer(region[0]):
            before = region[0][max(0, mark.start() - 40) : mark.start()]
            is_argument = setting is Setting.MATHS and bool(_TAKES_ARGUMENT.search(before))
            yield int(mark[1]), (setting, region.lastgroup == "tag", is_argument)


def _filling(slot: _Slot, values: Mapping[str, object], language: Language) -> Prose:
    if slot.name not in values:
        known = f"It has: {', '.join(values)}." if values else "Return a dict from draw."
        raise Unshowable(f"is not a value of this item. {suggestion(slot.name, values, known)}")
    value, typesetter = values[slot.name], Typesetter(language, slot.style)
    text = storable(typesetter.write(value, slot.setting))
    if slot.is_argument:
        text = f"{{{text}}}"
    if slot.setting is Setting.TEXT and not slot.in_tag and typesetter.needs_maths(value):
        maths = html.escape(storable(typesetter.write(value, Setting.MATHS)))
        return Prose(text=text, html=rf'<span class="arithmatex">\({maths}\)</span>')
    return Prose(text=text, html=html.escape(text))
