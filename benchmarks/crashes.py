"""SIGKILL at random moments under load: `python -m benchmarks.crashes --help`.

Four rounds in five hit a server on SQLite: its arbiter, its gunicorn worker, both, or the sandbox's
template. The fifth hits one of two `ardoise worker` processes on a throwaway PostgreSQL. After
each, no orphan may be left, and submissions must be accepted again. At the end, each acknowledged
submission must be stored once, hold one attempt, and have one verdict, the right one.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from ardoise.publishing.publish import publish_folder
from ardoise.runtime.site import open_site
from ardoise.storage.location import Location
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.cluster import Cluster
from tests.platform.runtime.crashes.kills import SERVER_KILLS, kill_and_restart
from tests.platform.runtime.crashes.load import Load, audit, await_results, enrol
from tests.platform.runtime.crashes.services import Server, Service, stop

COURSE = Path(__file__).parent.parent / "tests/platform/algebra"
CLIENTS = 6
LONGEST_PAUSE_SECONDS = 0.4

Round = tuple[str, Callable[[], None]]


def prepare(location: Location) -> list[str]:
    with Sandbox() as sandbox:
        with open_site(location.path, sandbox, url=location.url) as site:
            publish_folder(site, COURSE)
        return enrol(location, sandbox)


def on_sqlite(folder: Path, names: Sequence[str]) -> None:
    location = Location(folder / "data")
    tokens = prepare(location)
    with closing(Server(location, folder / "sqlite.log")) as server:
        rounds = [(name, partial(SERVER_KILLS[name], server)) for name in names]
        play("SQLite", location, tokens, [server], rounds)


def on_postgresql(folder: Path, count: int) -> None:
    with Cluster(is_durable=True) as cluster, ExitStack() as stack:
        location = Location(None, cluster.url(cluster.create()))
        tokens = prepare(location)
        server = Server(location, folder / "server.log", "--no-grading")
        workers = [Service(location, folder / f"worker-{n}.log", "worker") for n in range(2)]
        for each in (server, *workers):
            stack.callback(each.close)
        victims = random.choices(workers, k=count)
        rounds = [("worker", partial(kill_and_restart, victim)) for victim in victims]
        play("PostgreSQL", location, tokens, [server, *workers], rounds)


def play(
    label: str,
    location: Location,
    tokens: list[str],
    services: Sequence[Service],
    rounds: Sequence[Round],
) -> None:
    """The first service is the server, and the last one grades."""
    began = time.monotonic()
    for service in services:
        service.await_ready()
    with closing(Load([services[0].port], tokens, CLIENTS)) as load:
        for _, kill in rounds:
            load.await_more(CLIENTS)
            time.sleep(random.uniform(0, LONGEST_PAUSE_SECONDS))
            kill()
            print(".", end="", flush=True)
        load.finish()
    if await_results(location):
        # A start retries faults at once, which spares a minute's wait for the sweep.
        stop(services[-1])
        services[-1].start()
        services[-1].await_ready()
        await_results(location, despite_faults=False)
    stop(*services)
    faults = audit(location, load.acknowledged)
    kills = ", ".join(f"{name} {n}" for name, n in Counter(name for name, _ in rounds).items())
    print(f"\n{label}, in {time.monotonic() - began:.0f} s. Kills: {kills}.")
    print(f"  {len(load.acknowledged)} acknowledged: all stored once, with one right verdict")
    print(f"  {load.sent_again} were sent again after no reply")
    print(f"  {faults} faults of ours came before a verdict; no process was left behind")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--only", choices=[*SERVER_KILLS, "worker"], help="one kind of round")
    parser.add_argument("--keep", type=Path, help="a new folder, for the logs and SQLite's data")
    options = parser.parse_args()
    kinds = [options.only] if options.only else [*SERVER_KILLS, "worker"]
    names = [kinds[number % len(kinds)] for number in range(options.rounds)]
    random.shuffle(names)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=not options.keep)
        if on_one_machine := [name for name in names if name != "worker"]:
            on_sqlite(folder, on_one_machine)
        if "worker" in names:
            on_postgresql(folder, names.count("worker"))


if __name__ == "__main__":
    main()
