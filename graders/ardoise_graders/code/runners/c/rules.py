"""`forbid` and `require`, on a C source."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from ardoise_graders.code.runners.c.tokens import tokens, top_level
from ardoise_graders.source_rules import REQUIRED


def broken_rule(source: str, rules: Sequence[str]) -> tuple[str, int] | None:
    """The first that it breaks, and the line, or 0."""
    words = [each for each in tokens(source) if each.directive != "include"] if rules else []
    for rule in rules:
        if rule == f"{REQUIRED}recursion":
            line = None if _recursive_call(source) else 0
        elif rule == "recursion":
            line = _recursive_call(source)
        else:
            names = ("for", "while", "goto") if rule == "loops" else (rule,)
            line = next((each.line for each in words if each.text in names), None)
        if line is not None:
            return rule, line
    return None


def _recursive_call(source: str) -> int | None:
    calls: dict[str, dict[str, int]] = {}
    for item in top_level([each for each in tokens(source) if not each.directive]):
        named = [one for one, after in pairwise(item) if one.kind == "name" and after.text == "("]
        if named and item[-1].text == "}":
            calls[named[0].text] = {each.text: each.line for each in named[1:]}
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        called, caller = error.args[1][:2]
        return calls[caller][called]
    return None
