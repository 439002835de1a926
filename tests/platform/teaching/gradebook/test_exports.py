import csv
import io

import openpyxl
import pytest

from ardoise.accounts.people import members_of
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.base.results import Status

OURS = ("marks.xlsx", "excel-fr.csv", "excel-en.csv", "grades.csv")


@pytest.fixture
def marked(store, decide):
    store("ada", "homework/two", Status.GRADED, 2 / 3)
    store("ada", "exam/three", Status.GRADED, 1.0)
    store("bob", "homework/one", Status.GRADED, 0.5)
    decide("bob", "homework/two", "excuse")
    store("bob", "exam/three")
    decide("eve", "homework", "exempt")


def download(teacher, layout):
    return teacher.get(f"exports/file?layout={layout}").data


def cells(content, layout):
    if layout.endswith(".xlsx"):
        return [list(row) for row in openpyxl.load_workbook(io.BytesIO(content)).active.values]
    separator = ";" if "-fr" in layout else ","
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def test_each_layout_has_the_figures_of_the_screen(teacher, marked, command):
    assert [row[-1].split()[0] for row in teacher.rows()] == ["16.3", "3.33", "0"]
    assert download(teacher, "excel-en.csv").decode().splitlines() == [
        "\ufefflogin,name,number,group,Homework (/3),Exam (/3),Total (/20),Remarks",
        "ada,Sample Ada,007,A,1.33,3,16.3,",
        "bob,Sample Bob,008,B,1.5,pending,3.33,Homework: scaled up from 0.5 out of 1. "
        "Exam: an answer awaits its mark. Total: an answer awaits its mark.",
        "eve,Sample Ève,009,,exempt,,0,",
    ]
    french = download(teacher, "excel-fr.csv").decode().splitlines()
    assert french[0].startswith("\ufeffIdentifiant;Nom;Numéro;Groupe;Homework (/3);")
    assert french[1::2] == ["ada;Sample Ada;007;A;1,33;3;16,3;", "eve;Sample Ève;009;;dispensé;;0;"]
    workbook = cells(download(teacher, "marks.xlsx&items=on"), "marks.xlsx")
    assert workbook[0][4:7] == ["Homework · One (/1)", "Homework · Two (/2)", "Homework (/3)"]
    assert workbook[1] == ["ada", "Sample Ada", "007", "A", None, 1.33, 1.33, 3, 3, 16.3, None]
    assert download(teacher, "moodle.csv").decode().splitlines() == [
        "ID number,Email address,Username,Full name,Homework (/100),Exam (/100),Total (/100)",
        "007,ada@example.org,ada,Sample Ada,44.44,100,81.48",
        "008,bob,bob,Sample Bob,50,-,16.67",
        "009,eve,eve,Sample Ève,-,-,0",
    ]
    assert download(teacher, "moodle-points.csv").decode().splitlines() == [
        "ID number,Email address,Username,Full name,Homework (/3),Exam (/3),Total (/20)",
        "007,ada@example.org,ada,Sample Ada,1.33,3,16.3",
        "008,bob,bob,Sample Bob,1.5,-,3.33",
        "009,eve,eve,Sample Ève,-,-,0",
    ]
    assert download(teacher, "canvas.csv").decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework,Exam",
        "Points Possible,,,,,3,3",
        '"Ada, Sample",,007,ada,A,1.33,3',
        '"Bob, Sample",,008,bob,B,1.5,',
        '"Ève, Sample",,009,eve,,EX,',
    ]
    printed = command("grades", "algebra")
    assert printed.stdout.splitlines() == [
        "login,name,number,group,homework,exam,total",
        "ada,Sample Ada,007,A,1.33,3,16.3",
        "bob,Sample Bob,008,B,1.5,,3.33",
        "eve,Sample Ève,009,,,,0",
    ]
    assert "await a score: bob" in printed.stderr
    assert download(teacher, "grades.csv").decode() == printed.stdout


