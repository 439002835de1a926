import json
import subprocess
import sys

import pytest


def verdicts(reply):
    assert reply.exit_code == 0, reply.output
    return [json.loads(line) for line in reply.stdout.splitlines()]


def test_files_are_graded_in_order_whatever_their_fate(run):
    run("new", "code", "mean")
    right = "def mean(v):\n    return sum(v) / len(v)  # é\n"
    files = {
        "slow.py": "sum(range(5_000_000))\n" + right,
        "floor.py": right.replace("/", "//"),
        "windows.py": right.replace("\n", "\r\n").encode("utf-8-sig"),
        "latin.py": right.encode("latin-1"),
        "syntax.py": "def mean(:",
        "huge.py": "#" * 1_000_001,
    }
    lines = verdicts(run("grade", "mean.md", *files, "--json", files=files))
    assert [line["score"] for line in lines] == [1, 0, 1, None, None, None]
    assert [line["status"] for line in lines[3:]] == ["invalid"] * 3
    assert lines[1]["parts"][0]["mistake"] == "floor_division"
    assert "not UTF-8" in lines[3]["message"]
    assert "larger than 1 MB" in lines[5]["message"]


def test_answers_are_read_and_worded_in_the_courses_language(run):
    run("new", "number", "tp/trace")
    files = {"course.yaml": "language: fr", "a.txt": b"\xe9"}
    reply = run("grade", "tp/trace.md", "a.txt", "--answer", "15,001", "--json", files=files)
    unreadable, right = verdicts(reply)
    assert "n’est pas en UTF-8" in unreadable["message"]
    assert (right["score"], right["reading"]) == (1, 15.001)


def test_ids_are_given_as_json(run):
    run("new", "choice", "q")
    answers = ['--answer=["median"]', '--answer=["mean"]', "--answer=median"]
    assert [line["score"] for line in verdicts(run("grade", "q.md", *answers, "--json"))] == [
        1,
        0,
        None,
    ]


def test_a_randomised_item_is_graded_on_the_variant_asked_for(run):
    python = 'def draw(rng):\n    return {"n": rng.integers(2)}\ndef solve(p):\n    return p["n"]'
    files = {"q.md": "---\ntype: number\n---\n<<n>>", "q.py": python}
    default, first, second = (
        verdicts(run("grade", "q.md", "--answer=1", "--json", *option, files=files))[0]["score"]
        for option in ([], ["--variant=1"], ["--variant=2"])
    )
    assert default == first == 1 - second
    assert "Its last is 2" in run("grade", "q.md", "--answer=1", "--variant=3").stderr


def test_a_person_reads_the_verdict_and_no_students_escape_codes(run):
    run("new", "code", "mean")
    files = {"a.py": "def mean(v):\n    raise ValueError('\\x1b[2J')"}
    shown = run("grade", "mean.md", "a.py", files=files).stdout
    assert shown.startswith("a.py: 0 %\n  mean: exception (line 2)\n")
    assert "ValueError: \ufffd[2J" in shown


@pytest.mark.parametrize("command", ["check", "grade"])
def test_running_unconfined_comes_with_a_warning(run, command):
    run("new", "number", "q")
    reply = run(command, "q.md", "--unconfined")
    assert (reply.exit_code, "unconfined" in reply.stderr) == (0, True)


def test_a_broken_exercise_is_a_message(run):
    reply = run("grade", "q.md", "--answer=1", files={"q.md": "---\ntype: nuber\n---\n"})
    assert (reply.exit_code, "q.md:2:" in reply.stderr) == (1, True)


def test_grading_loads_no_server_and_no_database():
    program = "import sys, ardoise.cli.grade; print({'flask', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_a_program_s_counterexample_is_its_input_and_both_outputs(run):
    run("new", "program", "larger")
    files = {"texts.py": "print('The larger is', max(input(), input()))"}
    (line,) = verdicts(run("grade", "larger.md", *files, "--json", files=files))
    (part,) = line["parts"]
    assert part["mistake"] == "compares_texts"
    numbers = part["counterexample"]["input"].split()
    assert part["counterexample"]["expected"] == f"The larger is {max(map(int, numbers))}\n"
    assert (
        f"input:    {part['counterexample']['input']!r}" in run("grade", "larger.md", *files).stdout
    )
