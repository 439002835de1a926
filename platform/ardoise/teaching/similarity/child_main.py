"""What `child_process` starts. It reads one line, and writes the findings."""

import json
import os
import resource
import sys
import threading
from contextlib import closing
from pathlib import Path

from sqlalchemy import make_url

from ardoise.storage.database import Database
from ardoise.storage.location import Location
from ardoise.storage.sqlite import SqliteDatabase
from ardoise.teaching.similarity.analysis import analyse
from ardoise.teaching.similarity.findings import Request
from ardoise_graders.sandbox.pool import Sandbox

MAX_CPU_SECONDS = 600


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    url, confined, request = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    with closing(_connect(url)) as database, Sandbox(confined=confined) as sandbox:
        findings = analyse(database, sandbox, Request.model_validate(request))
    sys.stdout.buffer.write(findings.model_dump_json().encode())


def _end_with_the_server() -> None:
    """The pipe closes however it ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _connect(text: str) -> Database:
    url = make_url(text)
    if url.get_backend_name() == "sqlite":
        return SqliteDatabase(Path(url.database or ""))
    return Location(None, text).connect()


if __name__ == "__main__":
    main()
