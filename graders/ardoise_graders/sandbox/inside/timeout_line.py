"""Which line to blame for a timeout. The line on which the timer fires varies by chance."""

import ast
import warnings
from collections.abc import Sequence


def looping_line(source: str, lines: Sequence[int]) -> int | None:
    """The head of the outermost `while`, or else `for`, around the lines of a call stack.

    `lines` starts with the outermost call.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (MemoryError, RecursionError):
        nodes = []
    for kind in (ast.While, ast.For):
        spans = sorted((n.lineno, n.end_lineno or 0) for n in nodes if isinstance(n, kind))
        for line in dict.fromkeys(lines):
            for first, last in spans:
                if first <= line <= last:
                    return first
    return lines[-1] if lines else None
