"""Times a regrade on a real server beside `ardoise grade`, and a student's verdicts meanwhile.

Usage: python benchmarks/regrade.py [SUBMISSIONS]

Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from grading.task import REFERENCE, submission

from ardoise.accounts.passwords import set_password
from ardoise.accounts.people import members_of
from ardoise.accounts.tokens import issue_tokens
from ardoise.coursework.submitting import WAIT_SECONDS, receive
from ardoise.publishing.publish import publish_folder
from ardoise.runtime.course import ItemRef
from ardoise.runtime.site import open_site
from ardoise.storage.models import Role
from ardoise.teaching.classlist.roster.importing import import_people
from ardoise.teaching.classlist.roster.listing import RosterPerson
from ardoise_graders.sandbox.pool import Sandbox

ARDOISE = Path(sys.executable).with_name("ardoise")
# The benchmark's class goes to its own data folder, never to a configured database.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("ARDOISE_")}
PLACE = ItemRef("course", "practice", "task")
ATTEMPTS_EACH = 5
PASSWORD = "a sample password"
STUDENT_PAUSE_SECONDS = 0.2
PATIENCE_SECONDS = 600


def prepare(course: Path, data: Path, sources: list[str]) -> str:
    """A class that answered under a wrong key, since fixed. Returns one more student's token."""
    course.mkdir()
    for name in ("task", "other"):
        (course / f"{name}.md").write_text("---\ntype: code\n---\nWrite it.\n")
        (course / f"{name}.py").write_text(REFERENCE)
    (course / "task.py").write_text(REFERENCE.replace("bias=True", "bias=False"))
    logins = [f"s{index // ATTEMPTS_EACH}" for index in range(len(sources))]
    people = [RosterPerson(0, login, f"Sample {login}") for login in {*logins, "live"}]
    with Sandbox() as sandbox, open_site(data, sandbox) as site:
        publish_folder(site, course)
        import_people(
            site, "course", [*people, RosterPerson(0, "teacher", "Sample", role=Role.TEACHER)]
        )
        with site.database.reading() as session:
            accounts = {each.account.login: each.account for each in members_of(session, "course")}
        for index, (login, source) in enumerate(zip(logins, sources, strict=True)):
            receive(site, accounts[login], PLACE, source, str(index))
        site.grader.wait_until_idle(PATIENCE_SECONDS)
        (course / "task.py").write_text(REFERENCE)
        publish_folder(site, course, has_consent=True)
        set_password(site, accounts["teacher"], PASSWORD)
        return issue_tokens(site, [accounts["live"]])[0]


def command_rate(course: Path, folder: Path, sources: list[str]) -> float:
    """Submissions a second, less the command's start-up."""
    files = [folder / f"{index}.py" for index in range(len(sources))]
    for file, source in zip(files, sources, strict=True):
        file.write_text(source)

    def seconds(given: list[Path]) -> float:
        command = [ARDOISE, "grade", course / "task.md", *given, "--json"]
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
        return time.perf_counter() - started

    return (len(files) - 1) / (seconds(files) - seconds(files[:1]))


@contextmanager
def serving(data: Path) -> Iterator[str]:
    command = [ARDOISE, "serve", "--data", data, "--host", "127.0.0.1", "--port", "0"]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=ENVIRONMENT
        ) as server,
    ):
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()
            server.wait()
            log.seek(0)
            sys.stderr.writelines(line for line in log if " INFO " not in line)


class Teacher:
    def __init__(self, url: str) -> None:
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._opener.addheaders = [("Accept-Language", "en")]
        self.open(f"{url}/login")
        self.send(f"{url}/login", login="teacher", password=PASSWORD)

    def open(self, url: str, form: bytes | None = None) -> None:
        with self._opener.open(url, form) as reply:
            self.url, self.page = reply.url, reply.read().decode()

    def field(self, name: str) -> str:
        return re.search(rf'name="{name}" value="([^"]+)"', self.page)[1]

    def send(self, url: str, **fields: str) -> None:
        self.open(url, urlencode({"csrf_token": self.field("csrf_token"), **fields}).encode())


def regrade(teacher: Teacher, url: str) -> tuple[float, float, int]:
    """Seconds to the preview, seconds to confirm it, and how many states of progress showed."""
    started, shown = time.perf_counter(), set()
    teacher.send(f"{url}/courses/course/regrades", assignment="practice", item="task")
    while "data-progress" in teacher.page:
        if time.perf_counter() > started + PATIENCE_SECONDS:
            sys.exit("The preview did not end.")
        shown.add(re.search(r'<progress[^>]* value="(\d+)"', teacher.page)[1])
        time.sleep(0.25)
        teacher.open(teacher.url)
    previewed = time.perf_counter()
    teacher.send(teacher.url, confirm="yes", stamp=teacher.field("stamp"))
    if "Regrade confirmed" not in teacher.page or "keep" in teacher.page:
        sys.exit("Not every submission was regraded.")
    return previewed - started, time.perf_counter() - previewed, len(shown)


def verdict_seconds(url: str, token: str) -> float:
    """From sending code to holding its verdict."""
    time.sleep(STUDENT_PAUSE_SECONDS)
    opener, api = build_opener(ProxyHandler({})), f"{url}/api/v1"
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    address = f"{api}/courses/course/assignments/practice/exercises/other/submissions"
    request = Request(address, json.dumps({"answer": submission()}).encode(), headers)
    started = time.perf_counter()
    while (verdict := json.load(opener.open(request)))["status"] == "pending":
        request = Request(f"{api}/submissions/{verdict['id']}", headers=headers)
    if verdict["score"] != 1:
        sys.exit(f"A right answer got {verdict}.")
    return time.perf_counter() - started


def spread(times: list[float]) -> str:
    median, worst = statistics.median(times) * 1000, max(times) * 1000
    return f"median {median:.0f} ms, worst {worst:.0f} ms, of {len(times)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("submissions", nargs="?", type=int, default=1000)
    count = parser.parse_args().submissions
    sources = [submission(right=index % 7 < 4) for index in range(count)]
    with tempfile.TemporaryDirectory() as scratch:
        course, data = Path(scratch, "course"), Path(scratch, "data")
        token = prepare(course, data, sources)
        baseline = command_rate(course, Path(scratch), sources)
        with serving(data) as url, ThreadPoolExecutor(1) as thread:
            teacher = Teacher(url)
            _warm_up, *quiet = [verdict_seconds(url, token) for _ in range(11)]
            running = thread.submit(regrade, teacher, url)
            busy = [verdict_seconds(url, token)]
            while not running.done():
                busy.append(verdict_seconds(url, token))
            preview, confirmation, steps = running.result()
    rate = count / (preview + confirmation)
    print(f"{count} submissions, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"ardoise grade     {baseline:5.0f} a second, start-up aside")
    print(f"regrade           {rate:5.0f} a second, {rate / baseline:.2f} of that")
    print(f"                  preview {preview:.2f} s, confirmation {confirmation:.2f} s")
    print(f"verdict, idle     {spread(quiet)}")
    print(f"verdict, during   {spread(busy)}")
    targets = {
        "at least half the rate of ardoise grade": rate >= baseline / 2,
        f"progress advances ({steps} states seen)": steps > 1,
        f"every verdict comes within {WAIT_SECONDS:g} s meanwhile": max(busy) <= WAIT_SECONDS,
    }
    for target, is_met in targets.items():
        print(f"{'met' if is_met else 'MISSED':<8}{target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
