"""From a CodeRunner question, in Python or C, to the Python file of its exercise."""

import re
from collections.abc import Mapping, Sequence

from ardoise.authoring.importing.bank import BankQuestion, CodeTest, number
from ardoise.authoring.importing.kinds.keys import plain_number
from ardoise.authoring.importing.prose.writer import Writer
from ardoise.base.text import unix_lines
from ardoise_graders.authors import MAX_CPU_SECONDS

_LISTS = ("examples", "cases", "secret")
_GRADERS = ("EqualityGrader", "NearEqualityGrader")


def has_own_grader(question: BankQuestion) -> bool:
    settings = question.settings
    return "template" in settings or settings.get("grader", _GRADERS[0]) not in _GRADERS


def cpu_seconds(question: BankQuestion, writer: Writer) -> float:
    """Zero if the question sets no limit of its own."""
    seconds = plain_number(number(question.settings.get("cputimelimitsecs", "0"), "The time limit"))
    if seconds > MAX_CPU_SECONDS:
        writer.note(f"Its time limit is now {MAX_CPU_SECONDS} s, which is the longest.")
    return min(seconds, MAX_CPU_SECONDS)


def note_changes(question: BankQuestion, writer: Writer) -> None:
    if not question.is_on("allornothing", default=True):
        writer.note("Tests no longer earn marks one by one: the code must pass them all.")
    if re.search("[1-9]", question.settings.get("penaltyregime", "")):
        writer.note("Trying again costs no penalty. Set `attempts` on the assignment instead.")


def typed(test: CodeTest) -> str:
    """CodeRunner ends the last line."""
    return test.stdin and unix_lines(test.stdin).removesuffix("\n") + "\n"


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
