import re

import pytest

from ardoise.accounts.people import Account, Member
from ardoise.storage.models import Role
from ardoise.teaching.marking.anonymity import MASK, sealed, without_names

from .test_code_review import CODE, RIGHT
from .test_marking import TAB, WHY, marking_fields, save

TELLING = re.compile(r"\b(ada|bob)\b|/submissions/|/marks/|marking/\d{1,9}\b|after=\d{1,9}\b", re.I)


@pytest.mark.parametrize(
    ("path", "answer"),
    [(WHY, "Because. "), pytest.param(CODE, RIGHT + "# ", marks=pytest.mark.site("reviewed"))],
)
def test_no_page_of_the_round_tells_whose_answer_it_is(path, answer, send, visit, decide, mark):
    for login in ("ada", "bob"):
        send(login, path, f"{answer}By sample {login}")
    decide("ada", path, "excuse")
    teacher = visit("teacher")
    assert TELLING.search(teacher.get(f"{TAB}/{path}").html)
    pages = [teacher.get(TAB).press("Hide names"), teacher.get(f"{TAB}/{path}")]
    pages.append(teacher.get(pages[0].soup.select_one(".rows .button")["href"]))
    assert f"By {MASK}" in pages[-1].text
    pages.append(save(teacher, pages[-1], "", "", ""))
    if path == CODE:
        pages.append(pages[-1].press("Save the comment", line="1", text="Good."))
    for _ in range(2):
        assert marking_fields(pages[-1])
        pages.append(save(teacher, pages[-1], "1", "1", ""))
    assert ("Marked: 2 of 2" in pages[-1].text, mark("bob", "homework").is_pending) == (True, False)
    for page in pages:
        assert not TELLING.search(page.html + page.path)
        assert not re.search("2027|March|override", page.text)
    teacher.get(TAB).press("Show names")
    assert "Sample Ada" in teacher.get(f"{TAB}/{path}").text


def test_the_order_is_not_that_of_arrival(site, store, visit):
    ids = [store("ada", WHY, "pending") for _ in range(14)]
    teacher = visit("teacher")
    teacher.get(TAB).press("Hide names")
    links = teacher.get(f"{TAB}/{WHY}").soup.select(".rows .title")
    listed, arrived = [a["href"][-48:] for a in links], [sealed(site, each) for each in ids]
    assert (set(listed), listed == arrived) == (set(arrived), False)


def test_a_sealed_address_gives_no_right(site, send, visit):
    key = sealed(site, send("bob", WHY, "Because.").id)
    statuses = [visit(who).get(f"{TAB}/{key}").status for who in ("teacher", "assistant", "bob")]
    assert statuses == [200, 404, 403]
    assert {
        visit("teacher").get(f"{TAB}/{bad}").status for bad in ("0" * 48, "é", key.upper())
    } == {404}


def test_a_signature_is_hidden_and_ordinary_words_are_not():
    person = Member(Account(1, "mlefevre", "Max Lefèvre"), Role.STUDENT, "2204711", (), "m@x.org")
    for signed in ("Max Lefèvre", "LEFEVRE, Max", "max_lefevre", "mlefevre", "2204711", "m@x.org"):
        assert without_names({"a": f"# {signed}."}, [person]) == {"a": f"# {MASK}."}
    for line in ("# Auteur : {}", '"""By {}."""', "Because.\r\n{}\r\n", "/* {}, groupe 2 */"):
        for word in ("Max", "LEFEVRE"):
            assert without_names(line.format(word), [person]) == line.format(MASK)
    code = "max(a, 22047110)  # Max\n    max,\nMAX = 3\n# Max of the list\nLefèvre's law holds."
    assert without_names(code, [person]) == code
