"""`calculated`, `calculatedsimple` and `calculatedmulti`: each set of values is a variant."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial

from ardoise.authoring.importing.bank import Answer, BankQuestion, BankText, NotCarried, number
from ardoise.authoring.importing.computed.php import calculate
from ardoise.authoring.importing.computed.slots import (
    ComputedSlot,
    ComputedSlots,
    rewritten,
    with_prose_rewritten,
)
from ardoise.authoring.importing.computed.table import VariantRow, VariantTable
from ardoise.authoring.importing.kinds.choices import multichoice
from ardoise.authoring.importing.kinds.keys import Keys, is_full, plain_number, require_a_key
from ardoise.authoring.importing.kinds.numbers import numerical
from ardoise.authoring.importing.prose.writer import Writer
from ardoise_graders.items import limits as item_limits

Values = Mapping[str, float]

_COMPUTED = re.compile(r"\{=((?:[^{}]|\{[^{}]+\})+)\}|\{([^{}]+)\}")
_NOMINAL, _GEOMETRIC = "2", "3"
_SIGNIFICANT = "2"
_MOST_DIGITS = 14


def calculated(question: BankQuestion, writer: Writer) -> VariantTable:
    slots = ComputedSlots()
    mark = partial(_marked, question, slots)
    answers = [a for a in question.answers if a.text.source]
    require_a_key(answers, writer)
    key, *others = filter(is_full, answers)
    if others or key.text.source == "*":
        raise NotCarried("Several answers earn 100 %, and a variant has one key.")
    marked = [replace(answer, feedback=rewritten(answer.feedback, mark)) for answer in answers]
    question = with_prose_rewritten(question, mark, tuple(marked))
    shared: Keys = {}

    def row(values: Values) -> VariantRow:
        fixed = replace(question, answers=tuple(_fixed(one, values) for one in question.answers))
        keys = numerical(fixed, writer)
        for mistake in keys["mistakes"]:
            if mistake["tolerance"] is None:
                mistake["tolerance"] = keys["tolerance"]
        varying = {name: keys.pop(name) for name in ("answer", "mistakes")}
        shared.update(keys)
        return VariantRow(_shown(slots, values), varying)

    rows = _rows(question, row, writer)
    # Notes on overlapping answers quote numbers, so there would be one for each variant.
    if overlaps := [note for note in writer.notes if note.startswith(("The answer ", "Where "))]:
        writer.notes[:] = [note for note in writer.notes if note not in overlaps]
        writer.note("Where a wrong answer overlaps the right one, the right one now wins.")
    if (kind := key.settings.get("tolerancetype", "1")) != _NOMINAL:
        share = plain_number(abs(number(key.tolerance or "0", "The tolerance")))
        shared |= {"tolerance": None, "relative_tolerance": share}
    if kind == _GEOMETRIC:
        writer.note("The geometric tolerance is now a relative one, a little wider below the key.")
    if not any(shared.get(name) for name in ("tolerance", "relative_tolerance")):
        shared |= {"tolerance": None, "relative_tolerance": 1e-13}  # The key has 14 digits.
    origin = [f"{answer.fraction:.0%}: {answer.text.source}" for answer in answers]
    return VariantTable(question, shared, slots, rows, origin + _origin(slots))


def calculatedmulti(question: BankQuestion, writer: Writer) -> VariantTable:
    slots, options = ComputedSlots(), []
    for answer in question.answers:
        length = int(number(answer.settings.get("correctanswerlength", "2"), "The answer length"))
        length = max(0, min(length, _MOST_DIGITS))
        is_significant = answer.settings.get("correctanswerformat") == _SIGNIFICANT
        rounding = (None, max(length, 1)) if is_significant else (length, None)
        mark = partial(_marked, question, slots, rounding=rounding)
        text, feedback = rewritten(answer.text, mark), rewritten(answer.feedback, mark)
        options.append(replace(answer, text=text, feedback=feedback))
    question = with_prose_rewritten(question, partial(_marked, question, slots), tuple(options))

    def row(values: Values) -> VariantRow:
        shown = _shown(slots, values)
        texts = slots.filled([o.text.source for o in options], lambda s, _: str(shown[s.name]))
        if len(set(zip(texts, (o.fraction for o in options), strict=True))) > len(set(texts)):
            raise ArithmeticError("two options of different worth read the same")
        return VariantRow(shown)

    rows = _rows(question, row, writer)
    return VariantTable(question, multichoice(question, writer), slots, rows, _origin(slots))


def _marked(
    question: BankQuestion,
    slots: ComputedSlots,
    source: str,
    rounding: tuple[int | None, int | None] = (None, None),
) -> str:
    def mark(found: re.Match[str]) -> str:
        if found[1]:
            return slots.mark(html.unescape(found[1]), *rounding)
        return slots.mark(found[0]) if found[2] in question.datasets else found[0]

    return _COMPUTED.sub(mark, source)


def _rows(
    question: BankQuestion, row: Callable[[Values], VariantRow], writer: Writer
) -> list[VariantRow]:
    """Moodle uses as many sets as the shortest wildcard has values."""
    names, rows, faults = list(question.datasets), [], []
    sets = list(zip(*question.datasets.values(), strict=False)) if names else [()]
    if not sets:
        raise NotCarried("A wildcard has no values. Generate them in Moodle, and export again.")
    if len(sets) > item_limits.VARIANTS:
        writer.note(f"Only the first {item_limits.VARIANTS} sets of values are kept.")
    for written in sets[: item_limits.VARIANTS]:
        values = [float(number(one, "The wildcard's value")) for one in written]
        try:
            rows.append(row(dict(zip(names, values, strict=True))))
        except ArithmeticError as fault:
            is_ours = type(fault) is ArithmeticError and fault.args
            faults.append(str(fault) if is_ours else "a formula has no value")
    if not rows:
        raise NotCarried(f"With every set of values, {faults[0]}.")
    for cause in dict.fromkeys(faults):
        writer.note(f"Sets of values left out because {cause}: {faults.count(cause)}.")
    return rows


def _fixed(answer: Answer, values: Values) -> Answer:
    """As the answer of a numerical question, whose tolerance is absolute."""
    if answer.text.source == "*":
        return answer
    value = Decimal(repr(calculate(answer.text.source, values)))
    tolerance = abs(number(answer.tolerance or "0", "The tolerance"))
    if answer.settings.get("tolerancetype", "1") != _NOMINAL:
        tolerance *= abs(value)
    return replace(answer, text=BankText(str(value)), tolerance=f"{tolerance:.14g}")


def _shown(slots: ComputedSlots, values: Values) -> dict[str, int | float]:
    return {slot.name: _rounded(calculate(slot.expression, values), slot) for slot in slots.found}


def _rounded(value: float, slot: ComputedSlot) -> int | float:
    if slot.digits:
        value = float(f"{value:.{slot.digits}g}")
    if slot.decimals is not None and abs(value) < 1e13:
        value = calculate(f"round({{x}}, {slot.decimals})", {"x": value})
    return int(value) if value.is_integer() and abs(value) < 1e12 else value


def _origin(slots: ComputedSlots) -> list[str]:
    return [f"{s.name} = {s.expression}" for s in slots.found if s.expression != f"{{{s.name}}}"]
