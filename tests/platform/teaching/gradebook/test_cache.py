import random
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import delete, func, insert, literal, select, update

from ardoise.accounts.enrolling import set_groups
from ardoise.accounts.people import find_enrolment, members_of
from ardoise.base.errors import NotFound
from ardoise.base.wording import Declined
from ardoise.policy.marks import plain_work
from ardoise.policy.marks.calculation import course_marks
from ardoise.policy.marks.cancellations import cancel, restore
from ardoise.policy.marks.records import records_of
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.storage.models import EnrolmentRow, GroupMemberRow
from ardoise.storage.models.deadlines import ExtensionRow
from ardoise.storage.models.marks import CachedMarkRow, StaleMarkRow
from ardoise.teaching.gradebook import cache, cache_updates
from ardoise.teaching.gradebook.cells import CachedMark, class_cells
from ardoise.teaching.gradebook.item_cells import read_item_cells
from ardoise.teaching.schedule.extensions import ExtensionRequest, grant_extension
from ardoise_graders.base.results import Status

STUDENTS = ("ada", "bob", "eve")
ITEMS = ("homework/one", "homework/two", "exam/three")
OUTCOMES = [(Status.GRADED, score) for score in (0.0, 1 / 3, 0.5, 1.0, 1.0)]
OUTCOMES += [(status, None) for status in (Status.INVALID, Status.ERROR, Status.PENDING)]


def cells_of(marks):
    yield ("", ""), CachedMark.of_total(marks)
    for mark in marks.assignments:
        yield (mark.assignment.id, ""), CachedMark.of(mark)
        for each in mark.items:
            if each.item.points:
                yield (mark.assignment.id, each.item.id), CachedMark.of(each)


def assert_cache_is_right(site):
    """Against the mark function, given every fact of one student at a time."""
    cache.refresh(site, "algebra")
    with site.database.reading() as session:
        course = site.course_cache.course(session, "algebra")
        students = [each for each in members_of(session, "algebra") if not each.is_staff]
        records, cached = records_of(session, course, students), defaultdict(dict)
        for assignment_id in ("", *(each.id for each in course.outline.assignments)):
            for key, cell in class_cells(session, "algebra", assignment_id).items():
                cached[key][assignment_id, ""] = cell
        for key, row in session.execute(
            select(EnrolmentRow.account_id, CachedMarkRow).join_from(CachedMarkRow, EnrolmentRow)
        ):
            if row.assignment_id:
                items = course.items_of(course.assignment(row.assignment_id))
                for item_id, cell in read_item_cells(row.item_cells, items):
                    cached[key][row.assignment_id, item_id] = cell
    assert cached == {
        key: dict(cells_of(course_marks(course, one))) for key, one in records.items()
    }


def count(session, table):
    return session.scalar(select(func.count()).select_from(table))


def total_of(site, account):
    cache.refresh(site, "algebra")
    with site.database.reading() as session:
        return class_cells(session, "algebra")[account.id].points


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_the_cache_equals_the_mark_function_after_any_writes(
    seed, site, people, clock, store, decide, at, course_folder
):
    rng, sent, start = random.Random(seed), [], clock.now
    outline = (course_folder / "course.yaml").read_text(encoding="utf-8")

    def answer(login):
        clock.now = start + timedelta(days=rng.uniform(0, 7))
        sent.append(store(login, rng.choice(ITEMS), *rng.choice([*OUTCOMES, ()])))

    def regrade(_):
        store.result(rng.choice(sent), *rng.choice(OUTCOMES))

    def overrule(login):
        decision = rng.choice([("set", "0.5"), ("excuse",), ("exempt",), *[("undo",)] * 3])
        decide(login, rng.choice([*ITEMS, "homework", "exam"]), *decision)

    def extend(login):
        wish = ExtensionRequest(
            rng.choice([people[login].id, "A", "B"]), rng.randint(1, 4), "A sample reason"
        )
        grant_extension(site, people["teacher"], "algebra", "homework", wish)

    def publish(_):
        edits = [("25%", "10%"), ("weight: 2", "weight: 3"), ("[one, two]", "[two]"), ("", "")]
        (course_folder / "course.yaml").write_text(outline.replace(*rng.choice(edits)), "utf-8")
        publish_folder(site, course_folder, has_consent=True)

    def in_a_transaction(login):
        with site.database.writing() as session:
            row, place = find_enrolment(session, "algebra", people[login].id), at(rng.choice(ITEMS))
            theirs = update(EnrolmentRow).filter_by(id=row.id)
            rng.choice(
                [
                    lambda: set_groups(row, rng.sample("AB", rng.randint(0, 2))),
                    lambda: session.execute(delete(GroupMemberRow).filter_by(enrolment_id=row.id)),
                    lambda: session.execute(update(ExtensionRow).values(revoked_at=start)),
                    lambda: session.execute(theirs.values(withdrawn_at=rng.choice([start, None]))),
                    lambda: cancel(session, place, None, start, full_marks=rng.random() < 0.5),
                    lambda: restore(session, place, None, start),
                ]
            )()

    answer("ada")
    for _ in range(60):
        writers = [answer] * 4 + [in_a_transaction] * 3 + [regrade, overrule, extend, publish]
        try:
            rng.choice(writers)(rng.choice(STUDENTS))
        except (Declined, NotFound):
            continue
        if rng.random() < 0.8:
            assert_cache_is_right(site)


