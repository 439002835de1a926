"""A team has one draw, one set of attempts and one mark, wherever it is read."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from ardoise.base.errors import Refusal, Refused
from ardoise.base.wording import Declined
from ardoise.coursework import submitting
from ardoise.coursework.actions import save_draft
from ardoise.coursework.history import history, view_submission
from ardoise.coursework.item_state import open_item
from ardoise.policy.courses import own_items
from ardoise.publishing.publish import publish_folder
from ardoise.storage.backup.restoring import restore
from ardoise.storage.backup.saving import back_up
from ardoise.storage.models import AccountRow, SubmissionRow
from ardoise.storage.models.summaries import WorkSummaryRow
from ardoise.teaching.gradebook.cache import refresh
from ardoise.teaching.gradebook.cells import class_cells
from ardoise.teaching.gradebook.overriding import TypedOverride, override
from ardoise.teaching.insight.lab import watch_lab
from ardoise.teaching.marking.queue import open_item_queue
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension

from tests.builders.courses import replace_in

pytestmark = pytest.mark.site("teams")


@pytest.fixture
def points(site, people, mark):
    """Each one's mark, once it is seen to be the same in the gradebook's cache."""

    def points(*logins):
        refresh(site, "algebra")
        with site.database.reading() as session:
            cells = class_cells(session, "algebra", "project")
        marks = [mark(login, "project").points for login in logins]
        assert marks == [cells[people[login].id].points for login in logins]
        return marks

    return points


def test_members_have_the_same_items_numbers_and_draft(site, people, teams, at):
    teams.form("ada", "bob", "amy")
    save_draft(site, people["bob"], at("project/double"), "12")
    seen = set()
    for login in ("ada", "bob", "amy"):
        state = open_item(site, people[login], at("project/double"))
        items = own_items(site, people[login], "algebra", "project")
        seen.add((items, state.variant.parameters, state.draft))
    assert [draft for *_, draft in seen] == ["12"]


def test_one_member_s_answer_is_the_team_s_mark_and_nobody_else_s(teams, send, points, api):
    teams.form("ada", "bob")
    assert points("ada", "bob") == [None, None]
    sent = send("bob", "project/one", "1")
    send("ada", "solo/one", "1")
    assert points("ada", "bob", "amy") == [1, 1, None]
    readers = ("ada", "bob", "assistant", "teacher", "amy", "ben")
    found = [api(each).get(f"/api/v1/submissions/{sent.id}").status_code for each in readers]
    assert found == [200, 200, 200, 200, 404, 404]


def test_members_who_send_at_once_get_the_attempts_of_one(site, people, teams, send, at):
    teams.form("ada", "bob", "amy")

    def attempt(login):
        try:
            return send(login, "project/one", "0").state
        except Refused as refused:
            return refused.reason

    with ThreadPoolExecutor(6) as pool:
        outcomes = sorted(pool.map(attempt, ["ada", "bob", "amy"] * 2))
    assert outcomes == ["graded"] * 2 + ["no_attempts"] * 4
    assert len(history(site, people["amy"], at("project/one")).submissions) == 2


def test_a_key_is_one_member_s(teams, send):
    teams.form("ada", "bob")
    ada, again, bob = (
        send(login, "project/one", "0", idempotency_key="1").id for login in ("ada", "ada", "bob")
    )
    assert ada == again != bob


def test_an_answer_under_way_does_not_reach_a_team_just_left(teams, send, monkeypatch, points):
    teams.form("ada", "bob")
    pack = submitting.pack
    monkeypatch.setattr(submitting, "pack", lambda x: (teams.move("bob"), pack(x))[1])
    with pytest.raises(Refused) as refused:
        send("bob", "project/one", "1")
    assert (refused.value.reason, points("ada")) == (Refusal.TEAM_CHANGED, [None])


def test_an_assignment_without_teams_asks_nothing_about_them(teams, send, statements):
    teams.form("ada", "bob")
    statements.clear()
    send("ada", "solo/one", "1")
    assert statements
    assert not [each for each in statements if each.startswith("SELECT") and "team" in each]


def test_an_override_is_personal_unless_it_is_for_the_team(site, people, teams, at, decide, points):
    teams.form("ada", "bob")
    decide("ada", "project/one", "set", "0.5")
    assert points("ada", "bob") == [0.5, None]
    asked = (at("project/one"), people["ada"].id, TypedOverride("set", "1", "A sample", True))
    with pytest.raises(Declined, match="other groups"):
        override(site, people["assistant"], *asked)
    override(site, people["teacher"], *asked)
    assert points("ada", "bob", "amy") == [1, 1, None]


@pytest.mark.parametrize("departure", ["moved", "erased"])
def test_an_extension_holds_for_the_team_and_outlasts_its_member(
    site, people, teams, send, clock, points, command, departure
):
    teams.form("ada", "bob")
    clock.now += timedelta(days=3)
    send("ada", "project/one", "1")
    assert points("ada", "bob") == [0.75, 0.75]
    wish = ExtensionRequest(people["bob"].id, 2, "")
    grant_extension(site, people["teacher"], "algebra", "project", wish)
    assert points("ada", "bob") == [1, 1]
    if departure == "moved":
        teams.move("bob", "ben")
    else:
        assert command("person", "erase", "bob", "--yes").exit_code == 0
    assert points("ada") == [1]


def test_a_team_s_work_is_marked_once(site, people, teams, send, give, at, points):
    teams.form("bob", "ada")
    sent = send("bob", "project/why", "Because.")
    [paper] = open_item_queue(site, people["assistant"], at("project/why")).papers
    assert paper.author.account.name == "Sample Ada, Sample Bob"
    give(sent, "2", "1", by="assistant")
    assert points("ada", "bob") == [6, 6]


def test_a_regrade_moves_every_member_and_answers_that_count_for_nobody(
    site, people, teams, send, regrade, course_folder, points
):
    teams.form("ada", "bob")
    send("ada", "project/one", "2")
    alone = send("amy", "project/one", "2")
    teams.move("amy", to="ada")
    replace_in(course_folder / "one.md", "answer: 1\n", "answer: 2\n")
    published = publish_folder(site, course_folder)
    assert "after 2 students answered" in published.warnings[-1]
    assert len(regrade("project/one").effect.going("up")) == 3
    assert points("ada", "bob", "amy") == [1, 1, 1]
    assert view_submission(site, people["amy"], alone.id).result.score == 1


def test_an_answer_spared_for_a_former_member_is_spared_for_the_team(
    site, teams, send, regrade, course_folder, points
):
    teams.form("ada", "bob")
    send("ada", "project/one", "1")
    teams.move("bob", to=teams.ALONE)
    send("ada", "project/one", "2")
    replace_in(course_folder / "one.md", "answer: 1\n", "answer: 2\n")
    publish_folder(site, course_folder)
    regrade("project/one", nobody_loses=True)
    assert points("ada", "bob") == [1, 1]


def test_insight_counts_a_team_as_one(site, people, teams, send, report):
    teams.form("bob", "ada")
    send("bob", "project/one", "0")
    found = report("project/one")
    assert (found.success.not_yet, found.success.untried) == (1, 3)
    [[maker]] = report("project/one", "assistant").makers.values()
    assert maker.student.account.login == "team-1"
    absent = watch_lab(site, people["teacher"], "algebra").absent
    assert {each.account.login for each in absent} == {"amy", "ann", "ben"}


def test_an_export_has_the_team_s_answers_until_they_left(teams, send, command):
    teams.form("ada", "bob")
    send("ada", "project/why", "Together.")
    teams.move("bob", "ben")
    send("ada", "project/why", "Afterwards.")
    ada, bob = (command("person", "export", each).stdout for each in ("ada", "bob"))
    [team] = json.loads(ada)["teams"]
    assert [each["answer"] for each in team["submissions"]] == ["Together.", "Afterwards."]
    assert "Together." in bob
    assert "Afterwards." not in bob


def test_a_team_s_work_is_erased_with_its_last_member(site, people, teams, send, command, points):
    teams.form("ada", "bob")
    sent, team_id = send("ada", "project/one", "1"), teams.id_of("ada")
    command("person", "erase", "ada", "--yes")
    assert points("bob") == [1]
    assert view_submission(site, people["teacher"], sent.id).author.account.name == "Sample Bob"
    command("person", "erase", "bob", "--yes")
    with site.database.reading() as session:
        assert session.get(SubmissionRow, sent.id) is None
        assert session.get(AccountRow, team_id) is None


def test_a_long_series_is_summarised_once_for_the_team(
    site, people, teams, send, at, rule, mark, monkeypatch
):
    monkeypatch.setattr("ardoise.policy.marks.summaries.MAX_UNSUMMARISED", 2)
    rule("    attempts: 2\n", "")

    def seen(login):
        shown = open_item(site, people[login], at("project/one")).mark
        assert shown == mark(login, "project").item("one")
        assert shown.sent == history(site, people[login], at("project/one")).count
        return shown.sent, shown.is_solved

    for answer in "2345":
        send("ada", "project/one", answer)
    assert seen("ada") == (4, False)
    teams.move("ada", "bob", "amy")
    send("bob", "project/one", "6")
    teams.move("amy", to=teams.ALONE)
    for answer in "178":
        send("bob", "project/one", answer)
    assert [seen(each) for each in ("bob", "ada", "amy")] == [(8, True), (8, True), (5, False)]
    with site.database.reading() as session:
        assert session.scalars(select(WorkSummaryRow.submission_count)).all() == [7]


def test_a_backup_brings_teams_back(location, people, teams, send, at, nowhere, open_at, tmp_path):
    teams.form("ada", "bob")
    send("ada", "project/one", "1")
    back_up(location, tmp_path / "backup")
    restore(nowhere, tmp_path / "backup")
    with open_at(nowhere) as restored:
        state = open_item(restored, people["bob"], at("project/one"))
    assert (state.mark.points, state.attempts_left) == (1, 1)
