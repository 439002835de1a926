"""The words of `forbid` and `require` that stand for a construct, and not for a name."""

from collections.abc import Iterable

REQUIRABLE = ("recursion", "comprehension")
CONSTRUCTS = frozenset({"loops", "for", "while", *REQUIRABLE})
REQUIRED = "+"
"""Starts a required construct in a list of rules. No name does."""


def as_list(given: Iterable[str]) -> list[str]:
    """An author may give one name without its brackets."""
    return [given] if isinstance(given, str) else list(given)


def rule_options(forbid: Iterable[str], require: Iterable[str]) -> dict[str, list[str]]:
    """For a `Declaration`'s options."""
    forbidden, required = as_list(forbid), as_list(require)
    for word in required:
        if word not in REQUIRABLE:
            raise ValueError(f'`require` takes "recursion" and "comprehension", not {word!r}.')
        if word in forbidden:
            raise ValueError(f'"{word}" is in both `forbid` and `require`. Keep one.')
    return {"forbid": forbidden, "require": required}