@pytest.mark.parametrize("regraded", [0, 100])
@pytest.mark.parametrize(
    "rules", ["25%", "100%", "25%\n    best: 1\n    item_points: {one: 2}", "25%\n    counts: last"]
)
def test_marks_that_students_share_are_each_ones_own(
    rules, regraded, site, people, clock, store, course_folder, monkeypatch
):
    """Scores and unreadable answers alone, on both sides of each one's deadline."""
    monkeypatch.setattr(plain_work, "_FEW", regraded)
    outline = course_folder / "course.yaml"
    outline.write_text(outline.read_text("utf-8").replace("25%", rules), "utf-8")
    publish_folder(site, course_folder, has_consent=True)
    wish = ExtensionRequest(people["bob"].id, 1, "A sample reason")
    grant_extension(site, people["teacher"], "algebra", "homework", wish)
    rng, start = random.Random(f"{rules} {regraded}"), clock.now
    for step in range(7):
        for login in STUDENTS:
            clock.now = start + timedelta(days=rng.uniform(0, 6))
            sent = store(login, rng.choice(ITEMS[:2]), *rng.choice(OUTCOMES[:6]))
        if step > 3:
            store.result(sent, *rng.choice(OUTCOMES[:6]))
        assert_cache_is_right(site)


def test_a_late_answer_counts_for_its_author_alone(site, clock, store):
    """All three did alike in time, and two of them did better, as many days late or not."""
    for login in STUDENTS:
        store(login, "homework/one", Status.GRADED, 1 / 3)
    clock.now += timedelta(days=3)
    store("bob", "homework/one", Status.GRADED, 1.0)
    assert_cache_is_right(site)
    clock.now += timedelta(days=1)
    store("eve", "homework/one", Status.GRADED, 1.0)
    cache.rebuild(site, "algebra")
    assert_cache_is_right(site)


def test_a_group_or_an_extension_changes_a_cached_penalty(site, people, clock, send):
    ada = people["ada"]
    clock.now += timedelta(days=3)
    send("ada", "homework/two", "2")
    totals = [total_of(site, ada)]
    joining = select(EnrolmentRow.id, literal("B")).filter_by(account_id=ada.id)
    for statement in (
        insert(GroupMemberRow).from_select(["enrolment_id", "group_name"], joining),
        delete(GroupMemberRow).filter_by(group_name="B"),
    ):
        with site.database.writing() as session:
            session.execute(statement)
        totals.append(total_of(site, ada))
    grant_extension(
        site, people["teacher"], "algebra", "homework", ExtensionRequest("A", 2, "A strike")
    )
    totals.append(total_of(site, ada))
    with site.database.writing() as session:
        session.scalars(select(ExtensionRow)).one().revoked_at = clock.now
    assert list(map(str, [*totals, total_of(site, ada)])) == ["3.33", "4.44"] * 2 + ["3.33"]


def test_a_refresh_that_was_overtaken_stores_nothing(site, people, send):
    cache.refresh(site, "algebra")
    send("ada", "homework/one", "1")
    with site.database.reading() as session:
        slow = cache_updates.prepare(session, site.course_cache.course(session, "algebra"), None)
    send("ada", "homework/two", "2")
    cache.refresh(site, "algebra")
    with site.database.writing() as session:
        assert not cache_updates.store(session, slow)
    assert_cache_is_right(site)


def test_a_write_during_a_refresh_is_left_for_the_next(site, people, send):
    cache.refresh(site, "algebra")
    send("ada", "homework/one", "1")
    with site.database.reading() as session:
        slow = cache_updates.prepare(session, site.course_cache.course(session, "algebra"), None)
    send("ada", "homework/two", "2")
    with site.database.writing() as session:
        assert cache_updates.store(session, slow)
    assert str(total_of(site, people["ada"])) == "6.67"


def test_two_servers_may_refresh_while_students_answer(site, location, sandbox, send):
    def answer(login):
        for typed in "01202":
            send(login, "homework/two", typed)

    second_server = open_site(location.path, sandbox, url=location.url)
    with second_server as other, ThreadPoolExecutor(5) as threads:
        answering = [threads.submit(answer, login) for login in STUDENTS]

        def keep_refreshing(server):
            while not all(each.done() for each in answering):
                cache.refresh(server, "algebra")

        list(threads.map(keep_refreshing, (site, other)))
        assert [each.result() for each in answering] == [None] * 3
        assert_cache_is_right(other)


def test_the_revision_moves_only_when_a_mark_may_have(site, send, edit, course_folder):
    first = cache.refresh(site, "algebra")
    edit("one.md", "Type it.", "Type it, please.")
    publish_folder(site, course_folder)
    assert cache.refresh(site, "algebra") == first
    send("ada", "homework/one", "1")
    assert cache.refresh(site, "algebra") != first


def test_the_task_clears_the_notes(site, send):
    send("ada", "homework/one", "1")
    cache.refresh_marks(site)
    with site.database.reading() as session:
        assert count(session, StaleMarkRow) == 0
        assert len(class_cells(session, "algebra")) == 3


def test_a_damaged_cache_can_be_rebuilt(site, send, command):
    send("ada", "homework/one", "1")
    cache.refresh(site, "algebra")
    with site.database.writing() as session:
        session.execute(update(CachedMarkRow).values(points="99"))
    assert command("grades", "algebra", "--rebuild").exit_code == 0
    assert_cache_is_right(site)
