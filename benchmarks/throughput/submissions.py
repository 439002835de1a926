"""Answers a second through the API, against `ardoise grade` on the same code."""

import asyncio
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from benchmarks.grading import task
from benchmarks.grading.targets import report
from benchmarks.rush.client import connect
from benchmarks.rush.stage import COURSE_ID, Stage

from ardoise.runtime.course import ItemRef

from tests.builders.processes import launch

CODE = ItemRef(COURSE_ID, "practice", "task")
NUMBER = replace(CODE, item_id="sum")
CLIENTS = 16
PROGRAMS, NUMBERS = 600, 2000
WARM_UP = 50
CODE_TARGET, NUMBER_TARGET = 0.8, 2.5


async def served(stage: Stage, place: ItemRef, answers: list[str]) -> tuple[float, float]:
    """The rate, and the server's CPU for each. A client sends again once it has its verdict."""
    jobs = zip(cycle(stage.tokens), answers)

    async def client() -> None:
        async with connect(stage.port) as connection:
            for token, answer in jobs:
                verdict = await connection.submit(token, place, answer)
                assert (await connection.follow(token, verdict, 0.05))["score"] == 1

    cpu, began = stage.cpu_seconds(), time.perf_counter()
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return len(answers) / (time.perf_counter() - began), (stage.cpu_seconds() - cpu) / len(answers)


def graded_by_the_command(exercise: Path) -> float:
    """Timed between two lines of its output, so that its start-up does not count."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.py") for number in range(WARM_UP + PROGRAMS)]
        for file in files:
            file.write_text(task.submission())
        with launch(
            ["grade", exercise, *files, "--json"], {}, stderr=subprocess.DEVNULL
        ) as command:
            lines = [(time.perf_counter(), line) for line in command.stdout]
    assert [json.loads(line)["score"] for _, line in lines] == [1] * len(files)
    return PROGRAMS / (lines[-1][0] - lines[WARM_UP - 1][0])


async def run(stage: Stage, exercise: Path, rounds: int) -> list[bool]:
    print(f"Submissions: {CLIENTS} clients")
    await served(stage, CODE, task.submissions(2 * WARM_UP))
    await served(stage, NUMBER, ["15"] * 2 * WARM_UP)
    command, code, number = [], [], []
    for _ in range(rounds):
        code.append(await served(stage, CODE, task.submissions(PROGRAMS)))
        command.append(graded_by_the_command(exercise))
        number.append(await served(stage, NUMBER, ["15"] * NUMBERS))
    scores = [row.scores for row in stage.stored().values()]
    assert scores == [[1]] * (4 * WARM_UP + rounds * (PROGRAMS + NUMBERS))
    print(f"  `ardoise grade`: {statistics.median(command):.0f} a second")
    return [
        _compare("code", code, command, CODE_TARGET),
        _compare("number", number, command, NUMBER_TARGET),
    ]


def _compare(name: str, ours: list[tuple[float, float]], command: list[float], goal: float) -> bool:
    rates, costs = zip(*ours, strict=True)
    ratios = [rate / theirs for rate, theirs in zip(rates, command, strict=True)]
    ratio = statistics.median(ratios)
    return report(
        ratio >= goal,
        f"{name}: {statistics.median(rates):.0f} a second, {ratio:.2f} × the command's "
        f"({min(ratios):.2f} to {max(ratios):.2f}; at least {goal} ×); "
        f"{1000 * statistics.median(costs):.2f} ms of CPU each",
    )
