"""Numerical questions. In Moodle the first answer that fits decides; here right ones go first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ardoise.authoring.importing.bank import Answer, BankQuestion, number
from ardoise.authoring.importing.kinds.keys import Keys, is_full, plain_number, require_a_key, share
from ardoise.authoring.importing.prose.writer import Writer

_ANY_NUMBER = "*"
_EVERYWHERE = Decimal("1e100")


@dataclass(frozen=True)
class _Range:
    centre: Decimal
    radius: Decimal
    answer: Answer

    def holds(self, value: Decimal) -> bool:
        return abs(value - self.centre) <= self.radius

    def is_behind(self, others: Sequence["_Range"]) -> bool:
        points = (self.centre - self.radius, self.centre, self.centre + self.radius)
        return all(any(other.holds(point) for other in others) for point in points)

    def __str__(self) -> str:
        return self.answer.text.source


def numerical(question: BankQuestion, writer: Writer) -> Keys:
    answers = [answer for answer in question.answers if answer.text.source]
    require_a_key(answers, writer)
    otherwise = [a for a in answers if a.text.source == _ANY_NUMBER and a.fraction <= 0]
    ranges = [_range(answer, writer) for answer in answers if answer not in otherwise]
    _note_overlaps(ranges, writer)
    key, *alternatives = right = [one for one in ranges if is_full(one.answer)]
    mistakes = _reachable([one for one in ranges if one not in right], right, writer)
    return {
        "type": "number",
        "answer": plain_number(key.centre),
        "tolerance": plain_number(key.radius),
        "unit": _unit(question, writer),
        "alternatives": [_entry(one, key, writer) for one in alternatives],
        "mistakes": [_entry(one, key, writer) for one in mistakes],
        "say_right": writer.markdown(key.answer.feedback),
        "say_wrong": writer.markdown(otherwise[0].feedback) if otherwise else None,
    }


def _range(answer: Answer, writer: Writer) -> _Range:
    written = answer.text.source
    if written == _ANY_NUMBER:
        return _Range(Decimal(0), _EVERYWHERE, answer)
    centre = number(written, "The answer")
    if re.fullmatch(r"-?[1-9][0-9]{0,2},[0-9]{3}", written):
        writer.note(f"The answer {written} is read as {centre}, with a decimal comma.")
    return _Range(centre, abs(number(answer.tolerance or "0", "The tolerance")), answer)


def _note_overlaps(ranges: Sequence[_Range], writer: Writer) -> None:
    for index, later in enumerate(ranges):
        for earlier in ranges[:index]:
            overlaps = abs(later.centre - earlier.centre) <= later.radius + earlier.radius
            if overlaps and is_full(later.answer) and not is_full(earlier.answer):
                writer.note(f"Where {earlier} and the right answer {later} overlap, it now wins.")


def _reachable(
    mistakes: Sequence[_Range], right: Sequence[_Range], writer: Writer
) -> Iterator[_Range]:
    key, earlier = right[0], list(right)
    for mistake in mistakes:
        if mistake.is_behind(earlier):
            writer.note(f"The answer {mistake} is left out: other answers cover its range.")
            continue
        earlier.append(mistake)
        if mistake.radius == key.radius and key.holds(mistake.centre):
            # Half of it is the key's, and `check` accepts that only of a different tolerance.
            outwards = (mistake.radius / 2).copy_sign(mistake.centre - key.centre)
            mistake = replace(mistake, centre=mistake.centre + outwards, radius=abs(outwards))
        yield mistake


def _entry(one: _Range, key: _Range, writer: Writer) -> Keys:
    return {
        "answer": plain_number(one.centre),
        "tolerance": None if one.radius == key.radius else plain_number(one.radius),
        "score": None if is_full(one.answer) else max(0, share(one.answer.fraction)) or None,
        "say": writer.markdown(one.answer.feedback),
    }


def _unit(question: BankQuestion, writer: Writer) -> str | None:
    if not question.units:
        return None
    unit, *others = question.units
    if others:
        writer.note(f"An answer in another unit ({', '.join(others):.100}) is no longer accepted.")
    if question.is_on("unitgradingtype"):
        writer.note("The unit is now shown beside the box, and no longer graded.")
    return unit
