"""Sets aside what a text computes, so that the conversion to Markdown cannot touch it."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ardoise.authoring.importing.bank import Answer, BankQuestion, BankText

_DELIMITER = re.compile(r"(?<!\\)\\[()\[\]]")


@dataclass(frozen=True)
class ComputedSlot:
    name: str
    """That of its placeholder."""
    expression: str
    decimals: int | None = None
    digits: int | None = None


class ComputedSlots:
    def __init__(self) -> None:
        self._word = f"slot{secrets.token_hex(8)}"
        self.found: list[ComputedSlot] = []

    def mark(self, expression: str, decimals: int | None = None, digits: int | None = None) -> str:
        """A word that no text can contain."""
        slot = ComputedSlot("", expression.strip(), decimals, digits)
        known = [replace(one, name="") for one in self.found]
        if slot not in known:
            name = slot.expression.removeprefix("{").removesuffix("}")
            is_plain = re.fullmatch("[a-zA-Z][a-zA-Z0-9]*", name) and decimals is digits is None
            self.found.append(replace(slot, name=name if is_plain else f"value_{len(known) + 1}"))
            known.append(slot)
        return f"{self._word}n{known.index(slot)}n"

    def filled(self, value: Any, write: Callable[[ComputedSlot, bool], str]) -> Any:
        """Markdown, or keys that hold some. `write` is told whether the slot is in maths."""
        if isinstance(value, dict):
            return {key: self.filled(one, write) for key, one in value.items()}
        if isinstance(value, list):
            return [self.filled(one, write) for one in value]
        if not isinstance(value, str):
            return value

        def fill(mark: re.Match[str]) -> str:
            before = _DELIMITER.findall(value, 0, mark.start())
            return write(self.found[int(mark[1])], bool(before) and before[-1][1] in "([")

        return re.sub(f"{self._word}n([0-9]+)n", fill, value)


def rewritten(text: BankText, rewrite: Callable[[str], str]) -> BankText:
    return replace(text, source=rewrite(text.source))


def with_prose_rewritten(
    question: BankQuestion, rewrite: Callable[[str], str], answers: tuple[Answer, ...]
) -> BankQuestion:
    shown = {tag: text for tag, text in question.texts.items() if tag.endswith("feedback")}
    return replace(
        question,
        statement=rewritten(question.statement, rewrite),
        texts={**question.texts, **{tag: rewritten(text, rewrite) for tag, text in shown.items()}},
        hints=tuple(rewritten(hint, rewrite) for hint in question.hints),
        answers=answers,
    )
