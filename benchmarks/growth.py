"""What the benchmarks of growth share: the same work on a small and a large case, in turns."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from ardoise.base.clock import Clock, utc_now
from ardoise.runtime.site import Site, open_site
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.cluster import Cluster

Action = Callable[[], object]


@contextmanager
def site_maker(description: str, clock: Clock = utc_now) -> Iterator[Callable[[], Site]]:
    """Makes empty sites, on the database that the command line asks for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL")
    on_postgres = parser.parse_args().postgres
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(Cluster()) if on_postgres else None
        sandbox, numbers = stack.enter_context(Sandbox()), count()

        def new_site() -> Site:
            url = cluster.url(cluster.create()) if cluster else None
            folder = None if cluster else root / str(next(numbers))
            return stack.enter_context(open_site(folder, sandbox, url=url, clock=clock))

        yield new_site


def print_headings(small: str, large: str) -> None:
    print(f"{'Median ms':<34}{small:>9}{large:>9}{'ratio':>7}{'of CPU':>8}{'target':>8}")


def compare(title: str, small: Action, large: Action, target: float | None, rounds: int) -> bool:
    """Whether the ratio of the median times meets the target. The first round only warms up."""
    runs = [(_timed(small), _timed(large)) for _ in range(rounds + 1)][1:]
    (few, few_cpu), (many, many_cpu) = (
        map(statistics.median, zip(*side, strict=True)) for side in zip(*runs, strict=True)
    )
    is_met = target is None or many / few <= target
    figures = f"{few * 1000:>9.2f}{many * 1000:>9.2f}{many / few:>7.2f}{many_cpu / few_cpu:>8.2f}"
    print(f"{title:<34}{figures}{target or '':>8}{'' if is_met else '  MISSED'}", flush=True)
    return is_met


def require(is_so: object, problem: str) -> None:
    """A benchmark that timed an error page would prove nothing."""
    if not is_so:
        sys.exit(problem)


def _timed(action: Action) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    return time.perf_counter() - wall, time.process_time() - cpu
