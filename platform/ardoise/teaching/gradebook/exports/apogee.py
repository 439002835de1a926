"""Fills in `Note` and `Bareme` in Apogée's own file, and says who needs a second look."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fnmatch import fnmatchcase
from fractions import Fraction

from ardoise.accounts.people import MAX_FIELD_LENGTH, number_key
from ardoise.base.errors import NotFound
from ardoise.base.text import folded
from ardoise.base.wording import Wording, say
from ardoise.policy.marks.inputs import WHOLE
from ardoise.policy.marks.values import AssignmentMark, Marks, MarkStatus, rounded
from ardoise.teaching.gradebook.exports.apogee_file import ApogeeFile, ApogeeStudent
from ardoise.teaching.gradebook.exports.sheets import by_name, figure
from ardoise.teaching.gradebook.grid import Grid, GridRow

USUAL_SCALE = 20

_CODES = {MarkStatus.EXCUSED: "ABJ", MarkStatus.EXEMPT: "DIS"}


class Absence(StrEnum):
    """What a student who sent nothing gets."""

    ZERO = "0"
    UNJUSTIFIED = "ABI"
    BLANK = ""


@dataclass(frozen=True)
class Remark:
    number: str
    """Or the login of a student who has none."""
    name: str
    text: Wording


@dataclass(frozen=True)
class Filled:
    content: bytes
    scale: int
    count: int
    """Of the lines that got a mark or a code."""
    left: tuple[Remark, ...]
    """Lines left as they were, and students who have none."""
    to_check: tuple[Remark, ...]

    @property
    def stamp(self) -> str:
        """Detects, at the download, any change since the teacher's report."""
        remarks = [(one.number, one.name, one.text.to("en")) for one in self.left + self.to_check]
        return hashlib.sha256(self.content + repr(remarks).encode()).hexdigest()[:24]


def fill(
    grid: Grid, content: bytes, assignment_id: str = WHOLE, absence: Absence = Absence.ZERO
) -> Filled:
    """Students are matched by number alone. Raises `Declined` if it is not Apogée's file."""
    file = ApogeeFile.read(content)
    scale = _scale(file, _mark(grid.blank, assignment_id).out_of)
    by_number = defaultdict(list)
    for row in grid.rows:
        by_number[number_key(row.student.number)].append(row)
    candidates = file.candidates()
    notes, left, to_check = {}, [], []
    for each in candidates:
        rows = by_number[number_key(each.number)]
        if obstacle := _obstacle(each, rows):
            left.append(Remark(each.number, each.name, obstacle))
            continue
        mark, name = _mark(rows[0].marks, assignment_id), rows[0].student.account.name
        if note := _note(mark, scale, absence):
            notes[each.line] = note
            to_check += [
                Remark(each.number, name, why) for why in _doubts(each, rows[0], mark, note)
            ]
        else:
            left.append(Remark(each.number, name, say("Has no mark yet.")))
    left += _unlisted(grid, candidates)
    return Filled(file.filled(notes, str(scale)), scale, len(notes), tuple(left), tuple(to_check))


def _mark(marks: Marks, assignment_id: str) -> Marks | AssignmentMark:
    mark = marks if assignment_id == WHOLE else marks.assignment(assignment_id)
    if mark is None:
        raise NotFound
    return mark


def _scale(file: ApogeeFile, out_of: Decimal) -> int:
    """Ours if the file allows it, so that each `Note` is the figure on the screen."""
    if file.setting("Bareme_modifiable") != "0" and out_of and out_of == int(out_of):
        return int(out_of)
    asked = file.setting("Bareme_saisie_note")
    return (int(asked) if asked.isdecimal() and len(asked) < 7 else 0) or USUAL_SCALE


def _obstacle(candidate: ApogeeStudent, rows: Sequence[GridRow]) -> Wording | None:
    if not rows:
        return say("None of your students has this number.")
    if len(rows) > 1:
        logins = ", ".join(row.student.account.login for row in rows)
        return say("Several students have this number: {logins}.", logins=logins)
    return say("The file carries over an earlier mark.") if candidate.is_carried_over else None


def _note(mark: Marks | AssignmentMark, scale: int, absence: Absence) -> str:
    if mark.standing is MarkStatus.NOT_SENT:
        return absence.value
    if mark.standing is MarkStatus.MARKED and mark.share is not None:
        return figure(rounded(mark.share * Fraction(scale)))
    return _CODES.get(mark.standing, "")


def _doubts(
    candidate: ApogeeStudent, row: GridRow, mark: Marks | AssignmentMark, note: str
) -> Iterator[Wording]:
    if not _is_same_name(candidate.name, row.student.account.name):
        yield say("In the file, this number is that of {name}.", name=candidate.name)
    if mark.is_pending:
        yield say("An answer awaits its mark.")
    if mark.standing is not MarkStatus.MARKED:
        yield say("Has no marked work, and gets {note}.", note=note)
    if candidate.note and candidate.note.replace(",", ".") != note:
        yield say("{note} replaces {old}.", note=note, old=candidate.note)
    if row.student.is_self_enrolled:
        yield say("Joined with a code, and typed this number themselves.")


def _is_same_name(listed: str, ours: str) -> bool:
    """Two words in common, in any order. A letter that is not UTF-8 stands for any."""
    theirs, own = (
        set(re.findall(r"[\w\ufffd]+", folded(name[:MAX_FIELD_LENGTH]))) for name in (listed, ours)
    )
    patterns = [word.replace("\ufffd", "?*") for word in theirs]
    shared = sum(any(fnmatchcase(word, pattern) for word in own) for pattern in patterns)
    return shared >= min(2, len(theirs), len(own))


def _unlisted(grid: Grid, candidates: Sequence[ApogeeStudent]) -> Iterator[Remark]:
    listed = {number_key(each.number) for each in candidates}
    for student in (row.student for row in by_name(grid)):
        if not student.number:
            why = say("Has no student number in the class list.")
            yield Remark(student.account.login, student.account.name, why)
        elif number_key(student.number) not in listed:
            yield Remark(student.number, student.account.name, say("Is not in the file."))
