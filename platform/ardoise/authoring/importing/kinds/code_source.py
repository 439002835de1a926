"""Writes the Python file of an imported code exercise."""

from collections.abc import Mapping, Sequence

from ardoise.authoring.importing.bank import CodeTest

_LISTS = ("examples", "cases", "secret")


def list_of(test: CodeTest) -> str:
    return "examples" if test.is_example else "secret" if test.is_hidden else "cases"


def is_expected(test: CodeTest, printed: str) -> bool:
    return _lines(printed) == _lines(test.expected)


def options(lists: Mapping[str, Sequence[str]], seconds: float, compare: str = "") -> str:
    """Those of a declaration, one a line. `lists` holds the sources of its cases."""
    lines = []
    for name in filter(lists.__contains__, _LISTS):
        short = f"    {name}=[{', '.join(lists[name])}],"
        long = [f"    {name}=[", *(f"        {case}," for case in lists[name]), "    ],"]
        lines += [short] if len(short) <= 100 else long
    if compare:
        lines.append(f"    compare={compare},")
    if seconds > 0:
        lines.append(f"    cpu_seconds={seconds},")
    return "\n".join(lines)


def with_references(solution: str, options_by_line: Mapping[int, str], imported: str) -> str:
    """Marks the definitions that start at those lines."""
    lines = solution.split("\n")
    for line in sorted(options_by_line, reverse=True):
        lines.insert(line - 1, f"@reference(\n{options_by_line[line]}\n)")
    futures = [at for at, line in enumerate(lines, 1) if line.startswith("from __future__ ")]
    at = max(futures, default=0)
    gap = "" if lines[at].startswith(("import ", "from ")) else "\n\n"
    lines.insert(at, f"from ardoise_graders import {imported}{gap}")
    return "\n".join(lines) + "\n"


def _lines(output: str) -> list[str]:
    return [line.rstrip() for line in output.rstrip().splitlines()]
