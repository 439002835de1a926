"""As many `covariance` submissions as the server takes, then more than that."""

import asyncio
import statistics
import time
from datetime import UTC, datetime
from itertools import cycle

from benchmarks.grading import contenders, task
from benchmarks.grading.targets import report
from benchmarks.rush.client import connect
from benchmarks.rush.stage import COURSE_ID, Stage

from ardoise.runtime.course import ItemRef
from ardoise_graders.sandbox.slots import cores

PLACE = ItemRef(COURSE_ID, "practice", "task")
CLIENTS = 8 * cores()
SUBMISSIONS = 500
FRESH_SUBMISSIONS = 40
SPEED_UP = 5


async def per_second(stage: Stage, count: int) -> float:
    """Each client sends again as soon as it has a verdict."""
    jobs = zip(cycle(stage.tokens), task.submissions(count))

    async def client() -> None:
        async with connect(stage.port) as connection:
            for token, source in jobs:
                verdict = await connection.submit(token, PLACE, source)
                assert (await connection.follow(token, verdict, 0.05))["score"] == 1

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    return count / (time.perf_counter() - started)


async def run(stage: Stage, cases: contenders.Cases, rounds: int) -> list[bool]:
    print(f"Saturation: {CLIENTS} clients, on the server's {cores()} cores")
    await per_second(stage, 5 * CLIENTS)
    fresh, before, already = contenders.fresh_python(cases), stage.cpu_seconds(), stage.stored()
    rates = [
        (
            await per_second(stage, SUBMISSIONS),
            contenders.per_second(fresh, task.submissions(FRESH_SUBMISSIONS)),
        )
        for _ in range(rounds)
    ]
    cost = 1000 * (stage.cpu_seconds() - before) / (rounds * SUBMISSIONS)
    scores = [row.scores for key, row in stage.stored().items() if key not in already]
    assert scores == [[1]] * rounds * SUBMISSIONS
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    text = (
        f"{ours:.0f} a second, {ours / theirs:.1f} × the {theirs:.1f} of fresh subprocesses "
        f"(at least {SPEED_UP} ×); {cost:.1f} ms of CPU each"
    )
    return [report(ours >= SPEED_UP * theirs, text)]


async def overload(stage: Stage) -> list[bool]:
    """The whole class within a second."""

    async def send(token: str, delay: float) -> tuple[dict, datetime, float]:
        await asyncio.sleep(delay)
        at = datetime.now(UTC)
        async with connect(stage.port) as connection:
            verdict = await connection.submit(token, PLACE, task.submission())
        return verdict, at, (datetime.now(UTC) - at).total_seconds()

    count = len(stage.tokens)
    print(f"Past capacity: {count} students within a second")
    replies = await asyncio.gather(*(send(t, n / count) for n, t in enumerate(stage.tokens)))
    async with connect(stage.port) as connection:
        for token, (verdict, _, _) in zip(stage.tokens, replies, strict=True):
            await connection.follow(token, verdict, 0.01)
    stored = stage.stored()
    right = sum(stored[verdict["id"]].scores == [1] for verdict, _, _ in replies)
    pending = sum(verdict["status"] == "pending" for verdict, _, _ in replies)
    lag = max((stored[each["id"]].received_at - at).total_seconds() for each, at, _ in replies)
    slowest = max(seconds for _, _, seconds in replies)
    return [
        report(right == count, f"{right} accepted and graded, of which {pending} pending at first"),
        report(
            lag < 1,
            f"time of receipt at most {1000 * lag:.0f} ms after sending (under a second); "
            f"slowest reply {slowest:.1f} s",
        ),
    ]
