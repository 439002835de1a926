"""Teams as students, staff and authors meet them."""

import pytest

from ardoise.base.wording import Declined
from ardoise.publishing.editing.assignment_form import read_assignment, with_assignment
from ardoise.publishing.editing.date_shift import with_dates_shifted
from ardoise_graders.items.course_file import CourseFile
from ardoise_graders.items.folder import Folder

from tests.builders.teams import OUTLINE, TEAMS

pytestmark = pytest.mark.site("teams")


def test_students_form_a_team_and_read_each_other_s_answers(visit, send, people):
    ada, bob = visit("ada"), visit("bob")
    assert "You have no teammate yet" in ada.open("project/one").words
    invited = ada.get("assignments/project/team").press("Invite", login="bob")
    assert "Sample Bob" not in invited.words
    assert "A team has invited you" in bob.read("assignments/project")
    bob.get("assignments/project/team").press("Accept")
    assert "Team 1: Sample Ada, Sample Bob." in bob.open("project/one").words
    sent = send("ada", "project/one", "1")
    assert "Sent by Sample Ada" in bob.read(f"/submissions/{sent.id}")
    assert "Team 1" in bob.read(f"marks/{people['bob'].id}/project/one")
    assert "only staff can now change" in bob.read("assignments/project/team")


def test_staff_confirm_what_a_move_does_to_marks(visit, teams, send, people):
    teacher = visit("teacher")
    send("ada", "project/one", "1")
    ticked = [people[each].id for each in ("ada", "bob")]
    asked = teacher.post("assignments/project/teams", student=ticked, to="new")
    assert (asked.status, teams.mates("bob")) == (422, set())
    assert "Sample Bob: the mark goes from — to 1" in asked.words
    listed = asked.press("Confirm the move", student=ticked)
    assert teams.mates("bob") == {"ada", "bob"}
    assert "Sample Ada" in teacher.get(listed.link("/marks/")).words


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        ("mode: exam, teams: {size: 2}", "An exam is sat alone"),
        ("teams: {size: 2}", 'write "mode: homework"'),
        ("mode: homework, teams: {size: 1}", "size"),
        ("mode: homework, teams: 3", "teams"),
        ("mode: homework, teams: {size: 2, until: soon}", '"soon"'),
        ("mode: homework, teams: {size: 2, until: 2027-03-02}", "no time zone"),
        (
            "mode: homework, teams: {size: 2, formed_by: teacher, until: 2027-03-02}",
            "students form",
        ),
        ("mode: homework, due: 2027-03-01, teams: {size: 2, until: 2027-03-02}", "comes after"),
    ],
)
def test_check_says_what_is_wrong_with_teams(tmp_path, keys, told):
    (tmp_path / "course.yaml").write_text(f"id: c\nassignments: [{{id: a, items: [b], {keys}}}]")
    course = CourseFile(Folder(tmp_path))
    course.outline({"b": "b.md"}, None)
    assert told in str(course.problems[0])


def test_the_editor_keeps_sets_shifts_and_removes_teams():
    def edited(text, name, **changes):
        return with_assignment(text, name, read_assignment(text, name).values | changes, False)

    assert TEAMS in edited(OUTLINE, "project", attempts="5")
    assert "{size: 4, until: 2027-03-11}" in edited(OUTLINE, "project", size="4")
    assert edited(OUTLINE, "project", size="") == OUTLINE.replace(TEAMS, "")
    assert "until: 2027-03-18" in with_dates_shifted(OUTLINE, "2027-03-18")
    wanted = {"size": "2", "formed_by": "students", "until": "2027-03-02 10:00"}
    assert (
        wanted.items() <= read_assignment(edited(OUTLINE, "solo", **wanted), "solo").values.items()
    )
    open_ended = read_assignment(edited(OUTLINE, "project", until=""), "project").values
    assert (open_ended["formed_by"], open_ended["until"]) == ("students", "")
    with pytest.raises(Declined, match="Only homework"):
        edited(OUTLINE, "project", mode="practice")


@pytest.mark.parametrize("change", ["starts one", "is placed", "is taken out"])
def test_an_open_page_still_saves_after_a_change_of_team(visit, teams, change):
    if change == "is taken out":
        teams.form("bob", "ada")
    ada = visit("ada")
    page = ada.open("project/why")
    if change == "starts one":
        teams.form("ada", "bob")
    else:
        teams.move("ada", *["bob"] * (change == "is placed"))
    ada.send(page, "Typed meanwhile.", do="save")
    assert ada.open("project/why").answer == "Typed meanwhile."


def test_two_members_who_type_at_once_lose_neither_text(visit, teams):
    teams.form("ada", "bob")
    ada, bob = visit("ada"), visit("bob")
    hers, his = ada.open("project/why"), bob.open("project/why")
    ada.send(hers, "Hers.", do="save")
    assert "A teammate, or another tab of yours," in bob.send(his, "His.", do="save").words
    page = ada.open("project/why")
    kept = ada.get(page.link("/drafts/"))
    assert (page.answer, "His." in kept.words) == ("Hers.", True)
    assert kept.press("Replace my team’s draft with this answer").answer == "His."


def test_a_smaller_size_keeps_the_teams_and_flags_them(visit, teams, rule):
    teams.form("ada", "bob", "amy")
    teacher = visit("teacher")
    assert "more than" not in teacher.read("assignments/project/teams")
    rule("size: 3", "size: 2")
    assert "It has more than 2 members" in teacher.read("assignments/project/teams")
    assert teams.mates("ada") == {"ada", "bob", "amy"}
