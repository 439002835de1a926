"""Variants that are computed at import, and written out as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ardoise.authoring.importing.bank import BankQuestion
from ardoise.authoring.importing.computed.slots import ComputedSlot, ComputedSlots
from ardoise.authoring.importing.kinds.keys import Keys
from ardoise.authoring.importing.names import one_line
from ardoise_graders.base.translations import Language
from ardoise_graders.items import limits as item_limits
from ardoise_graders.items.value_formats import Setting, Typesetter

_FUNCTIONS = """

def draw(rng):
    return VARIANTS[rng.integers(len(VARIANTS))]["values"]


def solve(parameters):
    return next(variant for variant in VARIANTS if variant["values"] == parameters)
"""


@dataclass(frozen=True)
class VariantRow:
    values: Mapping[str, int | float | str]
    """By the name of each slot. Text is a formula."""
    keys: Keys = field(default_factory=dict)
    """`answer` and `mistakes`, where they vary."""


@dataclass
class VariantTable:
    """A converted question, whose texts still hold the marks of its slots."""

    question: BankQuestion
    _keys: Keys
    _slots: ComputedSlots
    _rows: Sequence[VariantRow]
    _origin: Sequence[str]

    def __post_init__(self) -> None:
        self._rows = list({repr(row): row for row in self._rows}.values())[: item_limits.VARIANTS]

    @property
    def keys(self) -> Keys:
        if len(self._rows) == 1:
            return self._keys | self._rows[0].keys
        # Variants are drawn at random: asking for more than there are brings out every row.
        return self._keys | {"variants": min(3 * len(self._rows), item_limits.VARIANTS)}

    def python(self, language: Language) -> str | None:
        if len(self._rows) == 1:
            return None
        rows = [{"values": row.values, **self.filled(row.keys, language)} for row in self._rows]
        comments = "".join(f"# {line:.300}\n" for line in map(one_line, self._origin) if line)
        lines = "".join(f"    {_without_blanks(row)!r},\n" for row in rows)
        return f"# Computed at import, from:\n{comments}VARIANTS = [\n{lines}]\n{_FUNCTIONS}"

    def filled(self, value: Any, language: Language) -> Any:
        return self._slots.filled(value, partial(self._written, language=language))

    def _written(self, slot: ComputedSlot, in_maths: bool, language: Language) -> str:
        values = [row.values[slot.name] for row in self._rows]
        is_formula = any(isinstance(value, str) for value in values)
        style = "" if slot.decimals is None else f".{slot.decimals}f"
        if len(values) > 1:
            style = "formula" if is_formula else style
            return f"<<{slot.name}:{style}>>" if style else f"<<{slot.name}>>"
        if not is_formula:
            write = Typesetter(language, style).write
            if not in_maths:
                return write(values[0], Setting.TEXT)
            return f"{{{write(values[0], Setting.MATHS)}}}"
        # Imported here, as is lark through it: most banks hold no formula.
        from ardoise_graders.formulas.typesetting import typeset

        tex = typeset(str(values[0]), language)
        return f"{{{tex}}}" if in_maths else rf"\({tex}\)"


def _without_blanks(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_blanks(one) for one in value]
    if not isinstance(value, dict):
        return value
    kept = {key: one for key, one in value.items() if one not in (None, "", [])}
    return {key: _without_blanks(one) for key, one in kept.items()}
