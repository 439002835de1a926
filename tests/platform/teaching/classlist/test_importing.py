import pytest
from sqlalchemy import select

from ardoise.storage.models import Base
from ardoise.teaching.classlist.importing import MAX_LIST_BYTES, MAX_PEOPLE
from ardoise.teaching.gradebook.exports.files import ExportFormat

from tests.builders.pages import CLASS_PAGE, attached
from tests.platform.teaching.classlist.roster.test_reading import workbook

LIST = (
    "N° étudiant;NOM;Prénom;Courriel;Groupe;Naissance\n"
    "0012;EXEMPLE;Léo;Leo@example.org;TP A;Tombouctou\n"
    "0013;EXEMPLE;Léo;leo2@example.org;TP B;Zanzibar\n"
)


@pytest.fixture
def preview(teacher):
    def preview(content, name="class.csv"):
        given = (
            {"pasted": content} if isinstance(content, str) else {"file": attached(content, name)}
        )
        return teacher.get(f"{CLASS_PAGE}/import").press("Preview the list", **given)

    return preview


def everything_stored(site):
    with site.database.reading() as session:
        return repr([session.execute(select(table)).all() for table in Base.metadata.sorted_tables])


def test_a_preview_stores_nothing_and_an_import_no_unused_column(preview, site, members, teacher):
    before = everything_stored(site)
    page = preview(LIST.encode())
    assert "2 to enrol" in page.text
    assert everything_stored(site) == before
    assert "Enrolled: 2" in page.press("Import this list").text
    assert "Tombouctou" not in everything_stored(site)
    one, other = members()["leo@example.org"], members()["leo2@example.org"]
    assert (one.given_name, one.family_name, one.groups) == ("Léo", "EXEMPLE", ("TP A",))
    assert (one.number, other.number) == ("0012", "0013")


def test_importing_again_makes_no_duplicate_even_under_other_logins(preview, members):
    page = preview(LIST)
    page.press("Import this list")
    before = members()
    page.press("Import this list")
    for again in (LIST, "login,name,email\nlexemple,Léo Exemple,leo@example.org\n"):
        assert "nothing to import" in preview(again).text
    assert members() == before


def test_a_longer_list_adds_only_the_latecomer(preview, members):
    preview(LIST).press("Import this list")
    page = preview(LIST + "0014;EXEMPLE;Zoé;zoe@example.org;TP A;\n").press("Import this list")
    assert ("Enrolled: 1. Updated: 0." in page.text, len(members())) == (True, 7)


def test_an_encoding_is_asked_for_and_can_be_corrected(preview, members):
    page = preview(LIST.encode("cp1252"))
    assert (page.status, "The file is not UTF-8 text." in page.text) == (400, True)
    page = page.press("Update the preview", encoding="mac_roman")
    assert "LÈo" in page.text
    page.press("Update the preview", encoding="cp1252").press("Import this list")
    assert members()["leo@example.org"].account.name == "Léo EXEMPLE"


def test_cells_without_titles_are_mapped_by_hand(preview, members):
    page = preview("Exemple, Zoé\t042\tA, B\nExemple, Léa\t043\tB\n")
    assert "Say which column" in page.text
    page = page.press("Update the preview", column0="name", column1="number", column2="number")
    assert "Two columns are read as the same thing" in page.text
    page.press("Update the preview", column2="group").press("Import this list")
    assert (members()["042"].account.name, members()["042"].groups) == ("Exemple, Zoé", ("A", "B"))


def test_unknown_titles_are_set_apart_by_choosing_their_line(preview, members):
    page = preview("Wer;Post\nZoé;zoe@example.org\n").press("Update the preview", header="1")
    page.press("Update the preview", column0="name", column1="email").press("Import this list")
    assert members().keys() - {"ada", "bob", "assistant", "teacher"} == {"zoe@example.org"}


def test_only_what_was_previewed_is_imported(preview, members):
    page = preview(LIST).press("Import this list", column3="")
    assert "have changed since the preview" in page.text
    assert len(members()) == 4
    page.press("Import this list")
    assert members()["0012"].email == ""


def test_a_sheet_of_a_workbook_can_be_chosen(preview, members):
    page = preview(workbook([["login"], ["zoe"]], [["login"], ["leo"]]), "class.xlsx")
    page.press("Update the preview", table="2").press("Import this list")
    assert members().keys() & {"zoe", "leo"} == {"leo"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: workbook([["login"], ["zoe"]]), "This is a workbook, not a text file"),
        (lambda: b"", "This list is empty"),
        (lambda: b"a" * (MAX_LIST_BYTES + 1), "at most 5 MB"),
        (lambda: "login\n" + "".join(f"s{n}\n" for n in range(MAX_PEOPLE + 1)), "10000 people"),
        (lambda: "login\n" + "s\n" * 100_001, "10000 people"),
        (lambda: "login,role\nzoe,<b>boss\n", "Line 2: '<b>boss' is not a role"),
        (lambda: "login,role\nteacher,student\n", "no teacher left"),
    ],
)
def test_a_refused_list_gets_one_message_and_no_button(preview, content, cause):
    page = preview(content())
    assert (page.status, page.text.count(cause)) == (400, 1)
    assert "Import this list" not in page.text


def test_a_refusal_is_in_the_teachers_language(preview, teacher):
    page = teacher.get(f"{CLASS_PAGE}/import")
    teacher.client.set_cookie("language", "fr")
    assert (
        "Ligne 2 : « x » n’est pas un rôle"
        in page.press("Preview the list", pasted="login,role\nzoe,x").text
    )


def test_changes_are_shown_and_nobody_is_restored(preview, teacher, page_of, members):
    teacher.get(page_of("bob")).press("Withdraw from the class")
    page = preview("login,name,group\nada,,B\nbob,,\nada2,Sample Assistant,\n")
    for remark in ("Groups A → B", "Stays withdrawn", "assistant, in the class, has this name"):
        assert remark in page.text
    page.press("Import this list")
    assert (members()["ada"].groups, members()["bob"].is_withdrawn) == (("B",), True)


def test_each_of_our_own_exports_changes_nothing(preview, teacher):
    preview(LIST + "0014;=1+1;@Zoé;zoe@example.org;-A, B;\n").press("Import this list")
    for layout in ExportFormat:
        export = teacher.client.get(f"/courses/algebra/exports/file?layout={layout}&items=on")
        assert "0 to enrol 0 to update 5 unchanged" in preview(export.data, layout).text, layout


def test_real_layouts_give_one_class(preview, members, outside_files):
    def given(name):
        return preview((outside_files / "rosters" / f"{name}.csv").read_bytes())

    given("moodle-fr").press("Import this list")
    registrar = given("registrar-excel-fr").press("Update the preview", encoding="cp1252")
    for page in (given("moodle-en"), given("canvas"), registrar):
        assert "nothing to import" in page.text
    given("apogee").press("Import this list")
    assert len(members()) == 4 + 4 + 9
