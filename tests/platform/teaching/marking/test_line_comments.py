"""Comments on code that has no rubric, with no JavaScript."""

import json

import pytest
from sqlalchemy import select

from ardoise.storage.models.line_comments import LineCommentRow
from ardoise.teaching.marking import line_comments
from ardoise.teaching.privacy.erasing import erase_person
from ardoise.teaching.privacy.exporting import export_person

from .test_marking import TAB

SOURCE = "def mean(v):\r\n    s = sum(v)  # \f\r\n    return s / len(v)\r\n"


@pytest.fixture
def sent(send):
    return send("ada", "practice/mean", SOURCE)


@pytest.fixture
def comment(visit, sent):
    def comment(by="teacher", on=sent, **typed):
        return visit(by).post(f"{TAB}/{on.id}/comments", **typed)

    return comment


def comments_in(page):
    return [
        (each.parent.code.text.strip()[:8], each.p.text)
        for each in page.soup.select(".line-comment")
    ]


def id_in(page):
    return page.soup.select_one("[name=comment_id]")["value"]


def test_a_comment_is_written_edited_and_deleted_and_its_student_reads_it(visit, sent):
    teacher, ada = visit("teacher"), visit("ada")
    page = teacher.get(teacher.get(f"/submissions/{sent.id}").link(f"marking/{sent.id}"))
    page = teacher.get(page.link("line=3")).press("Save the comment", text="If empty?")
    assert "Read 1 comment" in ada.open("practice/mean").text
    assert comments_in(ada.get(f"/submissions/{sent.id}")) == [("return s", "If empty?")]
    page = page.press("Save the comment", first=True, text="If v is empty?")
    assert comments_in(page) == [("return s", "If v is empty?")]
    assert comments_in(page.press("Delete the comment")) == []
    assert "comment" not in ada.open("practice/mean").text


def test_a_marker_is_offered_their_own_comments_most_used_first(send, visit, comment):
    for text in ("Twice.", "Twice.", "Once."):
        comment(line="1", text=text)
    comment("assistant", line="1", text="Not theirs.")
    broken = send("bob", "practice/mean", "def mean(:")
    page = visit("teacher").get(f"{TAB}/{broken.id}?line=1")
    assert [each.text for each in page.soup.select(".reuse button")] == ["Twice.", "Once."]
    assert comments_in(page.press("Once.", text="Also:")) == [("def mean", "Also:\nOnce.")]


def test_an_assistant_changes_only_their_own_comments(visit, sent, comment):
    theirs = id_in(comment(line="1", text="By the teacher."))
    assert "Edit or delete" not in visit("assistant").get(f"{TAB}/{sent.id}").text
    for typed in ({"delete": "yes"}, {"text": "Changed."}):
        assert comment("assistant", comment_id=theirs, line="1", **typed).status == 403
    comment(comment_id=theirs, delete="yes")
    mine = id_in(comment("assistant", line="1", text="By the assistant."))
    assert comments_in(comment(comment_id=mine, delete="yes")) == []


def test_a_refused_comment_comes_back_with_its_cause(comment, monkeypatch):
    monkeypatch.setattr(line_comments, "MAX_COMMENTS", 1)
    comment(line="1", text="The one.")
    for line, text, cause in (
        *((each, "Kept.", "from 1 to 3") for each in ("", "0", "4", "x", "9" * 5000)),
        ("1", "", "Type its text"),
        ("1", "x" * 5001, "at most 5,000"),
        ("1", "Kept.", "at most 1 comments"),
    ):
        page = comment(line=line, text=text)
        box = page.soup.select_one(".new-comment")
        assert (page.status, box.textarea.text.strip(), cause in box.text) == (422, text, True)
        assert len(comments_in(page)) == 1


def test_comments_are_exported_and_erased_with_their_student(site, comment):
    comment(line="2", text="Name it total.")
    [row] = json.loads(export_person(site, "ada"))["tables"]["line_comments"]
    assert (row["line"], row["text"]) == (2, "Name it total.")
    assert erase_person(site, "teacher", has_consent=True).leaves_signature
    erase_person(site, "ada", has_consent=True)
    with site.database.reading() as session:
        assert session.scalars(select(LineCommentRow)).all() == []
