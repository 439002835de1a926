import re
from datetime import timedelta

import pytest

from ardoise.teaching.schedule.releases import release_marks

TAB = "/courses/algebra/marking"
WHY, BOTH = "homework/why", "homework/both"
MARKUP = '<script>alert(1)</script> <img src="ardoise-asset/x"> **a** $b$'


def marking_fields(page):
    return {name: value for name, value in page.fields.items() if re.fullmatch(r"f\w{12}", name)}


def save(marker, page, *values):
    return marker.send(page, **dict(zip(marking_fields(page), values, strict=True)))


def test_a_marker_goes_through_the_queue_and_the_student_reads_the_rubric(visit, send, mark):
    teacher = visit("teacher")
    assert "There is nothing to mark" in teacher.get(TAB).text
    first, _ = send("ada", WHY, MARKUP), send("bob", WHY, "No idea.")
    assert "Mark 2 answers" in teacher.get("/").text
    page = teacher.get(teacher.get(TAB).link(f"marking/{first.id}"))
    for text in ("Why is a cloud centred?", "would point at the mean", "Names the mean", MARKUP):
        assert text in page.text
    page = save(teacher, page, "1,5", "1", MARKUP)
    assert "No idea." in page.text
    assert "Marked: 2 of 2" in save(teacher, page, "0", "0", "").text
    assert (mark("ada", "homework").points, mark("bob", "homework").points) == (5, 0)
    verdict = visit("ada").open(WHY)
    assert f"Names the mean1.5 / 2Concludes1 / 1{MARKUP}" in verdict.text
    assert "<script>alert" not in verdict.html


def test_points_are_read_as_people_type_them_or_refused(send, give, stored_result):
    sent = send("ada", WHY, "Because.")
    for typed in ("1,5", " 1.50\u00a0", "\uff11.\uff15"):
        give(sent, typed, ",0")
        assert stored_result(sent).score == 0.5
    for typed in ("", "2,01", "-1", "nan", "1e0", "0,125", "one", "9" * 5000):
        with pytest.raises(ValueError, match="must be between"):
            give(sent, typed, "1")
    assert stored_result(sent).score == 0.5


def test_a_refused_form_comes_back_filled_in(visit, send, waiting):
    teacher, sent = visit("teacher"), send("ada", WHY, "Because.")
    typed = ["3", "1", "x" * 5001]
    page = save(teacher, teacher.get(f"{TAB}/{sent.id}"), *typed)
    assert (page.status, list(page.fields.values())[-3:], waiting()) == (422, typed, [sent.id])
    assert "from 0 to 2" in page.text
    assert "at most 5,000 characters" in page.text


def test_a_second_marker_is_shown_the_first_marking_before_replacing_it(visit, send, stored_result):
    sent, teacher, assistant = send("ada", WHY, "Because."), visit("teacher"), visit("assistant")
    early, late = (marker.get(f"{TAB}/{sent.id}") for marker in (teacher, assistant))
    for _sent_twice in range(2):
        assert save(teacher, early, "2", "1", "Good").status == 200
    clash = save(assistant, late, "0", "0", "Too short")
    assert (clash.status, stored_result(sent).score) == (409, 1)
    assert "Marked by Sample Teacher" in clash.text
    assistant.send(clash)
    assert stored_result(sent).score == 0
    record = teacher.get(f"{TAB}/{sent.id}").text
    assert (record.count("Marked by"), "Good" in record) == (2, True)


def test_assistants_mark_their_own_groups_and_students_nothing(visit, send, waiting):
    own, other = send("ada", WHY, "Mine."), send("bob", WHY, "Not yours.")
    send("teacher", WHY, "A try.")
    assert (waiting("assistant"), waiting()) == ([own.id], [own.id, other.id])
    assistant, ada = visit("assistant"), visit("ada")
    form = assistant.get(f"{TAB}/{own.id}").fields
    assert assistant.get(f"{TAB}/{other.id}").status == 404
    assert assistant.client.post(f"{TAB}/{other.id}", data=form).status_code == 404
    assert {ada.get(TAB + path).status for path in ("", f"/{own.id}", "/homework/why")} == {403}


def test_a_written_part_joins_the_others_by_its_weight(send, give, stored_result, waiting, visit):
    blank = send("bob", BOTH, {"value": "5", "reason": " "})
    first = send("ada", BOTH, {"value": "4", "reason": "Pythagoras."})
    second = send("ada", BOTH, {"value": "5", "reason": "Pythagoras."})
    assert (stored_result(blank).score, waiting()) == (0.75, [first.id, second.id])
    give(first, "0,5", comment="Say more.")
    teacher = visit("teacher")
    page = teacher.get(f"{TAB}/{second.id}")
    assert ('value="5"' in page.html, page.text.count("Pythagoras.")) == (True, 1)
    teacher.send(page)
    assert [stored_result(sent).score for sent in (first, second)] == [0.125, 0.875]
    assert teacher.get(f"{TAB}/{blank.id}").status == 404


def test_a_marking_survives_the_regrade_of_another_part(send, give, fix, regrade, stored_result):
    marked = send("ada", BOTH, {"value": "6", "reason": "Pythagoras."})
    unmarked = send("bob", BOTH, {"value": "5", "reason": "Thales."})
    give(marked, "1", comment="Clear.")
    fix("both.md", "answer: 5", "answer: 6")
    regrade(BOTH, nobody_loses=True)
    give(unmarked, "0")
    assert [stored_result(sent).score for sent in (marked, unmarked)] == [1, 0.75]
    assert stored_result(marked).parts[1].message.to("en").text == "Clear."


def test_a_marking_outlives_its_rubric_and_its_kind(
    send, give, fix, regrade, stored_result, course_folder
):
    marked, later = send("ada", WHY, "Because."), send("bob", WHY, "Why not?")
    give(marked, "2", "1")
    fix("why.md", "  - Concludes", "  - Concludes\n  - Is brief")
    give(later, "0", "0", "1")
    regrade(WHY)
    assert [stored_result(sent).score for sent in (marked, later)] == [1, 0.25]
    (course_folder / "why.md").write_text("---\ntype: text\nanswer: KEY\n---\nWhy?", "utf-8")
    fix("why.md", "KEY", "spread")
    assert len(regrade(WHY).effect.meeting("misfit")) == 2
    assert stored_result(marked).score == 1


def test_an_exam_queues_the_last_answer_and_withholds_its_marking(
    site, people, visit, send, give, waiting, clock, api
):
    _, last = send("ada", "exam/essay", "A start."), send("ada", "exam/essay", "The whole.")
    assert waiting() == [last.id]
    give(last, "2", "0", comment="No conclusion.")
    clock.now += timedelta(days=1)

    def is_told():
        page, reply = (
            visit("ada").get(f"/submissions/{last.id}"),
            api("ada").get(f"/api/v1/submissions/{last.id}"),
        )
        return ["No conclusion." in text for text in (page.text, reply.text)]

    assert is_told() == [False, False]
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert is_told() == [True, True]


def test_a_cancelled_question_leaves_the_queue(send, regrade, waiting):
    send("ada", WHY, "Because.")
    regrade(WHY, cancels=True)
    assert waiting() == []
