"""Finds the header, and what each column holds."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType

from ardoise.accounts.roster.tables import BadRoster, Line, Table, on_line
from ardoise.wording import say

MAX_TITLE_ROWS = 200


class Field(StrEnum):
    LOGIN = "login"
    EMAIL = "email"
    NUMBER = "number"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    GROUP = "group"
    ROLE = "role"


IDENTIFYING = (Field.LOGIN, Field.EMAIL, Field.NUMBER)
"""What may serve as a login, best first."""

# As `folded` gives them, best first: Canvas has both "SIS User ID" and its own "ID".
_HEADERS = MappingProxyType(
    {
        Field.LOGIN: "login username sisloginid loginid nomdutilisateur identifiantdeconnexion "
        "identifiantdeconnexionsis idsisdeconnexion identifiant anmeldename nombredeusuario",
        Field.EMAIL: "email emailaddress mail courriel adressedecourriel adressecourriel "
        "adresseemail adressemail adresseelectronique mel adressemel emailadresse "
        "direcciondecorreo correo correoelectronico",
        Field.NUMBER: "number studentnumber idnumber sisuserid studentid studentno codeetudiant "
        "numeroetudiant numerodetudiant netudiant noetudiant numetudiant ndetudiant nodetudiant "
        "numerodidentification idutilisateursis iddutilisateursis matricule matrikelnummer "
        "idnummer numerodeid numero",
        Field.NAME: "fullname nomcomplet studentname nometprenom nomprenom prenomnom prenometnom "
        "student etudiant eleve",
        Field.FIRST_NAME: "firstname givenname forename prenom prenoms vorname nombre",
        # A lone "Name" is the whole name, and beside "First name" the last: both read the same.
        Field.LAST_NAME: "lastname surname familyname nomdefamille nom name nomusuel nomdusage "
        "nompatronymique nachname apellidos apellido",
        Field.GROUP: "group groups groupe groupes groupetp groupedetp groupetd groupedetd "
        "labgroup section sections gruppe gruppen grupo grupos",
        Field.ROLE: "role roles rolle rol",
    }
)


@dataclass(frozen=True)
class Layout:
    table: Table
    header: Line
    columns: Mapping[Field, int]


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def find_layout(tables: Sequence[Table]) -> Layout:
    """The row that names the most columns is the header, whatever comes above it."""
    layouts = [layout for table in tables if (layout := best_layout(table))]
    if not layouts:
        raise BadRoster(
            next((table.fault for table in tables if table.fault), None)
            or say(
                "No row names a column of logins, e-mail addresses or student numbers. "
                "Add a header, such as login,name,role."
            )
        )
    if len(layouts) > 1 and layouts[0].table.sheet:
        sheets = ", ".join(repr(layout.table.sheet) for layout in layouts)
        raise BadRoster(
            say("Several sheets hold a class list ({sheets}). Save each one as CSV.", sheets=sheets)
        )
    best = max(layouts, key=lambda layout: len(layout.columns))
    if best.table.fault:
        raise BadRoster(best.table.fault)
    _refuse_twins(best)
    return best


def best_layout(table: Table) -> Layout | None:
    layouts = (Layout(table, line, named_columns(line)) for line in table.lines[:MAX_TITLE_ROWS])
    usable = (each for each in layouts if any(field in each.columns for field in IDENTIFYING))
    return max(usable, key=lambda layout: len(layout.columns), default=None)


def named_columns(line: Line) -> dict[Field, int]:
    titles = [folded(cell) for cell in line.cells]
    columns = {}
    for field, headers in _HEADERS.items():
        if header := next((each for each in headers.split() if each in titles), None):
            columns[field] = titles.index(header)
    return columns


def _refuse_twins(layout: Layout) -> None:
    titles = [folded(cell) for cell in layout.header.cells]
    for index in layout.columns.values():
        if titles.count(titles[index]) > 1:
            title = layout.header.cells[index]
            cause = say("two columns are named '{title}'. Rename or remove one.", title=title)
            raise BadRoster(on_line(layout.header.number, cause))
