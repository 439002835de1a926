import pytest

from ardoise.base.errors import NotFound
from ardoise.publishing.publish import publish_folder
from ardoise.teaching.insight.overviews import assignment_overview, course_overview

HOME = "/courses/algebra"
FLOOR = "def mean(v): return sum(v) // len(v)"
KINDS = {
    "pick": ("choice", "options: [{id: a, text: Yes, correct: true}, {id: b, text: Nay}]", ["b"]),
    "word": ("text", "answer: trace", "<b>rank</b>"),
    "pair": ("vector", "answer: [1, 2]", "(3 ; 7)"),
    "rate": ("formula", "variables: [x]\nanswer: 2x", "x²"),
    "sort": ("ordering", "steps: [{id: a, text: Up}, {id: b, text: Down, after: a}]", ["b", "a"]),
    "link": (
        "matching",
        "pairs: [{id: a, text: Cat, match: {id: x, text: Mew}}, {id: b, text: Dog, match: Bark}]",
        {"b": "x"},
    ),
    "both": ("parts", "parts: [{id: x, type: number, answer: 5, text: How far?}]", {"x": "77"}),
}


def counts(report):
    return [(f.group.cause, f.group.students, f.group.still) for f in report.findings]


def test_groups_count_students_and_tell_who_still_errs(send, report, crowd):
    [third] = crowd(1)
    for login, source in [
        ("ada", FLOOR),
        ("ada", "def mean(xs): return sum(xs) // len(xs)"),
        ("ada", "def mean(v): return ("),
        ("bob", FLOOR),
        ("bob", "def mean(v): return sum(v) / len(v)"),
        (third, "def mean(v): return min(v)"),
        ("teacher", FLOOR),
    ]:
        send(login, "practice/mean", source)
    seen = report("practice/mean")
    assert counts(seen) == [("declared", 2, 1), ("alike", 1, 1)]
    makers = seen.makers[seen.findings[0].group.behaviour]
    assert [(m.student.account.login, m.is_still) for m in makers] == [("ada", 1), ("bob", 0)]
    assert seen.findings[0].sample.answer == FLOOR
    success = seen.success
    assert (success.by_tries, success.not_yet, success.answers) == ((0, 1, 0, 0, 0), 2, 5)


def test_every_kind_shows_a_sample_beside_its_key(site, course_folder, edit, send, visit):
    for name, (kind, keys, _) in KINDS.items():
        (course_folder / f"{name}.md").write_text(f"---\ntype: {kind}\n{keys}\n---\nWhich?\n")
    edit("course.yaml", "[mean, double,", f"[{', '.join(KINDS)}, mean, double,")
    publish_folder(site, course_folder, has_consent=True)
    for name, (_, _, answer) in KINDS.items():
        send("ada", f"practice/{name}", answer)
    teacher = visit("teacher")
    for name, shown in {
        "pick": "Their answerNay The keyYes",
        "word": "Their answer<b>rank</b> The keytrace",
        "pair": "Their answer(3 ; 7) The key(1 ; 2)",
        "rate": "Their answerx² The key2x",
        "sort": "Their answerDownUp The keyUpDown",
        "link": "Their answerCat → ?Dog → Mew The keyCat → MewDog → Bark",
        "both": "How far? Their answer77 The key5",
    }.items():
        assert shown in teacher.get(f"{HOME}/insight/practice/{name}").text


