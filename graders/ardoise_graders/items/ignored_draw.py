"""A code exercise has no variants, so a `draw` meant to give it some must not pass unnoticed."""

import ast
from collections.abc import Iterator

from ardoise_graders.base.problems import Problem
from ardoise_graders.items.placeholders import PLACEHOLDER
from ardoise_graders.items.source import Source


def ignored_draw(source: Source) -> Iterator[Problem]:
    """A reference, a mistake or a helper may bear that name."""
    if (line := source.function_line("draw")) is None:
        return
    try:
        tree = ast.parse(source.python or "")
    except (SyntaxError, RecursionError):
        return  # Running the file reports it.
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    is_plain = any(one.name == "draw" and not one.decorator_list for one in functions)
    is_used = any(isinstance(node, ast.Name) and node.id == "draw" for node in ast.walk(tree))
    if is_plain and (not is_used or PLACEHOLDER.search(source.markdown)):
        text = (
            "A code exercise has no variants, so draw() fills no <<placeholder>>. Write the "
            "values in the statement, and draw cases with @reference(inputs=...)."
        )
        yield source.python_problem(text, line)
