"""Whether a code exercise has variants. Its reference, or a helper, may also be named `draw`."""

import ast
from collections.abc import Iterator

from ardoise_graders.base.problems import Problem
from ardoise_graders.base.python_ast import parse_python
from ardoise_graders.items.placeholders import PLACEHOLDER
from ardoise_graders.items.source import Source


def has_variants(source: Source) -> bool:
    is_plain, is_used = _draw_function(source)
    is_shown = PLACEHOLDER.search(source.markdown) and not is_used
    return is_plain and bool(is_shown or "variants" in source.front_matter.data)


def ignored_draw(source: Source) -> Iterator[Problem]:
    """Warns of a `draw` that seems meant to give variants, and does not."""
    is_plain, is_used = _draw_function(source)
    if not is_plain or has_variants(source):
        return
    if not is_used:
        text = "Nothing uses draw(). For variants, show its values in the statement, as <<name>>."
    elif PLACEHOLDER.search(source.markdown):
        text = (
            "The file uses draw() itself, so it is a helper and fills no <<placeholder>>. For "
            'variants, add "variants: 30" to the front matter.'
        )
    else:
        return
    yield source.python_problem(text, source.function_line("draw"), is_warning=True)


def _draw_function(source: Source) -> tuple[bool, bool]:
    """Whether there is an undecorated `draw(rng)`, and whether the file mentions it."""
    if source.function_line("draw") is None:
        return False, False
    try:
        tree = parse_python(source.python or "")
    except (SyntaxError, RecursionError):
        return False, False  # Running the file reports it.
    is_plain = any(
        isinstance(node, ast.FunctionDef) and node.name == "draw" and not node.decorator_list
        for node in tree.body
    )
    return is_plain, any(isinstance(n, ast.Name) and n.id == "draw" for n in ast.walk(tree))