def test_an_assistant_sees_only_their_groups_and_a_student_nothing(send, report, visit):
    sent = [send(login, "homework/trace", "14") for login in ("ada", "bob")]
    assert counts(report("homework/trace", "assistant")) == [("declared", 1, 1)]
    assert report("homework/trace", group="B").findings[0].sample.author.account.login == "bob"
    with pytest.raises(NotFound):
        report("homework/trace", "assistant", group="B")
    assistant, ada = visit("assistant"), visit("ada")
    exercise = "insight/homework/trace"
    mistake = f"{exercise}/{sent[0].result.parts[0].behaviour}"
    for path in ("insight", "insight/homework", exercise, mistake, "lab"):
        page = assistant.get(f"{HOME}/{path}")
        assert page.status == 200
        assert "Sample Bob" not in page.html
        assert "2 students" not in page.text
        assert ada.get(f"{HOME}/{path}").status == 403


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("insight/nowhere", 404),
        ("insight/-/spare", 404),
        ("insight/practice/trace", 404),
        ("lab?group=%00", 404),
        ("insight/practice/welcome", 200),
        ("insight/practice/mean?page=-99999999999999999999", 200),
        ("insight/practice/mean/no-such", 200),
        ("insight/practice/mean/no%00such", 404),
    ],
)
def test_an_odd_address_is_no_fault(visit, path, status):
    assert visit("teacher").get(f"{HOME}/{path}").status == status


def test_rarer_groups_are_on_later_pages(send, report, monkeypatch):
    monkeypatch.setattr("ardoise.teaching.insight.exercise.GROUPS_A_PAGE", 2)
    for answer in ("-7.1", "-8.1", "-9.1"):
        send("ada", "practice/double", answer)
    pages = [report("practice/double", page=page).findings for page in (1, 2)]
    assert [[f.sample.answer for f in page] for page in pages] == [["-9.1", "-8.1"], ["-7.1"]]


def test_an_agreed_wrong_value_is_an_alert_until_it_is_regraded(
    site, people, send, crowd, visit, fix, regrade
):
    for login in crowd(4):
        send(login, "homework/trace", "16")
    teacher = visit("teacher")
    assert "Is the key" not in teacher.get(f"{HOME}/insight").text
    send("ada", "homework/trace", "32/2")
    send("bob", "homework/trace", "15")
    page = teacher.get(f"{HOME}/insight")
    assert "5 of the 6 students who answered agree" in page.text
    assert "The key says 15" in page.text
    assert page.html.count(page.link("/regrades")) == 2
    assert "answer: 15" in teacher.get(page.link("/edit/items/trace")).html

    fix("trace.md", "answer: 15", "answer: 16")
    assert "until you regrade them" in teacher.get(f"{HOME}/insight/homework").text
    regrade("homework/trace")
    assert course_overview(site, people["teacher"], "algebra")[0].doubts == []
    assert "Their answer15 The key16" in teacher.get(f"{HOME}/insight/homework/trace").text


def test_writing_to_those_who_agree_clears_the_alert(send, crowd, report, write):
    sent = [send(login, "homework/trace", "16") for login in crowd(5)]
    assert len(report("homework/trace").doubts) == 1
    write(sent[0], "It is 15 indeed.")
    assert report("homework/trace").doubts == []


def test_charts_say_their_numbers_and_marks_are_the_gradebooks(site, people, send, visit):
    send("ada", "homework/trace", "15")
    send("bob", "homework/trace", "14")
    overview, _ = assignment_overview(site, people["teacher"], "algebra", "homework")
    assert (overview.spread.bands[0], overview.spread.bands[6]) == (1, 1)
    html = visit("teacher").get(f"{HOME}/insight/homework").html
    assert "From 0 to 0.3: 1 student. From 1.8 to 2.1: 1 student." in html
    assert "Mean: 1 / 3" in html
    assert "Right at once: 1. Right after several tries: 0. Not right yet: 1." in html


def test_no_page_takes_more_queries_for_a_larger_class(site, send, crowd, visit, statements):
    teacher = visit("teacher")

    def queries(size):
        for number, login in enumerate(crowd(size)):
            for answer in ("0", "-1.1", f"-{number + size}.3"):
                send(login, "practice/double", answer)
        counted = []
        for path in ("insight", "insight/practice", "insight/practice/double", "lab"):
            teacher.get(f"{HOME}/{path}")
            statements.clear()
            assert teacher.get(f"{HOME}/{path}").status == 200
            counted.append(len(statements))
        return counted

    assert queries(2) == queries(8)
