import html
import re

import pytest

from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.exports.apogee import Absence, fill
from ardoise.teaching.gradebook.exports.apogee_file import MAX_FILE_BYTES
from ardoise.teaching.gradebook.grid import staff_grid
from ardoise_graders.base.results import Status

from tests.builders.pages import attached

FILE = (
    "Libelle_objet;Algèbre\r\nBareme_saisie_note;100\r\nBareme_modifiable;{}\r\n\r\n"
    "XX_ETUDIANTS_XX\r\nCode_etudiant;Nom_patronymique;Prenom;Note;Bareme;Note_reportee\r\n"
    '007;"SAMPLE; ""A""";Ada;{};0\r\n'
    "8;SAMPLE;Bob;{};0\r\n0100;SAMPLE;Léo;;;0\r\n009;SAMPLE;Ève;{};0"
)
BLANK = FILE.format(1, ";", ";", ";")


@pytest.fixture
def filled(site, people, store, decide):
    store("ada", "homework/two", Status.GRADED, 1.0)
    decide("bob", "homework", "excuse")
    decide("bob", "exam", "exempt")

    def filled(text, *options):
        return fill(staff_grid(site, people["teacher"], "algebra"), text.encode(), *options)

    return filled


def test_notes_are_on_our_scale_unless_the_file_fixes_its_own(filled):
    for is_free, options, notes in [
        (1, (), ("4.44;20", "ABJ;20", "0;20")),
        (0, (), ("22.22;100", "ABJ;100", "0;100")),
        (1, ("exam", Absence.UNJUSTIFIED), ("ABI;3", "DIS;3", "ABI;3")),
        (1, ("homework", Absence.BLANK), ("2;3", "ABJ;3", ";")),
    ]:
        content = filled(FILE.format(is_free, ";", ";", ";"), *options).content
        assert content.decode() == FILE.format(is_free, *notes)


def test_whatever_is_doubtful_is_listed(site, filled, store):
    others = [RosterPerson(0, "kim", "Sample Kim"), RosterPerson(1, "lou", "Sample Lou", "55")]
    import_people(site, "algebra", others)
    store("ada", "exam/three")
    done = filled(FILE.format(1, "12;20", ";", "15;20").removesuffix("0") + "1")
    assert done.content.decode().endswith("Ève;15;20;1")
    assert [(each.name, str(each.text)) for each in done.left] == [
        ("Léo SAMPLE", "None of your students has this number."),
        ("Ève SAMPLE", "The file carries over an earlier mark."),
        ("Sample Kim", "Has no student number in the class list."),
        ("Sample Lou", "Is not in the file."),
    ]
    assert [str(each.text) for each in done.to_check] == [
        "An answer awaits its mark.",
        "4.44 replaces 12.",
        "Has no marked work, and gets ABJ.",
    ]


def test_a_number_that_is_someone_elses_in_the_file_is_pointed_out(site, people):
    grid = staff_grid(site, people["teacher"], "algebra")
    for name, encoding, is_doubtful in [
        ("SAMPLE;EVE", "utf-8", False),
        ("SAMPLE;Ève-Marie", "cp1252", False),
        (";", "utf-8", False),
        ("SAMPLE;Léo", "cp1252", True),
        ("OTHER;Ève", "utf-8", True),
    ]:
        text = f"Code_etudiant;Nom_patronymique;Prenom;Note;Bareme\n9;{name};;"
        doubts = [str(each.text) for each in fill(grid, text.encode(encoding)).to_check]
        assert any("this number is that of" in each for each in doubts) == is_doubtful, name


def test_a_file_saved_again_by_a_spreadsheet_is_filled_in_alike(filled):
    for layout in [
        # Titles in another order and spelling.
        "NOTE ; Bareme;Code etudiant;note_reportee\n{};007;0\n15;20;8;1\n",
        # Whole numbers with a decimal point.
        "Code_etudiant;Note;Bareme;Note_reportee\n7.0;{};0.0\n8.0;15;20;1.0\n",
        # A line break in a name, and quotation marks that open nothing.
        'Code_etudiant;Prenom;Note;Bareme\n98;B"b;;\n99;"B;;\n007;"Ada\nAnn";{}\n',
        'Code_etudiant;Prenom;Note;Bareme\n99;"B;;\n007;"";{}\n',
    ]:
        assert filled(layout.format(";")).content.decode() == layout.format("4.44;20")


def download_from(teacher, report):
    hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', report.html)
    return teacher.post("exports/apogee/file", **{k: html.unescape(v) for k, v in hidden})


def through_the_pages(teacher, content):
    report = teacher.post("exports/apogee", file=attached(content, "notes.csv"))
    return report.html, download_from(teacher, report).data


def test_the_download_is_the_file_whose_report_was_read(teacher, filled, decide):
    report = teacher.post("exports/apogee", file=attached(BLANK.encode(), "notes.csv"))
    decide("ada", "exam", "set", "3")
    again = download_from(teacher, report)
    assert (again.status, "Nothing was downloaded" in again.html) == (409, True)
    assert download_from(teacher, again).html == FILE.format(1, "17.78;20", "ABJ;20", "0;20")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig"])
def test_every_other_byte_comes_back_as_it_was(teacher, filled, encoding):
    report, content = through_the_pages(teacher, BLANK.encode(encoding))
    assert "3 lines are filled in, with marks out of 20." in report
    assert "0100" in report
    assert content == FILE.format(1, "4.44;20", "ABJ;20", "0;20").encode(encoding)


def test_a_real_file_is_filled_in(site, teacher, decide, outside_files):
    import_people(site, "algebra", [RosterPerson(0, "ada", "", "20190002")], has_consent=True)
    decide("ada", "exam", "set", "2")
    original = (outside_files / "rosters" / "apogee.csv").read_bytes()
    expected = original.replace(b"FIRSTNAME_2;N;;;0", b"FIRSTNAME_2;N;8.89;20;0")
    assert through_the_pages(teacher, original)[1] == expected != original


def test_another_file_is_refused_with_the_cause(teacher):
    for content, cause in [
        (b"", "Choose the file"),
        (b"login,name\nada,Sample Ada\n", "no row with Code_etudiant"),
        (BLANK.encode("utf-16"), "UTF-16"),
        (b"Code_etudiant;Note;Bareme\r\n", "lists no student"),
        (b"x" * (MAX_FILE_BYTES + 1), "at most 1 MB"),
    ]:
        reply = teacher.post("exports/apogee", file=attached(content, "notes.csv"))
        assert (reply.status, cause in reply.html) == (422, True)
