"""C answers that arrive during the rush. Python's verdicts must still meet their target."""

import asyncio
import random
import statistics
import time
from pathlib import Path

from benchmarks.grading.targets import report
from benchmarks.rush.client import connect
from benchmarks.rush.stage import Stage

from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson

COURSE = Path(__file__).parents[2] / "exercises" / "premiers-pas-en-c"
ITEM = ItemRef("bench-c", "programmes", "duree-du-trajet")
RIGHT = (COURSE / "duree-du-trajet.c").read_text()
SCORES = {
    RIGHT: 1,
    RIGHT.replace("%02d", "%d"): 0,
    RIGHT.replace("duree / 60", "duree / (m1 - m1 * !!duree - m1 * !duree)"): 0,
    RIGHT.replace("if (duree < 0)", "for (;;) {}"): 0,
}
SHARES = (47, 40, 10, 3)
"""Right, wrong, crashing, endless."""


def enrol(stage: Stage, students: int) -> list[str]:
    """In a course of their own, since each person's answers are graded one at a time."""
    with stage.site.sandbox:
        publish_folder(stage.site, COURSE, course_id=ITEM.course_id)
    people = [RosterPerson(n, f"sample-c-{n}", f"Sample C {n}") for n in range(students)]
    import_people(stage.site, ITEM.course_id, people)
    with stage.site.database.reading() as session:
        accounts = [member.account for member in members_of(session, ITEM.course_id)]
    return issue_tokens(stage.site, accounts)


async def run(stage: Stage, tokens: list[str], start: float, seconds: float, seed: int) -> bool:
    chance = random.Random(seed)

    async def send(token: str, source: str, at: float) -> tuple[bool, float]:
        await asyncio.sleep(at - time.monotonic())
        async with connect(stage.port) as connection:
            verdict = await connection.submit(token, ITEM, source)
            verdict = await connection.follow(token, verdict, 0.5)
        return verdict["score"] == SCORES[source], time.monotonic() - at

    sources = chance.choices(list(SCORES), SHARES, k=len(tokens))
    times = [start + chance.uniform(0, seconds) for _ in tokens]
    sent = await asyncio.gather(*map(send, tokens, sources, times))
    wrong = sum(not is_right for is_right, _ in sent)
    median = statistics.median(taken for _, taken in sent)
    text = f"{len(sent)} C answers meanwhile: {wrong} wrong verdicts, median {1000 * median:.0f} ms"
    return report(not wrong, text)
