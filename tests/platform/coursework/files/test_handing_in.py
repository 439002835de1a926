import hashlib
import json
from datetime import timedelta

import pytest
from werkzeug.datastructures import MultiDict
from werkzeug.test import encode_multipart

from ardoise.base.errors import Refused
from ardoise.coursework.exams.auto_submit import collect_exams
from ardoise.coursework.files.uploading import _write
from ardoise.coursework.history import history
from ardoise.coursework.item_state import open_item
from ardoise.teaching.teams.arranging import Destination, NeedsConfirming, move_students
from ardoise_graders.question import Unreadable

from tests.builders.files import pdf
from tests.builders.pages import attached

REPORT = "homework/report"
API = "/api/v1/courses/algebra/assignments/{}/exercises/{}/submissions"


def post_files(client, path, files, **headers):
    parts = MultiDict([("file", attached(content, name)) for name, content in files.items()])
    boundary, body = encode_multipart(parts)
    kind = f"multipart/form-data; boundary={boundary}"
    return client.post(API.format(*path.split("/")), data=body, content_type=kind, headers=headers)


@pytest.fixture
def state(site, people, at):
    return lambda path=REPORT: open_item(site, people["ada"], at(path))


@pytest.fixture
def sent(site, people, at):
    def sent(path=REPORT):
        return history(site, people["teacher"], at(path), people["ada"].id).submissions

    return sent


def test_a_file_over_the_usual_body_limit_gets_a_receipt_and_a_mark(visit, sent, give, mark):
    ada, content = visit("ada"), pdf(size=4_200_000)
    page = ada.open(REPORT).press("Submit", file=attached(content, "My report.PDF"))
    receipt = page.soup.select_one(".receipt")
    for text in ("My report.PDF", "4.2 MB", "Mar 10, 2027"):
        assert text in receipt.text
    assert hashlib.sha256(content).hexdigest() in receipt.text
    assert "1 attempt left" in page.text
    assert ada.get(receipt.select_one("[download]")["href"]).data == content
    give(sent()[0], "1", "1")
    assert mark("ada", "homework").points == 4


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(size=5_000_001), "That makes 5.01 MB, and the limit is 5 MB."),
        ("a.pdf", pdf(size=8_990_000), "That makes 9 MB, and the limit is 5 MB."),
        ("a.docx", b"words", "is not a kind of file that is taken here: .pdf."),
        ("a.pdf", b"", "is empty (0 bytes)"),
        ("a.pdf", b"PK renamed", "is not a PDF"),
    ],
    ids=["a byte over", "far over", "extension", "empty", "renamed"],
)
def test_a_refused_file_says_why_and_costs_nothing(visit, api, state, sent, name, content, cause):
    ada = visit("ada")
    page = ada.open(REPORT).press("Save the draft", file=attached(pdf(), "first.pdf"))
    page = page.press("Submit", file=attached(content, name))
    assert cause in page.text
    assert "No attempt was spent" in page.text
    reply = post_files(api("ada"), REPORT, {name: content})
    assert (reply.status_code, reply.json["status"]) == (422, "invalid")
    assert cause in reply.text
    assert (state().attempts_left, sent()) == (2, ())
    assert [file["name"] for file in state().draft] == ["first.pdf"]


def test_files_are_added_and_removed_with_no_script(visit, state):
    ada, path = visit("ada"), "homework/project"
    page = ada.open(path).press("Save the draft", file=attached(b"one", "a.py"))
    assert ada.get(page.link("/files/1")).data == b"one"
    removal = {f"{page.soup.select_one('[data-field]')['data-field']}-remove": "a.py"}
    page.press("Save the draft", file=attached(b"two", "b.py"), **removal)
    assert [file["name"] for file in state(path).draft] == ["b.py"]


def test_the_api_gives_a_receipt_and_counts_a_retry_once(api, clock, sent):
    key, ada = {"Idempotency-Key": "k"}, api("ada")
    first = post_files(ada, REPORT, {"a.pdf": pdf()}, **key)
    checksum = hashlib.sha256(pdf()).hexdigest()
    assert first.status_code == 201
    assert first.json["files"] == [{"name": "a.pdf", "size": len(pdf()), "sha256": checksum}]
    assert ada.get(f"{first.location}/files/1").data == pdf()
    clock.now += timedelta(days=30)
    assert post_files(ada, REPORT, {"a.pdf": pdf()}, **key).json["id"] == first.json["id"]
    assert post_files(ada, REPORT, {"a.pdf": pdf("Late")}).json["error"] == "closed"
    assert len(sent()) == 1


