"""What a column holds, going by its title."""

import re
from enum import StrEnum

from ardoise_graders.base.accents import without_accents


class Field(StrEnum):
    LOGIN = "login"
    EMAIL = "email"
    NUMBER = "number"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    GROUP = "group"
    ROLE = "role"


# As `match_key` gives them, best first: Canvas has both "SIS User ID" and its own "ID".
_TITLES = {
    Field.LOGIN: "login username sisloginid loginid nomdutilisateur nomutilisateur "
    "identifiantdeconnexion identifiantdeconnexionsis idsisdeconnexion iddeconnexionsis "
    "iddeconnexion identifiant netid anmeldename nombredeusuario",
    Field.EMAIL: "email emailaddress mail courriel adressedecourriel adressecourriel adresseemail "
    "adressemail adresseelectronique adressemessagerie courrierelectronique mel adressemel "
    "emailadresse direcciondecorreo correo correoelectronico",
    Field.NUMBER: "number studentnumber idnumber sisuserid sisid studentid studentno codeetudiant "
    "numeroetudiant netudiant noetudiant numetudiant idetudiant numerodidentification "
    "idutilisateursis identifiantutilisateursis identifiantsis codeapogee numeroapogee numapogee "
    "napogee noapogee codetu codeetu numetu netu apola01code matricule numeromatricule nmatricule "
    "numerodossier ndossier codenip nip matrikelnummer idnummer numerodeid numero",
    Field.NAME: "fullname nomcomplet studentname nometprenom nomprenom nomprenoms prenomnom "
    "prenometnom prenomnomfamille nomfamilleprenom firstnamelastname lastnamefirstname "
    "firstnamesurname student etudiant etudiante eleve",
    Field.FIRST_NAME: "firstname firstnames givenname givennames forename forenames prenom prenoms "
    "prenom1 libpr1ind apola03prenom vorname nombre",
    # A lone "Name" is the whole name, and beside "First name" the last: both read the same.
    Field.LAST_NAME: "lastname surname familyname nomdefamille nom noms name nomusuel nomdusage "
    "nompatronymique nomnaissance libnompatind apola02nom nachname apellidos apellido",
    Field.GROUP: "group groups groupe groupes groupname group1 nomgroupe groupetp grouptp grptp "
    "grtp groupetd grouptd grptd grtd labgroup tutorialgroup codegroupe numerogroupe ngroupe grp "
    "section sections gruppe gruppen grupo grupos",
    Field.ROLE: "role roles role1 rolle rol",
}
_RANKS = {
    title: (field, rank)
    for field, titles in _TITLES.items()
    for rank, title in enumerate(titles.split())
}
_GRAMMAR = frozenset("d de du e l la le of s the".split())
# Only words that leave it the person's own: a "Tutor email" is someone else's.
_QUALIFIERS = _GRAMMAR | frozenset(
    "campus eleve ent etu etudiant etudiante institutional institutionnel institutionnelle "
    "primary principal principale school student univ universitaire university usuel".split()
)


def match_key(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return "".join(filter(str.isalnum, without_accents(text.casefold())))


def meaning(title: str) -> tuple[Field, tuple[int, int]] | None:
    """The field, and a rank: among titles for one field, the lowest is the surest."""
    words = [match_key(word) for word in re.split(r"[\W_]+", title)]
    for looseness, ignored in enumerate(((), _GRAMMAR, _QUALIFIERS)):
        if known := _RANKS.get("".join(word for word in words if word not in ignored)):
            return known[0], (looseness, known[1])
    return None
