"""The people in a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ardoise.accounts.people import MAX_FIELD_LENGTH, login_problem, normal_login, split_groups
from ardoise.base.wording import Declined, Wording, say
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.columns import IDENTIFYING, RosterLayout
from ardoise.teaching.classlist.roster.tables import BadRoster, TableRow, on_line
from ardoise.teaching.classlist.roster.titles import Field, match_key

MAX_PROBLEMS_SHOWN = 20

_ROLE_WORDS = {
    Role.STUDENT: "student studentenrollment etudiant etudiante eleve apprenant",
    Role.ASSISTANT: "assistant assistante ta teachingassistant noneditingteacher "
    "taenrollment tutor enseignantnonediteur tuteur tutrice moniteur monitrice "
    "chargedetd chargeedetd chargedetp chargeedetp",
    Role.TEACHER: "teacher editingteacher teacherenrollment instructor lecturer professor "
    "enseignant enseignante professeur professeure",
}
# What Canvas puts among its students.
_NOT_PEOPLE = frozenset(
    "pointspossible pointspossibles studenttest teststudent etudianttest testetudiant".split()
)
# What Moodle's list of participants shows in place of an empty cell.
_NOTHING = frozenset(["nogroups", "aucungroupe", "pasdegroupe", "noroles", "aucunrole"])
_CANVAS_AND = re.compile("(?:^| )(?:and|et) ")
_FOOTER = re.compile(r"#.*|(sous-|sub|grand )?total\b.*", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_FORMATTED_NUMBER = re.compile(r"(\d+|\d{1,3}(?: \d{3})+)(?:[.,]00?)?")
_DIGIT = re.compile(r"\d")
_EMAIL = re.compile(r"[^@\s<>,;:]+@[^@\s<>,;]+")


@dataclass(frozen=True)
class RosterPerson:
    """What a list says of someone. Where it is silent, the field is empty."""

    line: int
    login: str
    name: str
    number: str = ""
    groups: tuple[str, ...] = ()
    role: Role | None = None
    email: str = ""
    family_name: str = ""


@dataclass(frozen=True)
class Roster:
    people: tuple[RosterPerson, ...]
    skipped: tuple[TableRow, ...]
    """Rows under the header that are nobody, such as a total."""


def list_people(layout: RosterLayout) -> Roster:
    """Raises `BadRoster` with every faulty row."""
    people: dict[str, RosterPerson] = {}
    skipped, problems = [], []
    for line in layout.table.lines:
        if line.number <= layout.header.number or line.cells == layout.header.cells:
            continue
        cells = {field: line.cell(index) for field, index in layout.columns.items()}
        if _is_nobody(layout, line, cells):
            skipped.append(line)
            continue
        try:
            person = _person(layout, line, cells)
            people[person.login] = _merged(people.get(person.login, person), person)
        except Declined as declined:
            problems += [on_line(line.number, cause) for cause in declined.reasons]
    refuse(problems)
    if not people:
        raise BadRoster(
            say("Nobody is listed under the header, on line {number}.", number=layout.header.number)
        )
    listed = tuple(people.values())
    return Roster(_with_sections_apart(listed) if _is_canvas(layout) else listed, tuple(skipped))


def refuse(problems: list[Wording]) -> None:
    if len(problems) > MAX_PROBLEMS_SHOWN:
        hidden = len(problems) - MAX_PROBLEMS_SHOWN
        problems = [*problems[:MAX_PROBLEMS_SHOWN], say("And {count} more.", count=hidden)]
    if problems:
        raise BadRoster(*problems)


def is_same_name(one: str, other: str) -> bool:
    return name_key(one) == name_key(other)


def name_key(name: str) -> tuple[str, ...]:
    """Offices differ on capitals, accents and order: « D'ARC Leo » is « Léo D’Arc »."""
    return tuple(sorted(map(match_key, name.split())))


def _is_nobody(layout: RosterLayout, line: TableRow, cells: Mapping[Field, str]) -> bool:
    filled = [cell for cell in line.cells if cell]
    if not any(cells.values()) or not any(map(match_key, filled)):
        return True
    if _is_canvas(layout) and not cells.get(Field.NUMBER):
        return match_key(_names(cells)[0]) in _NOT_PEOPLE
    if any("@" in cell for cell in filled):
        return False
    # A name alone is someone whose login is missing, and must not be dropped.
    is_a_name = any(cells.get(field) for field in (Field.NAME, Field.FIRST_NAME, Field.LAST_NAME))
    is_alone = len(line.cells) == 1 < len(layout.header.cells)
    is_remark = is_alone and " " in filled[0] and (not is_a_name or _DIGIT.search(filled[0]))
    is_unnamed = not any(char.isalpha() for cell in filled[1:] for char in cell)
    return bool(is_remark or (is_unnamed and _FOOTER.fullmatch(filled[0])))


