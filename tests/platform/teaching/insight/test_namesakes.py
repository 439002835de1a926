import re

from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise.teaching.gradebook.overriding import TypedOverride, override

TRACE = "homework/trace"


def test_staff_can_tell_namesakes_apart_on_every_page(site, people, at, send, visit):
    import_people(site, "algebra", [RosterPerson(0, "ada2", "ADA Sample", groups=("B",))])
    sent, ada = send("ada", TRACE, "14"), people["ada"].id
    override(site, people["teacher"], at(TRACE), ada, TypedOverride("set", "1", "Why"))
    teacher = visit("teacher")
    paths = ["overrides", f"marks/{ada}/homework", f"marks/{ada}/{TRACE}", "lab"]
    pages = [teacher.get(f"/courses/algebra/{path}") for path in (*paths, f"insight/{TRACE}")]
    pages.append(teacher.get(f"/submissions/{sent.id}"))
    for page in pages:
        assert re.search(r"Sample Ada\W*ada", page.text), page.text
    assert ("ADA Sample (ada2)" in pages[3].text, "(bob)" in pages[3].text) == (True, False)