def test_with_no_scale_an_excused_student_is_not_marked_down_in_any_file_or_the_api(
    site, edit, course_folder, store, decide, teacher, api
):
    for line in ("scale: 20", "weight: 1", "weight: 2"):
        edit("course.yaml", line, "")
    publish_folder(site, course_folder, has_consent=True)
    for path in ("homework", "exam"):
        decide("eve", path, "excuse")
    store("bob", "homework/one", Status.GRADED, 1.0)
    store("bob", "exam/three", Status.GRADED, 1 / 3)
    decide("bob", "homework/two", "excuse")

    def read(login):
        students = api(login).get("/api/v1/courses/algebra/grades").json["students"]
        return [(one["marks"]["homework"], one["marks"]["exam"], one["total"]) for one in students]

    assert read("teacher") == [(None, None, 0), (3, 1, 3), (None, None, None)]
    assert read("bob") == [(3, None, 3)], "the exam is withheld, and so out of his total"
    plain, excel = (cells(download(teacher, one), "") for one in ("grades.csv", "excel-en.csv"))
    assert [row[4:] for row in plain[2:]] == [["3", "1", "3"], ["", "", ""]]
    assert [row[4:7] for row in excel[2:]] == [["3", "1", "3"], ["excused"] * 3]


def test_canvas_reads_each_heading_as_a_title(site, course_folder, teacher):
    headings = {
        "Final Grade": "Final grade [a0]",
        "Final grade": "Final grade [a1]",
        "Unposted Current Score, Override Status": "Unposted Current score, Override status",
        "Exam (2026)": "Exam [2026]",
        "Exam (2026) again": "Exam (2026) again",
        "Section": "Section [a5]",
        "1,2": "1,2 [a6]",
    }
    listed = [
        f"{{id: a{n}, title: '{title}', mode: homework, items: [one]}}"
        for n, title in enumerate(headings)
    ]
    outline = f"title: Algebra\ntimezone: UTC\nassignments: [{', '.join(listed)}]"
    (course_folder / "course.yaml").write_text(outline, encoding="utf-8")
    publish_folder(site, course_folder, has_consent=True)
    assert cells(download(teacher, "canvas.csv"), "")[0][5:] == list(headings.values())


def test_an_export_can_be_of_one_group(teacher):
    assert [row[0] for row in cells(download(teacher, "grades.csv&group=B"), "")] == [
        "login",
        "bob",
    ]
    assert teacher.get("exports/file?layout=other").status == 404


@pytest.fixture
def odd_names(site):
    names = ["=1+1", "Sample;@SUM(1)", "Sample,+1", "-2", "#N/A"]
    odd = [RosterPerson(n, f"s{n}", name, f"00{n}0", ("+A", "-B")) for n, name in enumerate(names)]
    import_people(site, "algebra", odd)


def test_no_cell_is_a_formula_whichever_way_a_file_is_split(teacher, odd_names):
    for layout in ("excel-fr.csv", "excel-en.csv", "grades.csv", "moodle.csv", "canvas.csv"):
        content = download(teacher, layout)
        found = {cell for way in ("-fr", "-en") for row in cells(content, way) for cell in row}
        assert any("1+1" in cell for cell in found)
        assert {cell for cell in found if cell.lstrip().startswith(tuple("=+-@"))} <= {"-"}
    sheet = openpyxl.load_workbook(io.BytesIO(download(teacher, "marks.xlsx"))).active
    assert {cell.data_type for cell in sheet["B"]} == {"s"}
    assert "=1+1" in [cell.value for cell in sheet["B"]]


def test_our_own_export_imported_as_a_class_list_changes_nothing(
    site, teacher, marked, odd_names, command, tmp_path
):
    def the_class():
        with site.database.reading() as session:
            return members_of(session, "algebra")

    before = the_class()
    for layout in OURS:
        (tmp_path / layout).write_bytes(download(teacher, layout))
        reply = command("roster", "algebra", tmp_path / layout, "--yes")
        assert reply.exit_code == 0, reply.output
        assert the_class() == before, layout


@pytest.mark.parametrize("layout", ["moodle.csv", "moodle-points.csv", "canvas.csv"])
def test_an_lms_gets_no_column_that_is_not_in_the_total(site, edit, course_folder, teacher, layout):
    edit("course.yaml", "weight: 1", "weight: 0")
    publish_folder(site, course_folder, has_consent=True)
    headings = download(teacher, layout).decode().splitlines()[0]
    assert ("Homework" in headings, "Exam" in headings) == (False, True)