def _is_canvas(layout: RosterLayout) -> bool:
    return any("SIS" in title.split() for title in layout.header.cells)


def _with_sections_apart(people: tuple[RosterPerson, ...]) -> tuple[RosterPerson, ...]:
    """Canvas writes "A and B" for someone in both. "Data and Society" is one section."""
    alone = {group for person in people for group in person.groups}

    def apart(group: str) -> list[str]:
        names = [name for name in _CANVAS_AND.split(group) if name]
        return names if len(names) == 1 or alone.intersection(names) else [group]

    return tuple(
        replace(person, groups=tuple(sorted({name for g in person.groups for name in apart(g)})))
        for person in people
    )


def _person(layout: RosterLayout, line: TableRow, cells: Mapping[Field, str]) -> RosterPerson:
    if len(line.cells) > len(layout.header.cells):
        raise Declined(say("more cells than the header. Quote a cell that holds the separator."))
    if (whole := cells.get(Field.NAME)) and _is_canvas(layout):
        last, _, first = whole.partition(", ")
        cells = {**cells, Field.FIRST_NAME: first, Field.LAST_NAME: last}
    blanks = {f: "" for f in (Field.GROUP, Field.ROLE) if match_key(cells.get(f, "")) in _NOTHING}
    if number := _FORMATTED_NUMBER.fullmatch(cells.get(Field.NUMBER, "")):
        cells = {**cells, Field.NUMBER: number[1].replace(" ", "")}
    return read_person(line.number, {**cells, **blanks})


def read_person(line_number: int, cells: Mapping[Field, str]) -> RosterPerson:
    """From a row or a form, whose texts are `normal_text`. Raises `Declined`."""
    if any(len(cell) > MAX_FIELD_LENGTH for cell in cells.values()):
        raise Declined(say("a cell is longer than {limit} characters.", limit=MAX_FIELD_LENGTH))
    number = cells.get(Field.NUMBER, "")
    if _ROUNDED_NUMBER.fullmatch(number):
        raise Declined(
            say("a spreadsheet rounded the number to {number}. Format it as text.", number=number)
        )
    name, family_name = _names(cells)
    email = normal_login(cells.get(Field.EMAIL, ""))
    return RosterPerson(
        line=line_number,
        login=_login(cells),
        name=name,
        number=number,
        groups=split_groups(cells.get(Field.GROUP, "")),
        role=_role(cells.get(Field.ROLE, "")),
        email=email if _EMAIL.fullmatch(email) else "",
        family_name=family_name,
    )


def _login(cells: Mapping[Field, str]) -> str:
    field = next((field for field in IDENTIFYING if cells.get(field)), None)
    if field is None:
        raise Declined(say("no login, e-mail address or student number."))
    login = normal_login(cells[field])
    if field is Field.EMAIL and not _EMAIL.fullmatch(login):
        raise Declined(say("'{text}' is not an e-mail address.", text=cells[field]))
    if problem := login_problem(login):
        raise Declined(problem)
    return login


def _names(cells: Mapping[Field, str]) -> tuple[str, str]:
    """The whole name, and the family name if the list sets it apart."""
    first, last = cells.get(Field.FIRST_NAME, ""), cells.get(Field.LAST_NAME, "")
    whole = cells.get(Field.NAME, "")
    if whole and not (first and last) and set(name_key(first + last)) <= set(name_key(whole)):
        return whole, last
    last = last or whole
    return f"{first} {last}".strip(), last if first else ""


def _role(cell: str) -> Role | None:
    if not cell:
        return None
    for role, words in _ROLE_WORDS.items():
        if match_key(cell) in words.split():
            return role
    raise Declined(say("'{text}' is not a role. Use student, assistant or teacher.", text=cell))


def _merged(first: RosterPerson, again: RosterPerson) -> RosterPerson:
    """Some lists have one row for each of a person's groups."""
    is_alike = (first.number, first.role) == (again.number, again.role)
    if not (is_alike and is_same_name(first.name, again.name)):
        raise Declined(
            say(
                "{login} is also on line {number}, with other details.",
                login=again.login,
                number=first.line,
            )
        )
    return replace(first, groups=tuple(sorted({*first.groups, *again.groups})))
