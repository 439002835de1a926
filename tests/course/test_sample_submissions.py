"""The samples are model-written and model-labelled.

After a change of feedback, run with UPDATE_TRANSCRIPT=1 and read the diff of the transcript.
"""

import json
import os
from functools import cache
from pathlib import Path

import pytest

from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item

HERE = Path(__file__).parent
TRANSCRIPT = HERE / "feedback.txt"
SAMPLES = list(map(json.loads, (HERE / "submissions.jsonl").read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def result_of(bundled_course, sandbox):
    @cache
    def question(name):
        return compile_item(next(bundled_course.rglob(f"{name}.md")), sandbox).variants[0].question

    @cache
    def graded(exercise, code):
        return grade(question(exercise), code, sandbox)

    return lambda sample: graded(sample["exercise"], sample["code"])


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["name"])
def test_sample_gets_the_verdict_of_its_label(result_of, sample):
    result = result_of(sample)
    assert result.status != "error"
    assert (result.score == 1) is sample["correct"]


def laid_out(shown):
    def row(cells):
        return " ".join(f"*{cell.text}*" if cell.differs else cell.text for cell in cells)

    return " | ".join(" ; ".join(map(row, block.rows)) for block in shown.blocks)


def transcript_of(sample, result):
    yield f"\n## {sample['name']}: {result.status}, {result.score}"
    if result.message:
        yield result.message.to("fr").text
    for part in result.parts:
        yield f"{part.name}: {part.outcome}" + (f" ({part.mistake})" if part.mistake else "")
        if part.message:
            # Where a loop happens to be when its time runs out varies.
            text = part.message.to("fr").text
            yield "    " + (text.split(". ", 1)[1] if part.outcome == "timeout" else text)
        if call := part.counterexample:
            yield f"    call     {call.source}"
            yield f"    expected {laid_out(call.expected)}"
            yield f"    got      {laid_out(call.got) if call.got else f'line {call.raised.line}'}"


def test_feedback_matches_the_transcript(result_of):
    lines = [line for sample in SAMPLES for line in transcript_of(sample, result_of(sample))]
    text = "\n".join(lines).lstrip() + "\n"
    if os.environ.get("UPDATE_TRANSCRIPT"):
        TRANSCRIPT.write_text(text, "utf-8")
    assert text == TRANSCRIPT.read_text("utf-8")
