"""The demo's people. All are made up, and their names say so."""

from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.listing import RosterPerson

_GROUPS = ("TP A", "TP B")
_GIVEN_NAMES = (
    "Ada Basile Chloé Driss Élise Farid Gaëlle Hugo Inès Jules Kenza Léo "
    "Maya Noé Océane Pablo Quitterie Rayan Salomé Tom Ulysse Violette Wassim Yuna"
).split()

VISITORS = (
    RosterPerson(0, "student", "Démo étudiant", "00001000", _GROUPS[:1], Role.STUDENT),
    RosterPerson(0, "assistant", "Démo assistant", groups=_GROUPS[:1], role=Role.ASSISTANT),
    RosterPerson(0, "teacher", "Démo enseignant", role=Role.TEACHER),
)
SAMPLES = tuple(
    RosterPerson(
        0, f"exemple-{rank:02}", f"Exemple {name}", f"{1000 + rank:08}", (_GROUPS[rank % 2],)
    )
    for rank, name in enumerate(_GIVEN_NAMES, 1)
)
