"""Whether `storage/prepared.py` earns its place: a number's whole path, with it and with Core."""

import statistics
import time
from unittest.mock import patch

from benchmarks.rush.stage import COURSE_ID, Stage
from benchmarks.throughput.submissions import NUMBER

from ardoise.accounts.people import members_of
from ardoise.coursework.submitting import submit

ANSWERS = 200


def cpu_seconds(stage: Stage) -> float:
    """For each answer, in this process."""
    with stage.site.database.reading() as session:
        members = members_of(session, COURSE_ID)[:ANSWERS]
    began = time.thread_time()
    for member in members:
        assert submit(stage.site, member.account, NUMBER, "15").result.score == 1
    return (time.thread_time() - began) / len(members)


def run(stage: Stage, rounds: int) -> None:
    times = []
    for _ in range(rounds + 1):
        with patch("ardoise.storage.statements._direct", lambda _session: None):
            core = cpu_seconds(stage)
        times.append((cpu_seconds(stage), core))
    ours, core = map(statistics.median, zip(*times[1:], strict=True))
    print(f"A number, without HTTP: {1000 * ours:.2f} ms of CPU; {1000 * core:.2f} ms with Core")
