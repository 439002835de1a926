"""Joining and leaving take consent, lose no work, and gain no attempt, draw or answer."""

from datetime import timedelta

import pytest

from ardoise.base.errors import NotFound, Refused
from ardoise.base.wording import Declined
from ardoise.coursework.actions import save_draft
from ardoise.coursework.drafts.restoring import kept_by_item, view_kept
from ardoise.coursework.history import history, view_submission
from ardoise.coursework.item_state import open_item
from ardoise.policy.courses import own_items
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.classlist.editing import BulkAction, change_people
from ardoise.teaching.marking.queue import open_item_queue
from ardoise.teaching.teams.arranging import open_arrangement, place_at_random
from ardoise.teaching.teams.forming import answer_invitation, earlier_answers, invite, leave_team

from tests.builders.courses import replace_in
from tests.builders.teams import TEAMS

pytestmark = pytest.mark.site("teams")


@pytest.fixture
def state(site, people, at):
    return lambda login, item="one": open_item(site, people[login], at(f"project/{item}"))


@pytest.fixture
def texts(site, people, state):
    """The draft, then those kept aside."""

    def texts(login, item="one"):
        found = state(login, item)
        kept = kept_by_item(site, found.entry, [item]).get(item, ())
        return [found.draft, *(view_kept(site, people[login], each.id).answer for each in kept)]

    return texts


@pytest.fixture
def paper(site, people, state):
    return lambda login: (
        own_items(site, people[login], "algebra", "project"),
        state(login, "double").variant.parameters,
    )


def test_both_sides_must_agree(teams):
    invite(*teams.at("ada"), " BOB ")
    assert (teams.mates("ada"), teams.mates("bob")) == ({"ada"}, set())
    with pytest.raises(Declined, match="no longer holds"):
        answer_invitation(*teams.at("amy"), teams.id_of("ada"), accepts=True)
    answer_invitation(*teams.at("bob"), teams.id_of("ada"), accepts=True)
    assert teams.mates("bob") == {"ada", "bob"}


@pytest.mark.parametrize("typed", ["ada", "teacher", "nobody", "", "\0"])
def test_only_a_classmate_can_be_invited(teams, typed):
    with pytest.raises(Declined):
        invite(*teams.at("ada"), typed)
    assert teams.own("ada").team is None


def test_invitations_count_toward_the_size_and_a_withdrawn_member_does_not(site, people, teams):
    teams.form("ada", "bob")
    invite(*teams.at("bob"), "amy")
    with pytest.raises(Declined, match="full"):
        invite(*teams.at("ada"), "ann")
    change_people(site, people["teacher"], "algebra", [people["bob"].id], BulkAction.WITHDRAW)
    teams.form("ada", "ann")
    assert teams.mates("ada") == {"ada", "bob", "ann"}


def test_students_change_nothing_after_an_answer_or_the_date(teams, send, clock):
    teams.form("ada", "bob")
    invite(*teams.at("ada"), "amy")
    invite(*teams.at("ben"), "ann")
    send("bob", "project/one", "0")
    send("ann", "project/one", "0")
    with pytest.raises(Declined, match="has been sent"):
        leave_team(*teams.at("ada"))
    with pytest.raises(Declined, match="no longer holds"):
        answer_invitation(*teams.at("amy"), teams.id_of("ada"), accepts=True)
    with pytest.raises(Declined, match="has been sent"):
        answer_invitation(*teams.at("ann"), teams.id_of("ben"), accepts=True)
    clock.now += timedelta(days=2)
    with pytest.raises(Declined, match="is over"):
        invite(*teams.at("ben"), "amy")


def test_a_new_team_is_no_new_draw(site, people, teams, paper):
    # Ada opens nothing alone, so it is the team that picks her numbers.
    seen = set()
    for mate in ("bob", "amy", "ann"):
        own = paper(mate)
        teams.form("ada", mate)
        seen |= {paper("ada"), paper(mate)}
        leave_team(*teams.at("ada"))
        leave_team(*teams.at(mate))
        assert paper(mate) == own
    assert seen == {paper("ada")}


def test_drafts_follow_their_authors_in_and_out(site, people, teams, at, texts):
    for login in ("ada", "bob"):
        save_draft(site, people[login], at("project/one"), f"by {login}")
    teams.form("ada", "bob")
    assert texts("bob") == ["by ada", "by bob"]
    save_draft(site, people["bob"], at("project/one"), "together")
    leave_team(*teams.at("bob"))
    save_draft(site, people["ada"], at("project/one"), "afterwards")
    assert texts("bob") == ["by bob", "together"]
    teams.form("amy", "bob")
    assert texts("amy") == ["by bob"]
    leave_team(*teams.at("ada"))
    assert texts("ada")[0] == "afterwards"


def test_someone_taken_out_keeps_the_mark_and_the_spent_attempts(
    site, people, teams, send, mark, state, paper, at
):
    teams.form("ada", "bob")
    first, theirs = send("ada", "project/one", "1"), paper("ada")
    assert teams.move("bob", to=teams.ALONE) == ""
    later = send("ada", "project/one", "0")
    assert (mark("bob", "project").points, state("bob").attempts_left) == (1, 1)
    assert paper("bob") == theirs
    own = send("bob", "project/one", "0")
    with pytest.raises(Refused, match="no_attempts"):
        send("bob", "project/one", "0")
    listed = history(site, people["bob"], at("project/one")).submissions
    assert [each.id for each in listed] == [own.id, first.id]
    of_team = history(site, people["bob"], at("project/one"), teams.id_of("ada")).submissions
    assert [each.id for each in of_team] == [first.id]
    with pytest.raises(NotFound):
        view_submission(site, people["bob"], later.id)
    with pytest.raises(Declined, match="has been sent"):
        invite(*teams.at("bob"), "ben")


