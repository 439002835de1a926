from dataclasses import replace
from datetime import timedelta

import pytest

from ardoise.accounts.people import Account, Member
from ardoise.base.errors import Forbidden, NotFound, Refused
from ardoise.coursework.history import history, view_submission
from ardoise.coursework.item_state import open_item
from ardoise.policy.access import sees_work_of
from ardoise.policy.courses import courses_of, read_asset
from ardoise.publishing.publish import publish_folder
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.grid import staff_grid
from ardoise.teaching.gradebook.progress import progress


@pytest.mark.parametrize(
    ("viewer", "author", "is_seen"),
    [
        ("student A", "student A", False),
        ("assistant A B", "student B C", True),
        ("assistant A", "student B", False),
        ("assistant A", "student", False),
        ("assistant", "student A", False),
        ("assistant", "student", True),
        ("assistant A", "teacher A", False),
        ("teacher A", "student B", True),
    ],
)
def test_who_sees_whose_work(viewer, author, is_seen):
    def member(number, words):
        role, *groups = words.split()
        return Member(Account(number, "", ""), Role(role), "", tuple(groups))

    assert sees_work_of(member(1, viewer), member(2, author)) is is_seen


def test_a_role_holds_in_one_course_only(site, people, at, send, course_folder):
    publish_folder(site, course_folder, course_id="other")
    import_people(site, "other", [RosterPerson(1, "bob", "", role=Role.TEACHER)])
    bob, sent = people["bob"], send("ada", "homework/trace", "15")
    assert [context.member.role for context in courses_of(site, bob)] == ["student", "teacher"]
    with pytest.raises(Forbidden):
        staff_grid(site, bob, "algebra")
    with pytest.raises(NotFound):
        view_submission(site, bob, sent.id)
    with pytest.raises(NotFound):
        history(site, bob, at("homework/trace"), people["ada"].id)
    with pytest.raises(NotFound):
        open_item(site, people["teacher"], replace(at("homework/trace"), course_id="other"))


def test_unpublished_items_are_for_staff(site, people, at, send):
    assert progress(site, people["ada"], "algebra").unpublished == ()
    assert [item.id for item in progress(site, people["teacher"], "algebra").unpublished] == [
        "spare"
    ]
    assert send("assistant", "-/spare", "1").result.score == 1
    with pytest.raises(NotFound):
        open_item(site, people["ada"], at("-/spare"))


def test_only_staff_see_an_assignment_before_it_opens(site, people, at, send, clock):
    clock.now -= timedelta(days=30)
    listed = progress(site, people["ada"], "algebra").marks.assignments
    assert [len(mark.items) for mark in listed] == [3, 0, 0]
    with pytest.raises(Refused):
        open_item(site, people["ada"], at("exam/determinant"))
    assert send("teacher", "exam/determinant", "14").result.score == 1


def test_an_asset_is_served_only_through_its_own_item(site, people, at):
    version = open_item(site, people["ada"], at("practice/welcome")).version
    [name] = version.assets
    assert (
        b"<svg" in read_asset(site, people["ada"], at("practice/welcome"), version.id, name).content
    )
    with pytest.raises(NotFound):
        read_asset(site, people["ada"], at("practice/mean"), version.id, name)
