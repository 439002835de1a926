import io
from zipfile import ZipFile

import pytest

from ardoise.runtime.course import ItemRef
from ardoise.teaching.similarity.reports import exercise_report

from tests.builders.files import PROJECT, REPORT
from tests.builders.sample_programs import disguised, sample_program
from tests.builders.teams import PEOPLE

pytestmark = pytest.mark.site("projects")

OUTLINE = """
timezone: UTC
assignments:
  - {id: project, mode: homework, due: 2027-03-12 18:00, teams: {size: 3}, items: [code, report]}
"""
CODE = ItemRef("algebra", "project", "code")
PAGE = "similar/project/code"
PROGRAM = sample_program("project")


@pytest.fixture(scope="session")
def projects_site(prepare_site):
    files = {"course.yaml": OUTLINE, "code.md": PROJECT, "report.md": REPORT}
    return prepare_site(files, None, people=PEOPLE)


@pytest.fixture
def sends(hand_in):
    def sends(login, program=PROGRAM, **others):
        hand_in(login, "project/code", {"main.py": program.encode(), **others})

    return sends


@pytest.fixture
def pairs(site, people):
    def pairs(login="teacher"):
        clusters = exercise_report(site, people[login], CODE)[1].clusters
        return [
            (pair.first.student.account.login, pair.second.student.account.login)
            for cluster in clusters
            for pair in cluster.pairs
        ]

    return pairs


def test_a_team_s_files_are_compared_as_one_answer(teams, sends, compare, pairs, visit):
    teams.move("ada", "amy")
    sends("amy", **{"notes.txt": b"Not code", "tools.py": "# Café\r\nA = 1\r\n".encode("cp1252")})
    sends("bob", disguised(PROGRAM), **{"broken.ipynb": b"{"})
    compare(CODE)
    assert (pairs(), pairs("assistant")) == ([("team-1", "bob")], [])
    teacher = visit("teacher")
    listed = teacher.get(PAGE)
    assert "1 answer is left out, or a part of it" in listed.words
    page = teacher.get(listed.soup.select_one(".cluster a")["href"])
    assert "Sample Ada, Sample Amy (team-1)" in page.words
    assert [each.text for each in page.soup.select(".file")] == ["main.py", "tools.py", "main.py"]
    assert "# Café" in page.words
    assert teacher.get("similar/project/report").status == 404


def test_teammates_past_or_present_are_never_a_pair(teams, sends, compare, pairs):
    teams.move("ada", "amy")
    sends("ada")
    teams.move("amy", to=teams.ALONE)
    sends("amy", disguised(PROGRAM))
    for login in ("bob", "ben"):
        sends(login, sample_program("theirs"))
    compare(CODE)
    assert pairs() == [("bob", "ben")]
    teams.move("bob", "ben")
    assert pairs() == []
    compare(CODE)
    assert pairs() == []


def test_each_member_s_folder_has_the_team_s_files_under_their_names(teams, sends, visit):
    teams.move("ada", "bob")
    sends("bob", **{"../my tools.h": b"\xff"})
    with ZipFile(io.BytesIO(visit("assistant").get("exports/answers?of=project").data)) as zipped:
        folder = "Sample_Ada_ada/code"
        assert zipped.namelist() == [f"{folder}/main.py", f"{folder}/my tools.h", "index.csv"]
        assert zipped.read(f"{folder}/my tools.h") == b"\xff"
