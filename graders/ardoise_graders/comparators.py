"""Comparison options for authors. `values.comparison` applies them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """A float may be off by `absolute`, plus `relative` times its expected magnitude."""

    absolute: float | None = None
    """With None, rounding noise at the scale of the reference's results."""
    relative: float = 1e-6

    def __new__(cls, *misplaced: object, **options: object) -> Self:
        if misplaced or options.keys() - {"absolute", "relative"}:
            raise ValueError(
                f"{cls.__name__} takes `absolute=` and `relative=`, "
                f"as in {cls.__name__}(absolute=0.01)."
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for name in ("absolute", "relative"):
            value = getattr(self, name)
            if name == "absolute" and value is None:
                continue
            if not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise ValueError(f"`{name}` must be a number, zero or more, not {value!r}.")


class Close(Tolerance):
    """Equal within a tolerance, which holds for expected integers too."""


class UpToSign(Tolerance):
    """Equal to the expected value, or to its opposite as a whole."""


class AnyOrder(Tolerance):
    """The same elements, as many times each, in any order."""


@dataclass(frozen=True)
class Exact:
    """Equal by value, with no tolerance."""


@dataclass(frozen=True, kw_only=True)
class Text:
    """Printed text, less what is ignored."""

    ignore_case: bool = False
    ignore_spacing: bool = False
    ignore_punctuation: bool = False
    ignore_words: bool = False
    """Only the numbers count."""
    numbers: Close | None = None
    """With None, they must be written alike."""
    ignore_values: bool = False
    """In a script, only what is printed counts, and it counts at every step."""
    with_prompts: bool = False
    """In a program, the prompts given to `input` count as printed."""

    def __post_init__(self) -> None:
        if not (self.numbers is None or isinstance(self.numbers, Close)):
            raise ValueError("`numbers` is a tolerance, as in Text(numbers=Close(absolute=0.01)).")

    @property
    def ignores(self) -> list[str]:
        names = ("case", "spacing", "punctuation", "words", "values")
        return [name for name in names if getattr(self, f"ignore_{name}")]


Check: TypeAlias = Callable[[tuple[Any, ...], Any, Any], object]
Comparator: TypeAlias = "Tolerance | Exact | Text | Check | tuple[Comparator, ...] | None"
