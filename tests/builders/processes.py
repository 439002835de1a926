"""Real servers and workers, and HTTP to them."""

import http.client
import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

ARDOISE = Path(sys.executable).with_name("ardoise")
SERVE_ALONE = ("serve", "--processes", "1")
"""Starts sooner. The browser tests' shared server and the crash tests keep the default."""


def launch(arguments, environment, under=(), **options):
    """An `ardoise` command, perhaps `under` another. It is ready once it has printed a line."""
    command = [*under, ARDOISE, *map(str, arguments)]
    inherited = {name: value for name, value in os.environ.items() if "ARDOISE" not in name}
    return subprocess.Popen(
        command, env=inherited | environment, stdout=subprocess.PIPE, text=True, **options
    )


@contextmanager
def running(*arguments, **environment):
    with launch(arguments, environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def announced(*command):
    """Runs a server, and yields the address on the first line that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[\w.:/-]+", process.stdout.readline())
            assert address, f"{command} did not start"
            yield address[0]
        finally:
            process.terminate()


def serving(*arguments):
    return announced(ARDOISE, *arguments, "--port", "0")


def port_of(server):
    return int(server.stdout.readline().rpartition(":")[2])


def call(port, path, token="", answer=None, *, key=None):
    body = None if answer is None else json.dumps({"answer": answer})
    headers = {"Authorization": f"Bearer {token}"} | ({"Idempotency-Key": key} if key else {})
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("POST" if body else "GET", path, body, headers)
        reply = connection.getresponse()
        return reply.status, json.load(reply)


def scrape(port):
    """Each sample, by its name and then its labels' values."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    samples = [sample for family in families for sample in family.samples]
    return {" ".join([each.name, *each.labels.values()]): each.value for each in samples}


def eventually(condition, seconds=60):
    """Returns the first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value