def test_a_move_that_changes_a_mark_is_told_first_and_can_be_undone(site, teams, send, mark):
    teams.form("ada", "bob")
    sent = send("bob", "project/one", "1")
    assert "Sample Bob: the mark goes from 1 to —" in teams.move("bob", "ben")
    assert [each.submission_id for each in earlier_answers(site, teams.own("bob"))] == [sent.id]
    assert [mark(each, "project").points for each in ("ada", "bob", "ben")] == [1, None, None]
    teams.move("bob", "amy", to="ada")
    teams.move("bob", "amy", to=teams.ALONE)
    assert [mark(each, "project").points for each in ("bob", "amy")] == [1, None]


def test_a_team_goes_on_from_the_work_of_a_member_who_began_alone(
    site, people, teams, send, mark, state, paper, texts, at
):
    teams.form("bob", "ben")
    save_draft(site, people["bob"], at("project/one"), "by bob")
    send("ada", "project/one", "1")
    hers = paper("ada")
    assert "Sample Bob: the mark goes from — to 1" in teams.move("ada", to="bob")
    assert (mark("ben", "project").points, state("ben").attempts_left) == (1, 1)
    assert (paper("ben"), texts("ben")) == (hers, ["1", "by bob"])
    teams.move("ada", to=teams.ALONE)
    assert (mark("ada", "project").points, state("ada").attempts_left) == (1, 1)


def test_of_two_who_began_alone_the_team_takes_the_one_who_sent_most(teams, send, mark, state):
    for login, answer in (("ada", "1"), ("bob", "0"), ("bob", "0")):
        send(login, "project/one", answer)
    assert "Sample Ada: the mark goes from 1 to 0" in teams.move("ada", "bob")
    assert state("ada").attempts_left == 0
    teams.move("ada", to=teams.ALONE)
    assert mark("ada", "project").points == 1


def test_an_assistant_changes_only_teams_of_their_own_students(teams):
    teams.form("ada", "bob")
    for logins in (("ada",), ("amy", "ben")):
        with pytest.raises(NotFound):
            teams.move(*logins, by="assistant")
    with pytest.raises(Declined):
        teams.move("amy", to="ada", by="assistant")
    assert place_at_random(*teams.at("assistant"), within_groups=False) == 2
    assert (teams.mates("amy"), teams.mates("ben")) == ({"amy", "ann"}, set())


def test_chance_makes_even_teams_of_those_who_are_left(teams, crowd, send):
    crowd(6)
    send("ben", "project/one", "1")
    invite(*teams.at("ada"), "bob")
    assert place_at_random(*teams.at("teacher"), within_groups=True) == 10
    found = open_arrangement(*teams.at("teacher"))
    made = sorted((each.team.groups, len(each.team.members)) for each in found.teams)
    assert made == [(("A",), 3), (("B",), 2), (("B",), 2), (("B",), 3)]
    assert [each.account.login for each in found.alone] == ["ben"]
    assert "4 members" in teams.move("bob", to="ada")


def test_teams_can_be_removed_until_one_has_sent_something(
    site, people, teams, at, send, course_folder, texts, paper, mark
):
    outline = course_folder / "course.yaml"
    written = outline.read_text()
    teams.form("ada", "bob")
    save_draft(site, people["ada"], at("project/double"), "together")
    theirs = paper("ada")
    replace_in(outline, TEAMS, "")
    publish_folder(site, course_folder, has_consent=True)
    assert (paper("bob"), texts("bob", "double")) == (theirs, ["together"])
    send("bob", "project/one", "1")
    outline.write_text(written)
    publish_folder(site, course_folder)
    assert (teams.mates("ada"), mark("bob", "project").points) == (set(), 1)
    teams.move("ada", "bob")
    replace_in(outline, TEAMS, "")
    with pytest.raises(Declined, match='must keep "teams"'):
        publish_folder(site, course_folder, has_consent=True)


def test_a_team_draws_again_as_one(site, teams, course_folder, paper):
    teams.form("ada", "bob", "amy")
    replace_in(course_folder / "course.yaml", "draw: 1", "draw: 2")
    before = paper("ada")[0]
    publish_folder(site, course_folder, has_consent=True)
    [after] = {paper(each)[0] for each in ("ada", "bob", "amy")}
    assert set(before) < set(after)


def test_nobody_comes_in_on_the_word_of_a_member_who_has_left(teams):
    teams.form("ada", "bob")
    invite(*teams.at("ada"), "amy")
    leave_team(*teams.at("ada"))
    with pytest.raises(Declined, match="no longer holds"):
        answer_invitation(*teams.at("amy"), teams.id_of("bob"), accepts=True)


@pytest.fixture
def waiting(site, people, at):
    def waiting(login="teacher"):
        pile = open_item_queue(site, people[login], at("project/why"))
        return [paper.submission_id for paper in pile.waiting]

    return waiting


def test_staff_are_not_asked_to_mark_what_counts_for_nobody(teams, send, waiting):
    teams.form("ada", "bob")
    theirs, hers = send("ada", "project/why", "Ours."), send("amy", "project/why", "Mine.")
    teams.move("amy", to="ada")
    assert waiting() == [theirs.id]
    teams.move("amy", to=teams.ALONE)
    assert waiting() == [theirs.id, hers.id]


def test_what_counts_only_for_a_former_member_still_gets_marked(teams, send, waiting, rule):
    rule("    attempts: 2\n", "    counts: last\n")
    teams.form("ada", "bob")
    first = send("bob", "project/why", "Together.")
    teams.move("ada", to=teams.ALONE)
    second = send("bob", "project/why", "Afterwards.")
    assert (waiting(), waiting("assistant")) == ([first.id, second.id], [first.id])
