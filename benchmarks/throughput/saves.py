"""A draft's save during an exam, against the same request to a bare Flask view."""

import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from benchmarks.exam.page import Page
from benchmarks.exam.students import seated
from benchmarks.grading.targets import report
from benchmarks.rush.stage import Stage

STUDENTS = 50
SAVES = 200
SLOWDOWN = 2


@contextmanager
def bare_server() -> Iterator[int]:
    """Its port. It has gunicorn's threaded worker, as `serve` has."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        command = [sys.executable, "-m", "gunicorn", "--threads", "8", "--no-control-socket"]
        command += ["--log-level", "warning", "--bind", f"fd://{listener.fileno()}"]
        command += [f"benchmarks.throughput.bare:create_app('{folder}/bare.sqlite3')"]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                yield listener.getsockname()[1]
            finally:
                server.terminate()


async def median_save(pages: list[Page]) -> float:
    """One at a time, each of a new text."""
    for number in range(SAVES):
        page = pages[number % len(pages)]
        page.type("a")
        await page.save()
        assert page.saved == page.text, page.errors
    times = [each for page in pages for each in page.save_seconds]
    for page in pages:
        page.save_seconds.clear()
    return statistics.median(times)


async def run(stage: Stage, rounds: int) -> list[bool]:
    print("A draft's save, in an exam")
    pages = list(seated(stage, "double", STUDENTS).values())
    for page in pages:
        await page.open()
    with bare_server() as port:
        copies = [replace(page, port=port, save_seconds=[]) for page in pages]
        times = [(await median_save(pages), await median_save(copies)) for _ in range(rounds + 1)]
    ours, bare = map(statistics.median, zip(*times[1:], strict=True))
    text = (
        f"{1000 * ours:.2f} ms: {ours / bare:.2f} × the {1000 * bare:.2f} ms of a bare view "
        f"(at most {SLOWDOWN} ×)"
    )
    return [report(ours <= SLOWDOWN * bare, text)]
