"""Function names that a question's variables give a second meaning: `asin` is also `a sin`."""

from collections.abc import Collection, Mapping

from ardoise_graders.formulas.names import written
from ardoise_graders.typed.numerals import two_readings


def refuse_homonym(word: str, letters: Collection[str], functions: Mapping[str, str]) -> None:
    if product := _as_product(word, letters, functions):
        name = written(functions[word])
        if name == word or name not in functions or _as_product(name, letters, functions):
            name = f"\\{name}"
        raise two_readings(word, product, f"{name}(…)")


def _as_product(word: str, letters: Collection[str], functions: Mapping[str, str]) -> str | None:
    """Variables around a shorter function's name, or variables alone."""
    for start in range(len(word)):
        if (before := _spelt(word[:start], letters)) is None:
            continue
        for end in range(len(word) - (not start), start, -1):
            name = word[start:end]
            if name in functions and (after := _spelt(word[end:], letters)) is not None:
                return "*".join([*before, f"{name}({'*'.join(after) or '…'})"])
    return "*".join(_spelt(word, letters) or ()) or None


def _spelt(text: str, letters: Collection[str]) -> list[str] | None:
    for end in range(len(text), 0, -1):
        if text[:end] in letters and (rest := _spelt(text[end:], letters)) is not None:
            return [text[:end], *rest]
    return None if text else []
