"""What the converters of all kinds share."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from string import ascii_lowercase
from typing import Any

from ardoise.authoring.importing.bank import Answer, BankQuestion, NotCarried
from ardoise.authoring.importing.prose.writer import Writer

Keys = dict[str, Any]
"""Front matter. A key whose value is None or empty is not written."""
Convert = Callable[[BankQuestion, Writer], Keys]

_ROUNDING = Decimal("0.000001")


def entry_id(index: int) -> str:
    """`a` to `z`, then `a2`…"""
    round_number, letter = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[letter] + (str(round_number + 1) if round_number else "")


def plain_number(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() and abs(value) < 1e30 else float(value)


def share(fraction: Decimal) -> int | float:
    return plain_number(round(max(Decimal(-1), min(fraction, Decimal(1))), 7))


def is_full(answer: Answer) -> bool:
    return answer.fraction >= 1 - _ROUNDING


def require_a_key(answers: Sequence[Answer], writer: Writer) -> None:
    if not any(map(is_full, answers)):
        raise NotCarried("No answer earns 100 %.")
    if any(answer.fraction < 0 for answer in answers):
        writer.note("An answer that took marks away now earns 0: no score is negative.")


def overall_feedback(question: BankQuestion, writer: Writer) -> Keys:
    tags = {"right": "correct", "partial": "partiallycorrect", "wrong": "incorrect"}
    texts = {key: question.texts.get(f"{tag}feedback") for key, tag in tags.items()}
    return {f"say_{key}": writer.markdown(text) for key, text in texts.items()}
