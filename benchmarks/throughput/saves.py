"""A draft's save during an exam, against the same request to a bare Flask view."""

import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from benchmarks.exam.browser import Browser
from benchmarks.exam.page import Page
from benchmarks.exam.students import give_passwords, go_in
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
        command += ["--keep-alive", "20", "--log-level", "warning"]
        command += ["--bind", f"fd://{listener.fileno()}"]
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
        await page.save(page.typed + "a")
        assert page.saved == page.typed, page.browser.errors
    times = [each for page in pages for each in page.save_seconds]
    for page in pages:
        page.save_seconds.clear()
    return statistics.median(times)


async def run(stage: Stage, rounds: int) -> list[bool]:
    print("A draft's save, in an exam")
    logins = list(give_passwords(stage).values())
    pages = [await go_in(stage.port, login) for login in logins[:STUDENTS]]
    with bare_server() as port:
        copies = [
            replace(page, browser=Browser(port, page.browser.cookies), save_seconds=[])
            for page in pages
        ]
        times = [(await median_save(pages), await median_save(copies)) for _ in range(rounds + 1)]
        for page in pages + copies:
            page.browser.close()
    ours, bare = map(statistics.median, zip(*times[1:], strict=True))
    text = (
        f"{1000 * ours:.2f} ms: {ours / bare:.2f} × the {1000 * bare:.2f} ms of a bare view "
        f"(at most {SLOWDOWN} ×)"
    )
    return [report(ours <= SLOWDOWN * bare, text)]