def test_attempts_and_dates_hold_and_a_refused_file_is_not_stored(hand_in, clock, statements):
    for text in ("One", "Two"):
        hand_in("ada", REPORT, {"a.pdf": pdf(text)})
    statements.clear()
    with pytest.raises(Refused, match="no_attempts"):
        hand_in("ada", REPORT, {"a.pdf": pdf("Three")})
    clock.now += timedelta(days=30)
    with pytest.raises(Refused, match="closed"):
        hand_in("bob", REPORT, {"a.pdf": pdf()})
    assert not [each for each in statements if each.startswith("INSERT INTO upload")]


def test_naming_a_checksum_hands_in_nothing(hand_in, send, visit, state):
    answer = hand_in("bob", REPORT, {"a.pdf": pdf()}).answer
    with pytest.raises(Unreadable, match="is not on the server"):
        send("ada", REPORT, answer)
    page = visit("ada").open(REPORT)
    field = page.soup.select_one("[data-field]")["data-field"]
    assert "is not on the server" in page.press("Submit", **{field: json.dumps(answer[0])}).text
    assert (state().draft, state().attempts_left) == ([], 2)


def test_the_time_that_storing_takes_makes_nobody_late(visit, clock, sent, monkeypatch):
    def slowly(*arguments):
        clock.now += timedelta(days=30)
        _write(*arguments)

    monkeypatch.setattr("ardoise.coursework.files.uploading._write", slowly)
    arrival = clock.now
    visit("ada").open(REPORT).press("Submit", file=attached(pdf(), "a.pdf"))
    assert [each.received_at for each in sent()] == [arrival]


def test_an_exam_collects_the_saved_file_and_keeps_a_late_one_apart(site, visit, clock, sent):
    ada = visit("ada")
    page = ada.open("exam/paper").press("Save the draft", file=attached(pdf(), "in time.pdf"))
    clock.now += timedelta(hours=7)
    late = page.press("Submit", file=attached(pdf("Late"), "late.pdf"))
    assert "Ask the supervisor to accept your late draft" in late.text
    collect_exams(site)
    [collected] = sent("exam/paper")
    assert [file["name"] for file in collected.answer] == ["in time.pdf"]
    teacher = visit("teacher")
    assert teacher.get(f"/submissions/{collected.id}/files/1").data == pdf()
    assert "late.pdf" in teacher.get(late.link("/drafts/")).text


def test_an_exam_gives_its_receipt_before_any_verdict(visit):
    page = visit("ada").open("exam/paper").press("Submit", file=attached(pdf(), "a.pdf"))
    assert "Answer received" in page.text
    assert hashlib.sha256(pdf()).hexdigest() in page.text


def test_a_team_shares_its_files_and_whoever_leaves_can_send_them_again(
    site, people, visit, hand_in, sent
):
    def move(destination, *logins):
        asked = (site, people["teacher"], "algebra", "pairs", [people[each].id for each in logins])
        try:
            move_students(*asked, destination)
        except NeedsConfirming as effects:
            move_students(*asked, destination, effects.stamp)

    ada, path = visit("ada"), "pairs/report"
    visit("bob").open(path).press("Save the draft", file=attached(pdf("Draft"), "draft.pdf"))
    move(Destination.NEW_TEAM, "ada", "bob")
    assert ada.get(ada.open(path).link("/files/1")).data == pdf("Draft")
    ours = hand_in("bob", path, {"ours.pdf": pdf("Ours")})
    visit("bob").open(path).press("Save the draft", file=attached(pdf("Next"), "next.pdf"))
    move(Destination.NO_TEAM, "ada")
    page = ada.get(f"/submissions/{ours.id}")
    ada.send(page, form=next(i for i, (to, _) in enumerate(page.forms) if "restore" in to))
    ada.open(path).press("Submit")
    again = sent(path)[0]
    assert again.id != ours.id
    assert ada.get(f"/submissions/{again.id}/files/1").data == pdf("Ours")
