"""The words of `forbid` and `require` that stand for a construct, and not for a name."""

from collections.abc import Iterable

REQUIRABLE = ("recursion", "comprehension")
CONSTRUCTS = frozenset({"loops", "for", "while", *REQUIRABLE})
REQUIRED = "+"
"""Starts a required construct in a list of rules. No name does."""


def rule_options(forbid: Iterable[str], require: Iterable[str]) -> dict[str, list[str]]:
    """For a `Declaration`'s options."""
    forbidden, required = (
        [one] if isinstance(one, str) else list(one) for one in (forbid, require)
    )
    for word in required:
        if word not in REQUIRABLE:
            raise ValueError(f'`require` takes "recursion" and "comprehension", not {word!r}.')
        if word in forbidden:
            raise ValueError(f'"{word}" is in both `forbid` and `require`. Keep one.')
    return {"forbid": forbidden, "require": required}
