from datetime import UTC, datetime
from fractions import Fraction

from icalendar import Calendar

from ardoise.teaching.schedule.extra_time import set_extra_time

from tests.builders.pages import Visitor


def address_of(student):
    page = student.get("/calendar").press("Get my calendar’s address")
    return page.soup.select_one("#address")["value"]


def events(app, address):
    calendar = Calendar.from_ical(Visitor(app).get(address).data)
    return {str(each["summary"]): each for each in calendar.events}


def titles(page, selector):
    return [each.text for each in page.soup.select(f"{selector} .rows .title")]


def test_home_leads_with_what_is_due_and_folds_what_is_done(visit, rule, send):
    later = "  - {id: later, opens: 2027-05-01, items: []}\n"
    later += "  - {id: soon, opens: 2027-04-01, items: []}\n"
    rule("  - id: exam\n", f"{later}  - {{id: old, due: 2027-01-01, items: []}}\n  - id: exam\n")
    page = visit("ada").get("/")
    assert titles(page, "section") == ["Exam", "Homework", "Soon", "Later", "Practice"]
    assert titles(page, "details") == ["Old"]
    rule("[trace, mean]", "[trace]")
    send("ada", "homework/trace", "15")
    assert titles(visit("ada").get("/"), "details") == ["Homework", "Old"]
    assert titles(visit("bob").get("/"), "details") == ["Old"]
    assert titles(visit("teacher").get("/"), "details") == []


def test_a_feed_has_the_student_s_own_dates(app, site, visit, rule, account):
    rule("    attempts: 2\n", "    groups: {B: {due: 2027-03-14 18:00}}\n")
    ada, bob, due = address_of(visit("ada")), address_of(visit("bob")), "Due: Homework (Algebra)"
    before = events(app, ada)[due]
    assert before.start == datetime(2027, 3, 12, 17, tzinfo=UTC)
    teacher, who = visit("teacher"), f"student:{account('ada').id}"
    teacher.post("schedule/homework", who=who, days="5", date="", time="", reason="Ill")
    set_extra_time(site, account("teacher"), "algebra", account("ada").id, Fraction(1, 10))
    own, other = events(app, ada), events(app, bob)
    assert (own[due].start.day, other[due].start.day, own[due].uid) == (17, 14, before.uid)
    assert [each["Exam: Exam (Algebra)"].end.hour for each in (own, other)] == [18, 17]


def test_a_feed_is_the_same_whatever_the_marks(app, visit, send):
    address = address_of(visit("ada"))
    before = Visitor(app).get(address).data
    send("ada", "homework/trace", "15")
    assert b"Homework" in before
    assert Visitor(app).get(address).data == before


def test_a_revoked_or_altered_address_gives_nothing(app, visit):
    ada = visit("ada")
    address = address_of(ada)
    assert address in ada.get("/calendar").html
    assert Visitor(app).get(address.partition("key=")[0] + "key=é.é").status == 404
    ada.get("/calendar").press("Revoke this address")
    assert events(app, address_of(ada))
    assert Visitor(app).get(address).status == 404
