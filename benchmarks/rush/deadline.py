"""A class submits `composante-principale` at random moments, and 3 % of the programs never end."""

import asyncio
import json
import random
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.grading.targets import report
from benchmarks.rush import c_answers
from benchmarks.rush.analyses import Analyses
from benchmarks.rush.client import connect
from benchmarks.rush.stage import COURSE_ID, Stage

from ardoise.runtime.course import ItemRef

ROOT = Path(__file__).parents[2]
COURSE = ROOT / "exercises" / "reduction-de-dimension"
PLACE = ItemRef(COURSE_ID, "composantes-principales", "composante-principale")
PER_SECOND = 1000 / 60
ENDLESS = "p-boucle-infinie"
ENDLESS_SHARE = 0.03
IDLE_ROUNDS = 5
SLOWDOWN = 2


@dataclass(frozen=True)
class Sent:
    program: str
    source: str
    id: int
    verdict: dict
    seconds: float


def programs() -> dict[str, str]:
    """The right and wrong programs that the course's tests use."""
    lines = (ROOT / "tests" / "course" / "submissions.jsonl").read_text().splitlines()
    samples = map(json.loads, lines)
    return {each["name"]: each["code"] for each in samples if each["exercise"] == PLACE.item_id}


async def send(stage: Stage, student: int, program: str, code: str, at: float) -> Sent:
    """On a new connection. Timed from when it was due, so that a late sender hides nothing."""
    await asyncio.sleep(at - time.monotonic())
    token, source = stage.tokens[student], f"{code}\n# {student}, {at}\n"
    async with connect(stage.port) as connection:
        verdict = await connection.submit(token, PLACE, source)
        verdict = await connection.follow(token, verdict, 0.5 if program == ENDLESS else 0.05)
    verdict.pop("answer", None)
    return Sent(program, source, verdict.pop("id"), verdict, time.monotonic() - at)


async def idle(stage: Stage, codes: dict[str, str]) -> tuple[dict[str, dict], float]:
    """Each program's verdict, and the median time of those that end. One round warms up."""

    async def alone(name: str) -> Sent:
        await asyncio.sleep(0.03)
        return await send(stage, 0, name, codes[name], time.monotonic())

    verdicts = {name: (await alone(name)).verdict for name in codes}
    timed = [await alone(name) for name in list(codes) * IDLE_ROUNDS if name != ENDLESS]
    return verdicts, statistics.median(each.seconds for each in timed)


async def run(
    stage: Stage, seed: int, c_tokens: list[str], analyses: Analyses | None = None
) -> list[bool]:
    codes, count, chance = programs(), len(stage.tokens), random.Random(seed)
    verdicts, idle_median = await idle(stage, codes)
    assert {verdict["status"] for verdict in verdicts.values()} == {"graded"}
    assert "timeout" in {part["outcome"] for part in verdicts[ENDLESS]["parts"]}
    endless, seconds = round(count * ENDLESS_SHARE), count / PER_SECOND
    names = [ENDLESS] * endless + chance.choices(
        sorted(codes.keys() - {ENDLESS}), k=count - endless
    )
    print(f"Deadline: {count} students in {seconds:.0f} s, {endless} endless programs")
    if analyses:
        await analyses.start()
    start = time.monotonic() + 0.2
    comparing = analyses and asyncio.create_task(analyses.run(start + seconds))
    in_c = c_tokens and asyncio.create_task(c_answers.run(stage, c_tokens, start, seconds, seed))
    outcomes = await asyncio.gather(
        *(
            send(stage, student, name, codes[name], start + chance.uniform(0, seconds))
            for student, name in enumerate(names)
        ),
        return_exceptions=True,
    )
    sent, stored = [each for each in outcomes if isinstance(each, Sent)], stage.stored()
    errors = count - sum(each.verdict["status"] == "graded" for each in sent)
    for failure in {repr(each) for each in outcomes if not isinstance(each, Sent)}:
        print(f"  {failure}")
    lost = sum(
        (row := stored.get(each.id)) is None
        or (row.source, row.scores) != (each.source, [each.verdict["score"]])
        for each in sent
    )
    differing = [each.program for each in sent if each.verdict != verdicts[each.program]]
    cuts = statistics.quantiles((each.seconds for each in sent if each.program != ENDLESS), n=100)
    return [
        *([await in_c] if in_c else []),
        *([await comparing] if comparing else []),
        report(not errors and not lost, f"{errors} errors, {lost} lost or not graded exactly once"),
        report(
            not differing,
            f"{len(differing)} verdicts differ from the idle ones {' '.join(set(differing))}",
        ),
        report(
            cuts[94] <= SLOWDOWN * idle_median,
            f"p95 {1000 * cuts[94]:.0f} ms: {cuts[94] / idle_median:.1f} × the idle median of "
            f"{1000 * idle_median:.0f} ms (at most {SLOWDOWN} ×); "
            f"median {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms",
        ),
    ]
