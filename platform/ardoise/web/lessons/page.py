"""A lesson as one page: its text, embedded questions and table of contents."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import unescape

from markupsafe import Markup

from ardoise.web.question.block import QuestionBlock, with_assets
from ardoise_graders.base.accents import without_accents
from ardoise_graders.base.messages import Prose
from ardoise_graders.items.embeds import split_at_held

_TAG = r'<(?:[^>"]|"[^"]*")*>'
# Other tags are matched too, so that nothing inside an attribute is taken for a heading.
_HEADING = re.compile(rf'<h2((?: [a-z]+="[^"]*")*)>((?:[^<]|{_TAG})*?)</h2>|{_TAG}')
_LINK_OR_IMAGE = re.compile(r'</?(?:a|img)\b(?:[^>"]|"[^"]*")*>')


@dataclass(frozen=True)
class Section:
    anchor: str
    title: Markup


@dataclass(frozen=True)
class LessonPassage:
    """Some text, and the question after it."""

    html: Markup
    held_id: str | None
    block: QuestionBlock | None
    """None if the embedded item is not in this assignment, as in an unpublished lesson."""
    heading: int


@dataclass(frozen=True)
class LessonPage:
    language: str
    sections: tuple[Section, ...]
    passages: tuple[LessonPassage, ...]
    help: QuestionBlock | None
    """The lesson's own hints and solution, if it has any."""


def lesson_page(lesson: QuestionBlock, held: Iterable[QuestionBlock]) -> LessonPage:
    blocks = {block.version.item_id: block for block in held}
    texts, ids = split_at_held(lesson.variant.statement.html)
    sections: list[Section] = []
    passages = []
    for text, held_id in zip(texts, [*ids, None], strict=True):
        html = with_assets(_anchored(text.strip(), sections), lesson.assets_url)
        passages.append(
            LessonPassage(html, held_id, blocks.get(held_id or ""), 3 if sections else 2)
        )
    return LessonPage(lesson.version.language, tuple(sections), tuple(passages), _help(lesson))


def _help(lesson: QuestionBlock) -> QuestionBlock | None:
    if not (lesson.variant.hints or lesson.variant.solution):
        return None
    wordless = lesson.variant.model_copy(update={"statement": Prose(text="", html="")})
    return replace(lesson, variant=wordless)


def _anchored(html: str, sections: list[Section]) -> str:
    """Gives each heading an id, and adds it to `sections`."""

    def anchored(tag: re.Match[str]) -> str:
        attributes, title = tag.groups()
        if title is None:
            return tag[0]
        anchor = _anchor(title, {section.anchor for section in sections})
        sections.append(Section(anchor, Markup(_LINK_OR_IMAGE.sub("", title))))
        return f'<h2 id="{anchor}"{attributes}>{title}</h2>'

    return _HEADING.sub(anchored, html)


def _anchor(title: str, taken: set[str]) -> str:
    """Made of the title's words, so that a link survives edits elsewhere in the lesson."""
    words = re.findall(r"\w+", without_accents(unescape(re.sub(_TAG, "", title)).lower()))
    anchor = "-".join(["section", *words])
    while anchor in taken:
        anchor += "-bis"
    return anchor
