"""SIGKILL at random moments under load: `python -m benchmarks.crashes --help`.

Students submit code and numbers, race for their last attempt, and type through exams. After each
kill, no orphan may be left, and submissions must be accepted again. Each acknowledged save must be
read back, and each exam collected with its last one. Each acknowledged submission must be stored
once, hold one attempt within the limit, and have one verdict, the right one.
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from math import ceil
from pathlib import Path

from benchmarks.crashes.exam import audit_exams, await_collections
from benchmarks.crashes.rounds import ROUNDS_PER_EXAM, Rounds

from ardoise.storage.location import Location
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.cluster import Cluster
from tests.platform.runtime.crashes.client import Client
from tests.platform.runtime.crashes.course import prepare
from tests.platform.runtime.crashes.kills import (
    SERVER_KILLS,
    kill_and_restart,
    kill_gunicorn_workers,
)
from tests.platform.runtime.crashes.load import Load, audit, await_results, mixed
from tests.platform.runtime.crashes.services import Server, Service, stop

CLIENTS = 6
CLIENT_PAUSE_SECONDS = 0.05
CANDIDATES = 12

# A process is replaced by a fork. A whole command takes several times as long to start again.
_OF_THE_SERVER = {"every process": 3, "template": 5, "arbiter": 1, "arbiter and processes": 1}
WEIGHTS = {
    "sqlite": {"one process": 22, **_OF_THE_SERVER},
    "postgresql": {"one process": 19, **_OF_THE_SERVER, "worker": 2, "PostgreSQL": 1},
}


def deal(weights: Mapping[str, int], count: int) -> list[str]:
    """In those proportions. Even a short run has each kind, if it has room."""
    deck = [name for name, weight in weights.items() for _ in range(weight)]
    names = list(weights)
    while len(names) < count:
        names += random.sample(deck, len(deck))
    return random.sample(names[:count], count)


def crash_postgresql(cluster: Cluster) -> None:
    cluster.stop()
    cluster.start()


def run(database: str, folder: Path, count: int, weights: Mapping[str, int]) -> None:
    exams = ceil(count / ROUNDS_PER_EXAM)
    names = deal(weights, count - exams)
    with ExitStack() as stack:
        cluster = None if database == "sqlite" else stack.enter_context(Cluster(is_durable=True))
        url = cluster and cluster.url(cluster.create())
        location = Location(None if url else folder / "data", url)
        with Sandbox() as sandbox:
            tokens, candidates = prepare(
                location, sandbox, folder, assignments=exams, candidates=CANDIDATES
            )
        server = Server(location, folder / "server.log", "--processes", 2)
        stack.callback(server.close)
        of_a_server = SERVER_KILLS | {"every process": kill_gunicorn_workers}
        kills: dict[str, Callable[[], None]] = {
            name: partial(kill, server) for name, kill in of_a_server.items()
        }
        workers = []
        if cluster:
            workers = [Service(location, folder / "worker.log", "worker")]
            stack.callback(workers[0].close)
            kills["worker"] = partial(kill_and_restart, workers[0])
            kills["PostgreSQL"] = partial(crash_postgresql, cluster)
        for service in (server, *workers):
            service.await_ready()
        began = time.monotonic()
        client = Client([server.port], excused=[503] if cluster else [])
        plan = partial(mixed, homeworks=exams)
        with closing(Load(client, tokens, CLIENTS, plan, CLIENT_PAUSE_SECONDS)) as load:
            rounds = Rounds(location, server, workers, client, load, kills)
            for first in range(exams):
                rounds.sit_an_exam(candidates, names[first::exams])
            load.finish()
        seconds = time.monotonic() - began
        settle(location, server)
        stop(server, *workers)
        report(f"{database}: {count} kills in {seconds:.0f} s", rounds)


def settle(location: Location, server: Server) -> None:
    await_collections(location)
    if await_results(location):
        # A start retries faults at once, which spares a minute's wait for the sweep.
        stop(server)
        server.start()
        server.await_ready()
        await_results(location, despite_faults=False)


def report(title: str, rounds: Rounds) -> None:
    faults, exams = audit(rounds.location, rounds.load), audit_exams(rounds.location, rounds.exams)
    load, client = rounds.load, rounds.client
    numbers = sum(each.place[1] == "trace" for each in load.acknowledged)
    print(f"\n{title}")
    for name, count in rounds.played.most_common():
        print(f"  {count:5} {name}")
    print("  Of which " + ", ".join(f"{n} {moment}" for moment, n in rounds.moments.items()))
    print(
        f"  {len(load.acknowledged)} acknowledged, {numbers} of them numbers: "
        "all stored once, and none graded twice or wrongly\n"
        f"  {len(load.refused)} refused for want of an attempt: none too early, none too late\n"
        f"  {len(rounds.exams)} exams, {exams['saves']} saves, {exams['submissions']} submissions: "
        f"none lost, and all {exams['scripts']} last texts graded once\n"
        f"  {client.cut_short} connections were cut, and {client.sent_again} requests sent again\n"
        f"  {faults} gradings ended in a fault of ours; no process was left behind"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=80, help="shared among the databases")
    parser.add_argument("--database", choices=list(WEIGHTS), help="only this one")
    parser.add_argument("--only", choices=list(WEIGHTS["postgresql"]), help="one kind of kill")
    parser.add_argument("--seed", type=int, default=0, help="of the kills' order, and the pauses")
    parser.add_argument("--keep", type=Path, help="a new folder, for the logs and SQLite's data")
    options = parser.parse_args()
    databases = [options.database] if options.database else list(WEIGHTS)
    databases = [each for each in databases if options.only in (None, *WEIGHTS[each])]
    if not 0 < len(databases) <= options.rounds:
        parser.error("That leaves no round to play.")
    with tempfile.TemporaryDirectory() as temporary:
        for index, database in enumerate(databases):
            random.seed(options.seed)
            count = len(range(index, options.rounds, len(databases)))
            weights = {options.only: 1} if options.only else WEIGHTS[database]
            run(database, (options.keep or Path(temporary)) / database, count, weights)


if __name__ == "__main__":
    main()
