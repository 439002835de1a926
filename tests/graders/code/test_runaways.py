"""Code that hangs, hogs or crashes. `test_ordinary_user.py` runs this file again without root."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.sandbox.child import Child
from ardoise_graders.sandbox.pool import Sandbox
from ardoise_graders.sandbox.slots import cores

RIGHT = "def total(xs): return sum(xs)\n"


@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("while True: pass", "timeout", "Line 3. The code was still running after 0.3 s"),
        ("while True: print('x' * 999)", "timeout", "still running"),
        ("while True: os.write(1, b'x' * 999)", "timeout", "still running"),
        ("while True:\n  try: sum(range(99))\n  except BaseException: pass", "timeout", "running"),
        ("signal.signal(signal.SIGPROF, signal.SIG_IGN)\n while True: pass", "timeout", "running"),
        ("return 9 ** 9 ** 9", "timeout", "still running"),
        ("return sum(itertools.repeat(0))", "timeout", "still running"),
        ("time.sleep(99)", "timeout", "waits without computing"),
        ("os.read(3, 1)", "timeout", "waits without computing"),
        ("time.sleep(0.25); return sum(xs)", "timeout", "secret case fails|still running"),
        ("return [0] * 10**10", "memory", "Line 3. The code needs more than 256 MB"),
        ("while True: xs.append(bytes(10**7))", "memory", "memory"),
        ("return list(range(10**5))", "wrong", "far too large"),
        ("xs.append(xs); return xs", "wrong", "contains itself"),
        ("return functools.reduce(lambda a, _: [a], range(300), 0)", "wrong", "nested too deep"),
        ("return total(xs)", "exception", "recursion goes too deep"),
        ("ctypes.string_at(0)", "crash", "crashes Python"),
        ("os.abort()", "crash", "crashes Python"),
        ("os._exit(0)", "crash", "ends the program"),
        ("os.close(3); time.sleep(99)", "crash", "ends the program"),
        ("exit()", "exception", "`exit()` ends the whole program"),
        ("sys.exit(0)", "exception", "`exit()` ends the whole program"),
    ],
)
def test_each_runaway_gets_a_named_outcome(total, body, outcome, words):
    imports = "import ctypes, functools, itertools, os, signal, sys, time"
    part = total.part(f"{imports}\ndef total(xs):\n {body}\n")
    assert (part.outcome, part.score) == (outcome, 0)
    assert any(word in part.message.to("en").text for word in words.split("|"))
    assert total.grade(RIGHT).score == 1


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (" for x in xs:\n  while x:\n   y = half(x)\n   if y < 0:\n    x = 0", 6),
        (" for x in range(10**12):\n  y = half(x)\n  if y < 0:\n   x = 0", 5),
    ],
)
def test_a_timeout_blames_the_loop_wherever_the_timer_rings(total, body, line):
    helper = "def half(x):\n y = sum(range(99))\n return x / 2\n"
    assert total.part(f"{helper}def total(xs):\n{body}").line == line


def test_output_is_cut_short(total):
    call = total.run("def total(xs):\n while True: print('x' * 999)").calls[0]
    assert call.printed.endswith("…")
    assert len(call.printed) == 4001


@pytest.mark.parametrize("fault", ["while True: pass", "import os; os._exit(0)", "[0] * 10**10"])
@pytest.mark.parametrize("when", ["True", "x == 2"], ids=["shown", "secret"])
def test_a_function_that_dies_costs_only_its_own_points(exercise, fault, when):
    pair = exercise("""
        @reference(cases=[(1,)], secret=[(2,)], cpu_seconds=0.1)
        def f(x): return x
        @reference(cases=[(1,)], secret=[(2,)])
        def g(x): return x
    """)
    result = pair.grade(f"def f(x):\n if {when}:\n  {fault}\n return x\ndef g(x): return x")
    assert [part.score for part in result.parts] == [0, 1]


def test_a_file_that_never_loads_fails_every_function(total):
    assert total.part(RIGHT + "while True: pass").outcome == "timeout"


def test_long_jobs_step_aside_for_short_ones(exercise, sandbox):
    patient = exercise("@reference(cases=[(1,)], cpu_seconds=60)\ndef f(x): return x")
    with Sandbox() as own, ThreadPoolExecutor(cores() + 1) as threads:
        endless = "def f(x):\n while True: pass"
        stuck = [threads.submit(grade, patient.question, endless, own) for _ in range(cores() + 1)]
        while len(demoted_children(own)) < len(stuck):
            threading.Event().wait(0.02)
        assert grade(patient.question, "def f(x): return x", own).score == 1
        assert not any(future.done() for future in stuck)
        # Killed from outside, each is tried once more, then reported as our fault.
        while not all(future.done() for future in stuck):
            for pid in demoted_children(own):
                os.kill(pid, signal.SIGKILL)
            threading.Event().wait(0.02)
    assert {(future.result().status, future.result().score) for future in stuck} == {
        ("error", None)
    }


def test_after_a_timeout_the_next_function_starts_at_the_lowest_priority(exercise, monkeypatch):
    pair = exercise("""
        @reference(cases=[(1,)], cpu_seconds=0.01)
        def f(x): return x
        @reference(cases=[(1,)])
        def g(x): return x
    """)
    policies, close = [], Child.close

    def noting_its_policy(child):
        policies.append(os.sched_getscheduler(child.pid))
        close(child)

    monkeypatch.setattr(Child, "close", noting_its_policy)
    assert pair.grade("def f(x): return x\ndef g(x): return x").score == 1
    result = pair.grade("def f(x):\n while True: pass\ndef g(x): return x")
    assert [part.score for part in result.parts] == [0, 1]
    assert (policies[0], policies[-1]) == (os.SCHED_OTHER, os.SCHED_IDLE)


def test_with_no_room_left_long_jobs_are_paused_and_then_finish(exercise, monkeypatch):
    monkeypatch.setattr("ardoise_graders.sandbox.pool.cores", lambda: 1)
    monkeypatch.setattr("ardoise_graders.sandbox.pool.long_jobs_that_fit", lambda: 1)
    question = exercise("@reference(cases=[(1,)])\ndef f(x): return x").question
    slow = "import time\ndef f(x):\n while time.process_time() < 0.15: pass\n return x"
    with ThreadPoolExecutor(2) as threads, Sandbox() as own:
        own._slots.long.acquire()
        paused = [threads.submit(grade, question, slow, own) for _ in range(2)]
        try:
            while len(children_where(own, state="T")) < 2:
                assert not any(future.done() for future in paused)
                threading.Event().wait(0.02)
            assert grade(question, "def f(x): return x", own).score == 1
        finally:
            own._slots.long.release()
        assert [future.result().score for future in paused] == [1, 1]


def test_with_no_room_left_a_sleeper_is_not_paused_out_of_its_timeout(total, monkeypatch):
    monkeypatch.setattr("ardoise_graders.sandbox.pool.long_jobs_that_fit", lambda: 1)
    sleeper = "import time\ndef total(xs):\n time.sleep(99)"
    with ThreadPoolExecutor(1) as threads, Sandbox() as own:
        own._slots.long.acquire()
        graded = threads.submit(grade, total.question, sleeper, own)
        try:
            while not wait([graded], 0.02).done:
                assert not children_where(own, state="T")
        finally:
            own._slots.long.release()
    assert graded.result().parts[0].outcome == "timeout"


def demoted_children(sandbox):
    return children_where(sandbox, state="R", policy=os.SCHED_IDLE)


def children_where(sandbox, state, policy=None):
    template = sandbox.template().pid
    found = []
    for pid in Path(f"/proc/{template}/task/{template}/children").read_text().split():
        try:
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if fields[0] == state and policy in (None, int(fields[38])):
            found.append(int(pid))
    return found


def test_a_dead_template_is_replaced(total):
    with Sandbox() as own:
        for _ in range(2):
            os.kill(own.template().pid, signal.SIGKILL)
            assert grade(total.question, RIGHT, own).score == 1


def test_a_sandbox_that_cannot_start_gives_no_score(total, monkeypatch):
    monkeypatch.setattr("sys.executable", "/nonexistent/python")
    with Sandbox() as broken:
        result = grade(total.question, RIGHT, broken)
    assert (result.status, result.score) == ("error", None)


@pytest.mark.parametrize("leftover", ["help(total)", "print(__file__)"])
def test_what_any_script_may_do_is_no_fault(total, leftover):
    assert total.grade(RIGHT + leftover).score == 1
