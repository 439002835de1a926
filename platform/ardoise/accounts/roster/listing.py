"""The people in a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from ardoise.accounts.people import MAX_FIELD_LENGTH, login_problem, normal_login
from ardoise.accounts.roster.columns import IDENTIFYING, Field, Layout, folded
from ardoise.accounts.roster.tables import BadRoster, Line
from ardoise.models import Role

MAX_PROBLEMS_SHOWN = 20

_ROLE_WORDS = MappingProxyType(
    {
        Role.STUDENT: "student etudiant etudiante eleve",
        Role.ASSISTANT: "assistant assistante ta teachingassistant noneditingteacher "
        "enseignantnonediteur",
        Role.TEACHER: "teacher editingteacher instructor enseignant enseignante professeur",
    }
)
# What Canvas puts among its students.
_NOT_PEOPLE = frozenset(["pointspossible", "pointspossibles", "studenttest", "etudianttest"])
_FOOTER = re.compile(r"#.*|(sous-|sub|grand )?total\b.*", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_EMAIL = re.compile(r"[^@\s<>,;:]+@[^@\s<>,;]+")


@dataclass(frozen=True)
class Person:
    """What a list says of someone. Where it is silent, the field is empty."""

    line: int
    login: str
    name: str
    number: str = ""
    groups: tuple[str, ...] = ()
    role: Role | None = None


@dataclass(frozen=True)
class Listing:
    people: tuple[Person, ...]
    skipped: tuple[Line, ...]
    """Rows under the header that are nobody, such as a total."""


def list_people(layout: Layout) -> Listing:
    """Raises `BadRoster` with every faulty row."""
    people: dict[str, Person] = {}
    skipped, problems = [], []
    for line in layout.table.lines:
        if line.number <= layout.header.number or line.cells == layout.header.cells:
            continue
        cells = {field: _cell(line, index) for field, index in layout.columns.items()}
        if _is_nobody(layout, line, cells):
            skipped.append(line)
            continue
        try:
            person = _person(layout, line, cells)
            people[person.login] = _merged(people.get(person.login, person), person)
        except ValueError as error:
            problems.append(f"Line {line.number}: {error}")
    refuse(problems)
    if not people:
        raise BadRoster(f"Nobody is listed under the header, on line {layout.header.number}.")
    return Listing(tuple(people.values()), tuple(skipped))


def refuse(problems: list[str]) -> None:
    if len(problems) > MAX_PROBLEMS_SHOWN:
        hidden = len(problems) - MAX_PROBLEMS_SHOWN
        problems = [*problems[:MAX_PROBLEMS_SHOWN], f"And {hidden} more."]
    if problems:
        raise BadRoster("\n".join(problems))


def is_same_name(one: str, other: str) -> bool:
    """Offices differ on capitals, accents and order: « D'ARC Leo » is « Léo D’Arc »."""
    return sorted(map(folded, one.split())) == sorted(map(folded, other.split()))


def _cell(line: Line, index: int) -> str:
    return line.cells[index] if index < len(line.cells) else ""


def _is_nobody(layout: Layout, line: Line, cells: Mapping[Field, str]) -> bool:
    filled = [cell for cell in line.cells if cell]
    if not any(cells.values()) or not any(map(folded, filled)):
        return True
    if _is_canvas(layout) and not cells.get(Field.NUMBER):
        return folded(cells.get(Field.NAME, "")) in _NOT_PEOPLE
    if any("@" in cell for cell in filled):
        return False
    # A name alone is someone whose login is missing, and must not be dropped.
    is_a_name = any(cells.get(field) for field in (Field.NAME, Field.FIRST_NAME, Field.LAST_NAME))
    is_alone = len(line.cells) == 1 < len(layout.header.cells)
    is_remark = is_alone and " " in filled[0] and (not is_a_name or _DIGIT.search(filled[0]))
    is_unnamed = not any(char.isalpha() for cell in filled[1:] for char in cell)
    return bool(is_remark or (is_unnamed and _FOOTER.fullmatch(filled[0])))


def _is_canvas(layout: Layout) -> bool:
    return any("SIS" in title.split() for title in layout.header.cells)


def _person(layout: Layout, line: Line, cells: Mapping[Field, str]) -> Person:
    if len(line.cells) > len(layout.header.cells):
        raise ValueError("more cells than the header. Quote a cell that holds the separator.")
    if any(len(cell) > MAX_FIELD_LENGTH for cell in cells.values()):
        raise ValueError(f"a cell is longer than {MAX_FIELD_LENGTH} characters.")
    number = cells.get(Field.NUMBER, "")
    if _ROUNDED_NUMBER.fullmatch(number):
        raise ValueError(f"a spreadsheet rounded the number to {number}. Format it as text.")
    groups = {group.strip() for group in cells.get(Field.GROUP, "").split(",")} - {""}
    return Person(
        line=line.number,
        login=_login(cells),
        name=_name(layout, cells),
        number=number,
        groups=tuple(sorted(groups)),
        role=_role(cells.get(Field.ROLE, "")),
    )


def _login(cells: Mapping[Field, str]) -> str:
    field = next((field for field in IDENTIFYING if cells.get(field)), None)
    if field is None:
        raise ValueError("no login, e-mail address or student number.")
    login = normal_login(cells[field])
    if field is Field.EMAIL and not _EMAIL.fullmatch(login):
        raise ValueError(f"{cells[field]!r} is not an e-mail address.")
    if problem := login_problem(login):
        raise ValueError(problem)
    return login


def _name(layout: Layout, cells: Mapping[Field, str]) -> str:
    first, last = cells.get(Field.FIRST_NAME, ""), cells.get(Field.LAST_NAME, "")
    whole = cells.get(Field.NAME, "")
    if whole and _is_canvas(layout):
        last, _, first = whole.partition(", ")
    elif whole and not (first or last):
        return whole
    return f"{first} {last or whole}".strip()


def _role(cell: str) -> Role | None:
    if not cell:
        return None
    for role, words in _ROLE_WORDS.items():
        if folded(cell) in words.split():
            return role
    raise ValueError(f"{cell!r} is not a role. Use student, assistant or teacher.")


def _merged(first: Person, again: Person) -> Person:
    """Some lists have one row for each of a person's groups."""
    is_alike = (first.number, first.role) == (again.number, again.role)
    if not (is_alike and is_same_name(first.name, again.name)):
        raise ValueError(f"{again.login} is also on line {first.line}, with other details.")
    return replace(first, groups=tuple(sorted({*first.groups, *again.groups})))
