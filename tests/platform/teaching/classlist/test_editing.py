import pytest

from ardoise.teaching.classlist.members import PAGE_SIZE
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

from tests.builders.pages import CLASS_PAGE


def test_the_list_is_searched_without_accents_and_filtered_by_group(teacher, site):
    import_people(site, "algebra", [RosterPerson(1, "zoe", "Zoé Exemple")])

    def found(query):
        text = teacher.get(f"{CLASS_PAGE}?{query}").text
        return [name for name in ("Sample Ada", "Sample Bob", "Zoé Exemple") if name in text]

    assert found("q=EXEMPLE+zoe") == found("group=,") == ["Zoé Exemple"]
    assert found("q=008") == found("group=B") == ["Sample Bob"]
    assert found("q=ada&group=B") == []


def test_a_large_class_takes_pages_and_no_more_queries(teacher, site, statements):
    def cost():
        statements.clear()
        teacher.get(CLASS_PAGE)
        return len(statements)

    small = cost()
    import_people(site, "algebra", [RosterPerson(n, f"z{n:03}", "") for n in range(PAGE_SIZE)])
    assert 0 < cost() <= small
    assert "z199" not in teacher.get(CLASS_PAGE).text
    assert "z199" in teacher.get(f"{CLASS_PAGE}?page=9").text


def test_an_assistant_sees_their_groups_and_changes_nothing(user, page_of, members, account):
    assistant, before = user("assistant"), members()
    text = assistant.get(CLASS_PAGE).text
    assert ("Sample Ada" in text, "Sample Bob" in text) == (True, False)
    assert user("bob").get(CLASS_PAGE).status == 403
    paths = [f"{CLASS_PAGE}/{each}" for each in ("add", "import", "codes")] + [page_of("ada")]
    assert {assistant.get(path).status for path in paths} == {403}
    paths += [
        CLASS_PAGE,
        f"{page_of('ada')}/reset",
        f"{page_of('ada')}/lend",
        f"{CLASS_PAGE}/codes/lend",
    ]
    paths += [f"{CLASS_PAGE}/join-code", f"{CLASS_PAGE}/join-code/revoke"]
    form = {"do": "withdraw", "person": account("ada").id, "login": "zoe", "pasted": "login\nzoe"}
    assert {assistant.post(path, **form).status for path in paths} == {403}
    assert members() == before


def test_one_person_is_added_and_a_refused_form_comes_back_filled(teacher, members):
    page = teacher.get(f"{CLASS_PAGE}/add")
    page = page.press("Add to the class", first_name="Zoé", last_name="Exemple", number="7")
    assert "the student number 7 is also ada's" in page.text
    assert "already listed" in page.press("Add to the class", number="", login="Bob").text
    page = page.press("Add to the class", number="09", email="Z@example.org", role="assistant")
    assert "Zoé Exemple is now in the class" in page.text
    assert (members()["z@example.org"].role, members()["z@example.org"].number) == (
        "assistant",
        "09",
    )


def test_a_persons_details_are_corrected_but_not_their_login(teacher, page_of, members):
    page = teacher.get(page_of("ada"))
    assert "is not an e-mail address" in page.press("Save", email="ada").text
    assert "is also bob's" in page.press("Save", number="8").text
    page.press("Save", first_name="Ada", last_name="Exemple", group="", number="", login="x")
    ada = members()["ada"]
    assert (ada.account.name, ada.family_name, ada.groups, ada.number) == (
        "Ada Exemple",
        "Exemple",
        (),
        "",
    )


def test_moving_keeps_the_work_and_hands_it_to_the_new_assistant(teacher, send, api, account):
    address = f"/api/v1/submissions/{send('bob', 'homework/trace', '15').id}"
    assert api("assistant").get(address).status_code == 404
    assert "Tick at least one" in teacher.get(CLASS_PAGE).press("Change group", to="A").text
    teacher.get(CLASS_PAGE).press("Change group", person=[account("bob").id], to="A")
    assert api("assistant").get(address).json["score"] == 1


def test_the_withdrawn_lose_access_and_keep_their_history(teacher, user, send, api, account):
    sent, ada, ticked = send("ada", "homework/trace", "15"), user("ada"), [account("ada").id]

    def rows():
        return api("teacher").get("/api/v1/courses/algebra/grades").json["students"]

    before = rows()
    assert (
        "Sample Ada"
        not in teacher.get(CLASS_PAGE).press("Withdraw those ticked", person=ticked).text
    )
    assert [row["login"] for row in rows()] == ["bob"]
    assert "Algebra" not in ada.get("/").text
    assert api("ada").get(f"/api/v1/submissions/{sent.id}").status_code == 404
    assert api("teacher").get(f"/api/v1/submissions/{sent.id}").json["score"] == 1
    assert teacher.get(f"/courses/algebra/marks/{ticked[0]}").status == 200
    teacher.get(f"{CLASS_PAGE}?withdrawn=1").press("Restore those ticked", person=ticked)
    assert rows() == before
    assert "Algebra" in ada.get("/").text


@pytest.mark.parametrize(
    ("button", "typed"), [("Withdraw from the class", {}), ("Save", {"role": "student"})]
)
def test_the_last_teacher_stays_until_there_is_another(teacher, page_of, members, button, typed):
    own, before = teacher.get(page_of("teacher")), members()
    assert "no teacher left" in own.press(button, **typed).text
    assert members() == before
    teacher.get(page_of("assistant")).press("Save", role="teacher")
    assert own.press(button, **typed).status == 200
    assert teacher.get(CLASS_PAGE).status in (403, 404)
