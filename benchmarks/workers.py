"""How throughput grows with workers: `python -m benchmarks.workers --help`.

Real `ardoise worker` processes, each held to one core, empty a queue in a throwaway PostgreSQL
that syncs to disk. Once workers outnumber cores, `covariance` can gain nothing more. `asleep`
mostly sleeps, so each worker acts as if it had a machine of its own, and only what they share
(the queue, its locks, the database) can stop the gain.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

from benchmarks.grading import task
from sqlalchemy import func, select
from tests.platform.cluster import Cluster
from tests.platform.processes import running

from ardoise.accounts.people import members_of
from ardoise.accounts.roster.importing import import_people
from ardoise.accounts.roster.listing import Person
from ardoise.catalog.course import Place
from ardoise.catalog.publishing import publish_folder
from ardoise.models import ResultRow
from ardoise.site import Site, open_site
from ardoise.submissions.submitting import submit
from ardoise_graders.sandbox.pool import Sandbox

STUDENTS = 100
PLACE = Place("bench", "practice", "task")
# Under the 50 ms after which a program gives its core's slot to the next.
PREAMBLES = {"covariance": "", "asleep": "import time\ntime.sleep(0.03)\n"}


def publish(site: Site) -> None:
    with tempfile.TemporaryDirectory() as folder:
        task.compile_task(Path(folder), site.sandbox)
        publish_folder(site, Path(folder), course_id=PLACE.course_id)
    students = [Person(n, f"sample-{n}", f"Sample {n}") for n in range(STUDENTS)]
    import_people(site, PLACE.course_id, students)


def fill_queue(site: Site, preamble: str, count: int) -> None:
    with site.database.reading() as session:
        members = members_of(session, PLACE.course_id)
    for member in islice(cycle(members), count):
        submit(site, member.account, PLACE, preamble + task.submission(), wait_seconds=0)


@contextmanager
def on_core(core: int) -> Iterator[None]:
    """Processes started meanwhile inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def count_results(site: Site) -> int:
    with site.database.reading() as session:
        return session.scalar(select(func.count()).select_from(ResultRow))


def drain(site: Site, url: str, workers: int, count: int) -> float:
    """Results a second, from when the last worker is ready to when the queue is empty."""
    with ExitStack() as stack:
        # Held back until all have started, or the first would get ahead.
        with site.database.writing():
            started = []
            for core in islice(cycle(sorted(os.sched_getaffinity(0))), workers):
                with on_core(core):
                    started.append(stack.enter_context(running("worker", ARDOISE_DATABASE_URL=url)))
            assert all(each.stdout.readline() for each in started)
        # Those that were graded while they waited are left out.
        time.sleep(0.5)
        began, already = time.perf_counter(), count_results(site)
        assert already < count / 2, "Give more --submissions."
        while count_results(site) < count:
            assert all(each.poll() is None for each in started)
            time.sleep(0.05)
        return (count - already) / (time.perf_counter() - began)


def measure(cluster: Cluster, template: str, sandbox: Sandbox, workers: int, count: int) -> float:
    name = cluster.create(template)
    with open_site(None, sandbox, url=cluster.url(name)) as site:
        rate = drain(site, cluster.url(name), workers, count)
        with site.database.reading() as session:
            assert session.scalars(select(ResultRow.score)).all() == [1] * count
    cluster.drop(name)
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--submissions", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3, help="interleaved; the median is shown")
    options = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores, shared with PostgreSQL")
    with Cluster(is_durable=True) as cluster, Sandbox() as sandbox:
        for label, preamble in PREAMBLES.items():
            template = cluster.create()
            with open_site(None, sandbox, url=cluster.url(template)) as site:
                publish(site)
                fill_queue(site, preamble, options.submissions)
            rounds = [
                [
                    measure(cluster, template, sandbox, n, options.submissions)
                    for n in options.workers
                ]
                for _ in range(options.rounds)
            ]
            rates = [statistics.median(each) for each in zip(*rounds, strict=True)]
            for workers, rate in zip(options.workers, rates, strict=True):
                print(
                    f"{label:<11}{workers:>3} workers {rate:7.1f} a second  ×{rate / rates[0]:.2f}"
                )


if __name__ == "__main__":
    main()
