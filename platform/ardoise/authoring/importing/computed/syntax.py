"""Python's parser reads the arithmetic of PHP and of Maxima. Nothing that it parses is run."""

import ast
import warnings

from ardoise.authoring.importing import limits
from ardoise.authoring.importing.bank import NotCarried


def parse(source: str, written: str) -> ast.expr:
    if len(written) > limits.FORMULA_CHARACTERS:
        raise NotCarried(f"One of its formulas is over {limits.FORMULA_CHARACTERS:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            if "#" not in source:
                return ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        pass
    raise not_covered(written)


def not_covered(written: str) -> NotCarried:
    return NotCarried(f'The syntax of "{written.strip():.60}" is not covered.')
