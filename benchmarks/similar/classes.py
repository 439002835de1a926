"""Classes of real programs, and the copies planted among them."""

import ast
import random
import re
import sysconfig
import tarfile
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.c.course import Course
from benchmarks.similar.disguises import ALWAYS
from benchmarks.similar.editing import Program

LINES = 15
TURNS = 4
"""A quarter of the copies at a time."""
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


def exercism_class(archive: Path) -> Class:
    """The solutions of different exercises."""
    with tarfile.open(archive) as tar:
        solutions = [each for each in tar if each.name.endswith("/example.py")]
        texts = [tar.extractfile(each).read().decode() for each in solutions]
    return Class("exercism", "python", texts)


def line_count(source: str) -> int:
    return sum(bool(line.strip()) for line in source.splitlines())


def disguised(
    source: str, language: str, generator: random.Random, disguises: Sequence[Disguise]
) -> str:
    """Renamed, commented and laid out anew, with about half of these disguises."""
    program = Program(source, language, generator)
    chosen = [each for each in disguises if generator.random() < 0.5]
    for disguise in (*chosen, *ALWAYS):
        before = program.source
        disguise(program)
        if program.root.has_error:
            program.source = before
    return program.source


def planted(
    group: Class, seed: int, disguises: Sequence[Disguise]
) -> Iterator[tuple[list[str], dict[int, int]]]:
    """The class with some copies, and their originals by place. Each long program gets one."""
    generator = random.Random(f"{group.name} {seed}")
    long = [n for n, source in enumerate(group.programs) if line_count(source) >= LINES]
    generator.shuffle(long)
    for turn in range(TURNS):
        originals = long[turn::TURNS]
        copies = [
            disguised(group.programs[n], group.language, generator, disguises) for n in originals
        ]
        yield group.programs + copies, dict(enumerate(originals, len(group.programs)))
