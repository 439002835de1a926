"""What is compared of a source. Both sides of the sandbox agree on it."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

LANGUAGES = ("python", "c", "sql")
FRAGMENT = np.dtype([("key", "<i8"), ("start", "<i4"), ("end", "<i4"), ("aspect", "u1")])
"""Equal fragments have equal keys. The offsets count bytes of UTF-8."""


class CodeAspect(IntEnum):
    STRUCTURE = 0
    """What the code does, once rewrites that change nothing are undone."""
    FORM = 1
    """The choices that change nothing: the order of statements, temporaries, constants."""
    SPELLING = 2
    """Runs of tokens as written, without the names."""
    NAMES = 3
    COMMENTS = 4
    DECLARATIONS = 5
    """In which order, and on which lines, the variables are declared."""
    SPACING = 6
    HABITS = 7
    """Literals and types as they are spelt, headers, and brackets that are not needed."""


@dataclass(frozen=True)
class Parsed:
    fragments: NDArray[np.void]
    tokens: int
    comments: dict[int, str]
    """By the key of their fragment."""
    is_broken: bool
    """It has a syntax error."""


NOTHING = Parsed(np.empty(0, FRAGMENT), 0, {}, is_broken=False)
