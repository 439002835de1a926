"""How often our verdict is the course's label."""

from collections import Counter
from pathlib import Path

from benchmarks.c.course import Course, compile_c
from benchmarks.grading.targets import report

from ardoise_graders.base.results import Result, Status
from ardoise_graders.grading import grade
from ardoise_graders.sandbox.pool import Sandbox

TARGET = 0.97


def label_of(result: Result) -> str:
    if result.status is Status.GRADED:
        return "correct" if result.score == 1 else "semantically_incorrect"
    return "syntactically_incorrect" if result.status is Status.INVALID else "our_fault"


def run(archive: Path, sandbox: Sandbox) -> list[bool]:
    course, questions, counts = Course(archive), {}, Counter()
    for exercise in sorted({each.exercise for each in course.submissions}):
        tests = course.tests(exercise)
        question = compile_c(sandbox, course.reference(exercise), f"examples={list(tests)}")
        if [case.expected.value for case in question.parts[0].examples] != list(tests.values()):
            print(f"  {exercise}: the course's reference does not give its own expected output")
        questions[exercise] = question
    for each in course.submissions:
        result = grade(questions[each.exercise], each.source, sandbox)
        counts[each.label, ours := label_of(result)] += 1
        if ours != each.label:
            message = result.message or result.parts[0].message
            print(f"  {each.path}: {ours}. {message.to('en').text if message else ''}", flush=True)
    agreed = sum(count for (theirs, ours), count in counts.items() if theirs == ours)
    faults = sum(count for (_, ours), count in counts.items() if ours == "our_fault")
    share = agreed / counts.total()
    return [
        report(share >= TARGET, f"{agreed} of {counts.total()} agree: {share:.1%} (at least 97 %)"),
        report(not faults, f"{faults} grading errors"),
    ]
