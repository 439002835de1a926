from datetime import timedelta

import pytest

from ardoise.base.errors import Forbidden, NotFound
from ardoise.coursework.history import view_submission
from ardoise.teaching.insight.remarks import MAX_REMARK_CHARACTERS, write_remark
from ardoise.teaching.schedule.releases import release_marks

TRACE = "/courses/algebra/insight/homework/trace"
WORDS = '<script>x</script> src="ardoise-asset/a.js"\nAdd the *diagonal*.'
SHOWN = " ".join(WORDS.split())


def test_a_message_reaches_those_who_made_the_mistake_and_those_who_make_it_later(
    send, visit, api, clock
):
    earlier, other = send("ada", "homework/trace", "14"), send("ada", "homework/trace", "13")
    teacher, ada, bob = map(visit, ("teacher", "ada", "bob"))
    page = teacher.get(f"{TRACE}/{earlier.result.parts[0].behaviour}")
    assert SHOWN in teacher.send(page, text=WORDS.replace("\n", "\r\n")).text
    clock.now += timedelta(minutes=1)

    verdict = bob.send(bob.open("homework/trace"), "14.0", do="submit")
    assert SHOWN in verdict.text
    assert "<script>x" not in verdict.html
    assert SHOWN in ada.get(f"/submissions/{earlier.id}").text
    assert SHOWN not in ada.get(f"/submissions/{other.id}").text
    remarks = api("ada").get(f"/api/v1/submissions/{earlier.id}").json["remarks"]
    assert remarks == [{"part": "answer", "text": WORDS}]
    assert "remarks" not in api("ada").get(f"/api/v1/submissions/{other.id}").json
    assert SHOWN in ada.get("/").text
    assert SHOWN not in bob.get("/").text


def test_news_is_put_away_until_the_message_changes(send, write, visit):
    sent, ada = send("ada", "homework/trace", "14"), visit("ada")
    write(sent, "First words.")
    home = ada.get("/")
    for _ in range(2):
        assert "First words." not in ada.send(home).text
    write(sent, "First words.")
    assert "First words." not in ada.get("/").text
    write(sent, "Second words.")
    assert "Second words." in ada.get("/").text


def test_a_removed_message_is_seen_no_more(send, write, visit):
    sent, ada, teacher = send("ada", "homework/trace", "14"), visit("ada"), visit("teacher")
    write(sent, "Some words.")
    ada.send(ada.get("/"))
    assert "Some words." not in teacher.send(teacher.get(TRACE), remove="").text
    assert "Some words." not in ada.get(f"/submissions/{sent.id}").text


def test_a_message_follows_its_exercise_into_another_assignment(send, write, visit, report):
    floor = "def mean(v): return sum(v) // len(v)"
    behaviour = write(send("ada", "practice/mean", floor), "Use /.")
    assert report("homework/mean").other_remarks == {behaviour: "Use /."}
    bob = visit("bob")
    assert "Use /." in bob.send(bob.open("homework/mean"), floor, do="submit").text


def test_nothing_of_a_message_shows_before_an_exams_release(site, people, send, write, visit, api):
    sent, ada = send("ada", "exam/determinant", "13"), visit("ada")
    write(view_submission(site, people["teacher"], sent.id), "Cross them.")

    def seen():
        paths = ("/", f"/submissions/{sent.id}")
        texts = [ada.get(path).html for path in paths] + [ada.open("exam/determinant").html]
        texts.append(api("ada").get(f"/api/v1/submissions/{sent.id}").text)
        return ["Cross them." in text for text in texts]

    assert seen() == [False] * 4
    release_marks(site, people["teacher"], "algebra", "exam", has_consent=True)
    assert seen() == [True] * 4


@pytest.mark.parametrize(
    ("typed", "reason"),
    [(" \r\n", "Write the message first"), ("é" * (MAX_REMARK_CHARACTERS + 1), "at most 2000")],
    ids=["blank", "long"],
)
def test_a_refused_message_comes_back_as_typed(send, visit, report, typed, reason):
    send("ada", "homework/trace", "14")
    teacher = visit("teacher")
    page = teacher.send(teacher.get(TRACE), text=typed)
    assert (page.status, page.fields["text"]) == (422, typed)
    assert reason in page.text
    assert report("homework/trace").findings[0].remark is None


def test_only_a_teacher_writes_and_only_about_a_mistake_that_was_made(site, people, send, write):
    sent = send("ada", "homework/trace", "14")
    for login in ("assistant", "ada"):
        with pytest.raises(Forbidden):
            write(sent, "Mine.", login)
    with pytest.raises(NotFound):
        write_remark(site, people["teacher"], sent.place, "alike-\0", "Words.")
