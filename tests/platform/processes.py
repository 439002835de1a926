"""Real servers and workers, and HTTP to them."""

import http.client
import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def running(*arguments, **environment):
    """An `ardoise` command. It is ready once it has printed a line."""
    command = [Path(sys.executable).with_name("ardoise"), *map(str, arguments)]
    inherited = {name: value for name, value in os.environ.items() if "ARDOISE" not in name}
    with subprocess.Popen(
        command, env=inherited | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


def port_of(server):
    return int(server.stdout.readline().rpartition(":")[2])


def call(port, path, token="", answer=None):
    body = None if answer is None else json.dumps({"answer": answer})
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(
            "POST" if body else "GET", path, body, {"Authorization": f"Bearer {token}"}
        )
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def eventually(condition, seconds=60):
    """Returns the first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value
