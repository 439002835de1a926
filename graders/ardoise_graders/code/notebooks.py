"""The Python of a Jupyter notebook: its code cells in order, without IPython's own syntax."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from ardoise_graders.base.messages import storable
from ardoise_graders.question import Unreadable
from ardoise_graders.sandbox import limits

MAX_NOTEBOOK_BYTES = 20_000_000
"""Most of it is pictures among the outputs, which are not read."""

_RUNS_ITS_CELL = ("%%time", "%%capture", "%%prun")
_TIMED = re.compile(r"^([ \t]*(?:[\w, ]+= *)?)%time +")
_MAGIC = re.compile(r"[ \t]*(?:[%!?]|[\w.,]+(?: +[\w.,]+)* *= *[%!]|[\w.]+\?\??\s*$|pip install )")
_TOKEN = re.compile(r"""\\.?|'''|\"\"\"|['"#()\[\]{}]""")
_DISPLAY = re.compile(r"^[ \t]*display\(", re.MULTILINE)


def is_notebook(text: str) -> bool:
    """No Python answer starts as a notebook does."""
    return bool(re.match(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:', text))


def notebook_code(text: str) -> str:
    """Raises `Unreadable`."""
    sources = list(_code_cells(text))
    if sum(map(len, sources)) > limits.SOURCE_CHARACTERS:
        raise Unreadable(
            "The code is longer than {limit} characters.", limit=limits.SOURCE_CHARACTERS
        )
    code = "\n\n".join(filter(None, map(_python_of, sources)))
    if not code:
        raise Unreadable("This notebook has no code.")
    return storable(f"display = print\n\n{code}\n" if _DISPLAY.search(code) else f"{code}\n")


def _code_cells(text: str) -> Iterator[str]:
    damaged = Unreadable(
        "This file is not a notebook, or is damaged. Save it again from Jupyter, as `.ipynb`."
    )
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError):
        raise damaged from None
    match notebook:
        case {"metadata": {"kernelspec": {"language": str(name)}}} if "python" not in name.lower():
            raise Unreadable("This notebook is in {language}, not Python.", language=name[:40])
        case {"cells": list(cells)} if all(isinstance(cell, dict) for cell in cells):
            sources: list[Any] = [c.get("source") for c in cells if c.get("cell_type") == "code"]
        case _:
            raise damaged
    for source in sources:
        if not isinstance(source, str | list) or not all(isinstance(s, str) for s in source):
            raise damaged
        yield "".join(source)


def _python_of(cell: str) -> str:
    lines = textwrap.dedent(cell.replace("\r\n", "\n")).strip("\n").split("\n")
    if lines[0].startswith("%%") and lines[0].split()[0] not in _RUNS_ITS_CELL:
        return ""
    kept = []
    position = _Position()
    is_in_magic = False
    for line in lines:
        if position.starts_a_statement and not is_in_magic:
            line = _TIMED.sub(r"\1", line)
            if is_in_magic := bool(_MAGIC.match(line)):
                # Its block must not be left empty.
                indent = line[: len(line) - len(line.lstrip())]
                kept += [f"{indent}pass"] if indent else []
        if is_in_magic:
            is_in_magic = line.endswith("\\")
        else:
            kept.append(line)
            position.read(line)
    return "\n".join(kept).strip("\n")


class _Position:
    """Inside a string or brackets, a line that starts with `%` or `!=` is Python.

    Python's own tokenizer stops at the first magic.
    """

    def __init__(self) -> None:
        self._quote = ""
        self._depth = 0
        self._is_continued = False

    @property
    def starts_a_statement(self) -> bool:
        return not (self._quote or self._depth > 0 or self._is_continued)

    def read(self, line: str) -> None:
        self._is_continued = False
        for token in _TOKEN.findall(line):
            if token == "\\":
                self._is_continued = True
            elif self._quote:
                self._quote = "" if token.startswith(self._quote) else self._quote
            elif token == "#":
                break
            elif token[0] in "'\"":
                self._quote = token
            else:
                self._depth += (token in "([{") - (token in ")]}")
        if len(self._quote) == 1 and not self._is_continued:
            self._quote = ""
