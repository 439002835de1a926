"""Classes of real programs, and the copies planted among them."""

import ast
import random
import re
import sysconfig
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.c.course import Course
from benchmarks.similar.disguises import ALWAYS, TUNED
from benchmarks.similar.editing import Program

LINES = 15
_MODULES = (
    "calendar colorsys difflib fractions heapq statistics textwrap random shlex base64 quopri "
    "ipaddress posixpath ntpath gettext plistlib pprint optparse configparser tokenize"
).split()

Disguise = Callable[[Program], None]


@dataclass(frozen=True)
class Class:
    name: str
    language: str
    programs: list[str]
    """Each by another author."""


def c_classes(archive: Path) -> list[Class]:
    """For each exercise, each student's last correct program, or else their last."""
    latest: defaultdict[str, dict[str, str]] = defaultdict(dict)

    def order(submission):
        return submission.label == "correct", [int(n) for n in re.findall(r"\d+", submission.path)]

    for each in sorted(Course(archive).submissions, key=order):
        if student := re.search(r"stu_0*(\d+)", each.path):
            latest[each.exercise][student[1]] = each.source
    return [Class(name, "c", list(latest[name].values())) for name in sorted(latest)]


def python_classes() -> list[Class]:
    """Functions of the standard library: real code, though not answers to one exercise."""
    folder = Path(sysconfig.get_path("stdlib"))
    classes = []
    for first in range(0, len(_MODULES), 2):
        names, programs = _MODULES[first : first + 2], {}
        for name in names:
            for node in ast.walk(ast.parse((folder / f"{name}.py").read_text("utf-8"))):
                if isinstance(node, ast.FunctionDef):
                    node.body = node.body[bool(ast.get_docstring(node)) :] or node.body
                    source = textwrap.dedent(ast.unparse(node)) + "\n"
                    if 8 <= line_count(source) <= 60:
                        programs.setdefault(node.name, source)
        classes.append(Class("+".join(names), "python", list(programs.values())))
    return classes


def line_count(source: str) -> int:
    return sum(bool(line.strip()) for line in source.splitlines())


def disguised(
    source: str, language: str, generator: random.Random, more: Sequence[Disguise] = ()
) -> str:
    """Renamed, commented and laid out anew, with about half of the other disguises."""
    program = Program(source, language, generator)
    chosen = [each for each in (*more, *TUNED) if generator.random() < 0.5]
    for disguise in (*chosen, *ALWAYS):
        before = program.source
        disguise(program)
        if program.root.has_error:
            program.source = before
    return program.source


def planted(
    group: Class, seed: int, more: Sequence[Disguise] = ()
) -> tuple[list[str], dict[int, int]]:
    """The class with copies of a fifth of its programs, and each copy's original, by place."""
    generator = random.Random(f"{group.name} {seed}")
    long = [n for n, source in enumerate(group.programs) if line_count(source) >= LINES]
    originals = generator.sample(long, min(len(long), max(1, len(group.programs) // 5)))
    copies = [disguised(group.programs[n], group.language, generator, more) for n in originals]
    return group.programs + copies, dict(enumerate(originals, len(group.programs)))
