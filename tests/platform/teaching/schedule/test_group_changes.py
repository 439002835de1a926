from datetime import UTC, datetime

import pytest

from ardoise.teaching.classlist.editing import BulkAction, change_people, edit_person
from ardoise.teaching.classlist.importing import GivenList, import_list
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.classlist.roster.titles import Field
from ardoise.teaching.schedule.overview import open_details

RULES = """attempts: 2
    closes: 2027-03-20
    late_penalty: 10%
    groups: {B: {due: 2027-03-15}}"""
IN_TIME_FOR_B_ALONE = datetime(2027, 3, 14, 12, tzinfo=UTC)


def by_ticking(site, teacher, bob):
    change_people(site, teacher, "algebra", [bob.id], BulkAction.MOVE, "a")


def on_his_page(site, teacher, bob):
    edit_person(site, teacher, "algebra", bob.id, {Field.GROUP: "a"})


def by_a_list(site, teacher, _bob):
    given = GivenList("", b"login,group\nbob,a\n")
    preview = import_list(site, teacher, "algebra", given)
    import_list(site, teacher, "algebra", given, preview.fingerprint)


def by_the_command(site, _teacher, _bob):
    import_people(site, "algebra", [RosterPerson(1, "bob", "", groups=("a",))], has_consent=True)


@pytest.mark.parametrize("move", [by_ticking, on_his_page, by_a_list, by_the_command])
def test_a_move_makes_no_answer_late_and_joins_the_group_whatever_its_case(
    site, people, rule, send, clock, api, visit, move
):
    rule("attempts: 2", RULES)
    clock.now = IN_TIME_FOR_B_ALONE
    send("bob", "homework/trace", "15")
    [before] = api("bob").get("/api/v1/courses/algebra/grades").json["students"]
    move(site, people["teacher"], people["bob"])
    assert before in api("assistant").get("/api/v1/courses/algebra/grades").json["students"]
    page = visit("teacher").get("/courses/algebra/schedule/homework").text
    assert "Kept from the former group" in page


def test_someone_who_relied_on_no_later_deadline_takes_the_new_groups(site, people, rule, send):
    rule("attempts: 2", RULES)
    send("bob", "homework/trace", "15")
    by_ticking(site, people["teacher"], people["bob"])
    assert open_details(site, people["teacher"], "algebra", "homework").extensions == []
