"""Parses an author's Python from any thread."""

import ast
import threading

# Items compile in parallel, and early releases of Python 3.11 (Debian 12's among them) can raise
# SystemError when two threads build a tree at once.
_LOCK = threading.Lock()


def parse_python(source: str) -> ast.Module:
    with _LOCK:
        return ast.parse(source)
