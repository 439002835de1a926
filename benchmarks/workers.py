"""How throughput grows with workers: `python -m benchmarks.workers --help`.

Real `ardoise worker` processes, each held to one core, drain a queue in a throwaway PostgreSQL
that syncs to disk. Once workers outnumber cores, `covariance` can gain nothing more. `asleep`
mostly sleeps, so each worker acts as if it had a machine of its own, and only what they share
(the queue, its locks, the database) can stop the gain. `storing` is one thread that fills it.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from benchmarks.grading import task
from sqlalchemy import func, select

from ardoise.accounts.people import members_of
from ardoise.coursework.submitting import submit
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import Site, open_site
from ardoise.storage.models import ResultRow
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.cluster import Cluster
from tests.builders.processes import running

STUDENTS = 100
WARM_UP_SECONDS = 0.7
PLACE = ItemRef("bench", "practice", "task")
# Under the 50 ms after which a program gives its core's slot to the next.
PREAMBLES = {"covariance": "", "asleep": "import time\ntime.sleep(0.03)\n"}


def publish(site: Site) -> None:
    with tempfile.TemporaryDirectory() as folder:
        task.compile_task(Path(folder), site.sandbox)
        publish_folder(site, Path(folder), course_id=PLACE.course_id)
    students = [RosterPerson(n, f"sample-{n}", f"Sample {n}") for n in range(STUDENTS)]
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


@dataclass(frozen=True, order=True)
class Throughput:
    per_second: float
    database_milliseconds: float
    """PostgreSQL's CPU time for each."""


@contextmanager
def working(site: Site, url: str, workers: int) -> Iterator[None]:
    with ExitStack() as stack:
        # Held back until all have started, or the first would get ahead.
        with site.database.writing():
            started = []
            for core in islice(cycle(sorted(os.sched_getaffinity(0))), workers):
                with on_core(core):
                    worker = running("worker", "--log-level", "warning", ARDOISE_DATABASE_URL=url)
                    started.append(stack.enter_context(worker))
            assert all(each.stdout.readline() for each in started)
        # Those that were graded while they waited are left out.
        time.sleep(WARM_UP_SECONDS)
        yield
        assert all(each.poll() is None for each in started)
        for each in started:
            each.terminate()


def watch(cluster: Cluster, site: Site, count: int, seconds: float) -> Throughput:
    """For that long, or until the queue is too short to keep every worker busy."""
    began, already, spent = time.perf_counter(), count_results(site), cluster.cpu_seconds()
    assert already < count / 2, "Give more --submissions."
    done = already
    while done < count - STUDENTS and time.perf_counter() < began + seconds:
        time.sleep(0.2)
        done = count_results(site)
    elapsed, spent = time.perf_counter() - began, cluster.cpu_seconds() - spent
    return Throughput((done - already) / elapsed, 1000 * spent / (done - already))


def measure(
    cluster: Cluster, template: str, sandbox: Sandbox, workers: int, options: argparse.Namespace
) -> Throughput:
    name = cluster.create(template)
    with open_site(None, sandbox, url=cluster.url(name)) as site:
        with working(site, cluster.url(name), workers):
            throughput = watch(cluster, site, options.submissions, options.seconds)
        with site.database.reading() as session:
            assert set(session.scalars(select(ResultRow.score))) == {1}
    cluster.drop(name)
    return throughput


def queued_up(cluster: Cluster, sandbox: Sandbox, label: str, count: int) -> str:
    """Returns the name of a database with that many submissions waiting."""
    name = cluster.create()
    with open_site(None, sandbox, url=cluster.url(name)) as site:
        publish(site)
        began, spent = time.perf_counter(), cluster.cpu_seconds()
        fill_queue(site, PREAMBLES[label], count)
        elapsed, spent = time.perf_counter() - began, cluster.cpu_seconds() - spent
    print(row(label, "storing", Throughput(count / elapsed, 1000 * spent / count)))
    return name


def row(label: str, what: str, throughput: Throughput) -> str:
    rate, cost = throughput.per_second, throughput.database_milliseconds
    return f"{label:<11}{what:<11}{rate:7.1f} a second, {cost:4.1f} ms of PostgreSQL each"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--submissions", type=int, default=700)
    parser.add_argument("--seconds", type=float, default=4, help="of each measurement")
    parser.add_argument("--rounds", type=int, default=1, help="interleaved; the median is shown")
    options = parser.parse_args()
    print(f"{len(os.sched_getaffinity(0))} cores, shared with PostgreSQL")
    with Cluster(is_durable=True) as cluster, Sandbox() as sandbox:
        for label in PREAMBLES:
            template = queued_up(cluster, sandbox, label, options.submissions)
            rounds = [
                [measure(cluster, template, sandbox, n, options) for n in options.workers]
                for _ in range(options.rounds)
            ]
            medians = [statistics.median_low(each) for each in zip(*rounds, strict=True)]
            for workers, median in zip(options.workers, medians, strict=True):
                gain = median.per_second / medians[0].per_second
                print(f"{row(label, f'workers: {workers}', median)}  ×{gain:.2f}", flush=True)


if __name__ == "__main__":
    main()
