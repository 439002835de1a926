"""`<<name>>` in prose.

Markdown is rendered once, with an inert mark for each placeholder, and each variant's values are
then put in the HTML. That is quick, and no value is ever read as Markdown or as markup.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from ardoise_graders.base.messages import Prose, storable
from ardoise_graders.base.names import suggestion
from ardoise_graders.base.translations import Language
from ardoise_graders.items.coefficients import END, START, tidy_coefficients
from ardoise_graders.items.value_formats import Setting, Typesetter, Unshowable
from ardoise_graders.question import Unreadable

PLACEHOLDER = re.compile(r"<< ?(?P<name>[^\W\d]\w*)(?::(?P<style>[^<>\s]+))? ?>>")
# Letters and digits alone pass through Markdown, Pygments and nh3 in one piece.
MARK = re.compile("ardoiseslot([0-9]+)x")
_WORDS = re.compile(r"[^\W\d_]{2}[^-+*/^=<>()]*")
"""Text that starts with a word and holds no operation is not taken for a formula."""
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
        self,
        values: Mapping[str, object],
        language: Language,
        report: Callable[[str, str], None],
        *,
        has_formulas: bool = False,
    ) -> Prose:
        """Calls `report(text, placeholder)` for each one that cannot be filled."""
        fillings = {}
        for index, slot in enumerate(self.slots):
            try:
                fillings[index] = _filling(slot, values, language, has_formulas)
            except Unshowable as error:
                report(f"{slot.written} {error}", slot.written)
        return Prose(
            text=_put(self.marked_text, {index: one.text for index, one in fillings.items()}),
            html=_put(self.marked_html, {index: one.html for index, one in fillings.items()}),
        )


def _put(marked: str, fillings: Mapping[int, str]) -> str:
    return tidy_coefficients(MARK.sub(lambda mark: fillings.get(int(mark[1]), mark[0]), marked))


def _places(rendered: str) -> Iterator[tuple[int, tuple[Setting, bool, bool]]]:
    for region in _REGION.finditer(rendered):
        setting = {"maths": Setting.MATHS, "code": Setting.CODE}.get(
            str(region.lastgroup), Setting.TEXT
        )
        for mark in MARK.finditer(region[0]):
            before = region[0][max(0, mark.start() - 40) : mark.start()]
            is_argument = setting is Setting.MATHS and bool(_TAKES_ARGUMENT.search(before))
            yield int(mark[1]), (setting, region.lastgroup == "tag", is_argument)


def _formula(text: str, language: Language) -> str:
    # Imported here, as is lark through it: most items hold no formula.
    from ardoise_graders.formulas.typesetting import typeset

    try:
        return typeset(text, language)
    except Unreadable as unreadable:
        raise Unshowable(f"is not a formula. {unreadable}") from None


def _filling(
    slot: _Slot, values: Mapping[str, object], language: Language, has_formulas: bool
) -> Prose:
    if slot.name not in values:
        known = f"It has: {', '.join(values)}." if values else "Return a dict from draw."
        raise Unshowable(f"is not a value of this item. {suggestion(slot.name, values, known)}")
    value, typesetter = values[slot.name], Typesetter(language, slot.style)
    text = storable(typesetter.write(value, slot.setting))
    is_in_formula = has_formulas and slot.setting is Setting.MATHS
    if slot.style == "formula" and slot.setting is not Setting.CODE and not slot.in_tag:
        text = _formula(str(value), language)
        if slot.setting is Setting.TEXT:
            maths = rf'<span class="arithmatex">\({html.escape(text)}\)</span>'
            return Prose(text=f"${text}$", html=maths)
    elif is_in_formula and isinstance(value, str) and not _WORDS.fullmatch(value):
        with suppress(Unshowable):
            text = _formula(value, language)
    elif is_in_formula and type(value) in (int, float) and slot.style in ("", "+"):
        sign = "+" * (slot.style == "+")
        text = f"{sign}{START}{text.removeprefix('+')}{END}"
    if slot.is_argument:
        text = f"{{{text}}}"
    if slot.setting is Setting.TEXT and not slot.in_tag and typesetter.needs_maths(value):
        maths = html.escape(storable(typesetter.write(value, Setting.MATHS)))
        return Prose(text=text, html=rf'<span class="arithmatex">\({maths}\)</span>')
    return Prose(text=text, html=html.escape(text))
