"""Checks the questions embedded in lessons against the rest of the course."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ardoise_graders.base.names import composed, suggestion
from ardoise_graders.base.problems import BrokenFiles, Problem
from ardoise_graders.items.build import Built
from ardoise_graders.items.course import Outline
from ardoise_graders.items.embeds import misplaced, split_at_held
from ardoise_graders.items.source import Source

_NOT_HELD = {
    "code": "is a code exercise, which needs a page of its own. List it after the lesson instead.",
    "lesson": "is a lesson, and a lesson holds only questions and cards. Remove this line.",
}


def holding_problems(outline: Outline, items: Sequence[Built]) -> Iterator[Problem]:
    by_id = {item.item_id: item for item in items}
    for item in items:
        if item.source and "![[" in item.source.statement:
            yield from _problems_of(item, item.source, outline, by_id)


def _problems_of(
    item: Built, source: Source, outline: Outline, by_id: Mapping[str, Built]
) -> Iterator[Problem]:
    statement = _statement(item, source)
    for written in misplaced(statement) if _kind(item) == "lesson" else ():
        text = f"{written} must be on a line of its own, outside any list, quote or box. Move it."
        yield Problem(source.file, source.statement_line(written), text)
    held = split_at_held(statement)[1]
    for position, held_id in enumerate(held):
        earlier = held[:position].count(held_id)
        fault = "is already in this lesson. Remove one of the two lines." if earlier else None
        if fault := fault or _fault(item, held_id, outline, by_id):
            yield Problem(source.file, _line(source, held_id, earlier), f'"{held_id}" {fault}')


def _fault(lesson: Built, held_id: str, outline: Outline, by_id: Mapping[str, Built]) -> str | None:
    if _kind(lesson) not in ("lesson", None):
        return 'cannot be held here: only a lesson holds items. Use "type: lesson".'
    if held_id not in by_id:
        remedy = suggestion(held_id, by_id, "Give the name of its file, without .md.")
        return f"is not an item of this course. {remedy}"
    if (kind := _kind(by_id[held_id])) in _NOT_HELD:
        return _NOT_HELD[str(kind)]
    for assignment in outline.assignments:
        if lesson.item_id in assignment.items and held_id not in assignment.items:
            return f'is not in "{assignment.id}", as this lesson is. Add it there, in course.yaml.'
        for choice in (each for pool in assignment.pools for each in pool.choices):
            if lesson.item_id in choice and held_id not in choice:
                group = f"[{lesson.item_id}, {held_id}]"
                return f'must be drawn with this lesson. In "{assignment.id}", group them: {group}.'
    return None


def _statement(item: Built, source: Source) -> str:
    if item.version:
        return item.version.variants[0].statement.html
    from ardoise_graders.items.markup import Markup  # Slow to import, and seldom needed.

    return Markup().render(source.statement, lambda address, _: address).html


def _kind(item: Built) -> str | None:
    """None for a file too broken to tell."""
    if item.version:
        return item.version.kind
    try:
        return str(item.source.front_matter.data.get("type")) if item.source else None
    except BrokenFiles:
        return None


def _line(source: Source, held_id: str, earlier: int) -> int:
    written = re.compile(rf" *!\[\[ *{re.escape(held_id)} *\]\]")
    lines = enumerate(composed(source.markdown).split("\n"), 1)
    numbers = [number for number, line in lines if written.match(line)]
    return numbers[earlier] if earlier < len(numbers) else source.statement_line("![[")
