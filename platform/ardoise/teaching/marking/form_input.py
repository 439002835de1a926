"""A marking as it is typed into a form."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ardoise.base.text import read_decimal
from ardoise.teaching.marking.rubrics import Award, Marking, PartMarking, WrittenPart
from ardoise_graders.base.messages import storable
from ardoise_graders.kinds.written import Criterion

MAX_COMMENT_CHARACTERS = 5_000

_POINTS = re.compile(r"[0-9]{1,7}(?:[.,][0-9]{0,2})?|[.,][0-9]{1,2}")


class BadMarking(Exception):
    def __init__(self, fields: Sequence[str]) -> None:
        super().__init__(", ".join(fields))
        self.fields = tuple(fields)


def field_name(part: WrittenPart, criterion: Criterion | None = None) -> str:
    """Of the comment, or of a criterion's points: these never pass to one of another worth."""
    names = (part.id, criterion.id, criterion.points.normalize()) if criterion else (part.id,)
    return "f" + hashlib.sha256(repr(names).encode()).hexdigest()[:12]


def read_marking(parts: Sequence[WrittenPart], typed: Mapping[str, str]) -> Marking:
    """Raises `BadMarking`. A blank is no zero: the marker may have skipped the line."""
    refused, marked = [], {}
    for part in parts:
        awards = []
        for criterion in part.criteria:
            points = _points(typed.get(field_name(part, criterion), ""))
            if points is None or points > criterion.points:
                refused.append(field_name(part, criterion))
            else:
                awards.append(Award(criterion=criterion, points=points))
        comment = storable(typed.get(field_name(part), "")).replace("\r\n", "\n").strip()
        if len(comment) > MAX_COMMENT_CHARACTERS:
            refused.append(field_name(part))
        marked[part.id] = PartMarking(awards=tuple(awards), comment=comment)
    if refused:
        raise BadMarking(refused)
    return Marking(parts=marked)


def field_values(parts: Sequence[WrittenPart], marking: Marking) -> dict[str, Decimal | str]:
    """An earlier marking, as far as it fits the present rubric."""
    values: dict[str, Decimal | str] = {}
    for part in parts:
        if given := marking.parts.get(part.id):
            values[field_name(part)] = given.comment
            values |= {field_name(part, award.criterion): award.points for award in given.awards}
    return values


def _points(typed: str) -> Decimal | None:
    text = unicodedata.normalize("NFKC", typed).strip()
    return read_decimal(text) if _POINTS.fullmatch(text) else None
