"""Names for what wrong answers have in common, stable across variants and versions.

Teachers' messages are stored under these names, so their recipe must never change. They never
depend on a secret case, a position in the author's file, or our own wording.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from enum import StrEnum

_NUMBER = re.compile(r"[-−]?\d+(?:(?:[.,]|\{,\})\d+)?")


class Cause(StrEnum):
    DECLARED = "declared"
    """A mistake that the author declared."""
    PATTERN = "pattern"
    """One that the grader recognises by itself."""
    MULTIPLE = "multiple"
    """The same simple multiple of the key, whatever the variant."""
    ALIKE = "alike"
    """The same wrong answer, with no declared mistake."""
    FAILURE = "failure"
    """Code that gives no value."""
    BLANK = "blank"
    SECRET = "secret"
    """Only a secret case fails, so only the outcome is known."""


def behaviour(cause: Cause, *traits: object) -> str:
    return f"{cause.value}-{hashlib.sha256(json.dumps(traits).encode()).hexdigest()[:16]}"


def cause_of(name: str) -> Cause:
    return Cause(name.partition("-")[0])


def within(part_id: str, name: str) -> str:
    """A behaviour within one part of a multi-part question."""
    return behaviour(cause_of(name), part_id, name)


def by_explanation(explanations: Sequence[str], index: int) -> str:
    """For a declared mistake with no id: its words, less the numbers that a variant fills in."""
    words = [" ".join(_NUMBER.sub("#", each).split()) for each in explanations]
    # Some differ only by a number that is not a parameter, as λ1 and λ2 do.
    rivals = dict.fromkeys(
        each for each, bare in zip(explanations, words, strict=True) if bare == words[index]
    )
    return behaviour(Cause.DECLARED, words[index], list(rivals).index(explanations[index]))
