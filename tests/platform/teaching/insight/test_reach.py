import pytest

TRACE, MEAN = "homework/trace", "homework/mean"
FLOOR, LARGEST = "def mean(v): return sum(v) // len(v)", "def mean(v): return max(v)"


@pytest.mark.parametrize(
    ("path", "answer", "change", "reach"),
    [
        (TRACE, "14", ("trace.md", "What is", "Find"), "yes"),
        (TRACE, "14", ("trace.md", "answer: 14", "answer: 13"), "yes"),
        (TRACE, "14", ("trace.md", "This is the", "That was the"), "no"),
        (TRACE, "13", ("trace.md", "What is", "Find"), "yes"),
        (TRACE, "13", ("trace.md", "answer: 14", "answer: 13"), "no"),
        (MEAN, FLOOR, ("mean.py", "truncates", "cuts"), "yes"),
        (MEAN, FLOOR, ("mean.py", "floor_division", "floored"), "no"),
        (MEAN, LARGEST, ("mean.py", "[0, 1]", "[0, 3]"), "unsure"),
    ],
)
def test_a_message_is_promised_only_while_its_mistake_is_recognised(
    path, answer, change, reach, send, write, fix, report
):
    behaviour = write(send("ada", path, answer), "Some words.")
    fix(*change)
    assert report(path).reach == {behaviour: reach}


def test_a_detached_message_says_so_before_and_after_a_regrade(send, write, fix, regrade, visit):
    write(send("ada", TRACE, "14"), "Some words.")
    teacher = visit("teacher")

    def says():
        text = teacher.get(f"/courses/algebra/insight/{TRACE}").text
        return text.count("will see the message"), "no longer recognises this mistake" in text

    assert says() == (1, False)
    fix("trace.md", "This is the", "That was the")
    assert says() == (0, True)
    regrade(TRACE)
    assert says() == (1, True), "the promise is that of the reworded mistake's own form"
