"""A throwaway PostgreSQL, in a temporary folder, which listens only on a socket there."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path


def find_programs():
    """The folder of `initdb`, which Debian keeps off the path. None without PostgreSQL."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else None


class Cluster:
    def __init__(self, *, is_durable=False):
        self._programs = find_programs()
        self._is_durable = is_durable
        self._numbers = count(1)
        # Short, as a socket's path must be, and not under a folder that only root may enter.
        self._folder = Path(tempfile.mkdtemp(prefix="ardoise-pg-"))
        self._as_owner = {"cwd": self._folder}
        if os.getuid() == 0:  # PostgreSQL refuses to run as root.
            owner = pwd.getpwnam("nobody")
            os.chown(self._folder, owner.pw_uid, owner.pw_gid)
            self._as_owner |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}

    def __enter__(self):
        options = "--no-sync --auth trust --username admin --encoding UTF8 --locale C -D data"
        initdb = [self._programs / "initdb", *options.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as_owner)
        self.start()
        # Ardoise gets no more rights than a hosted database would give it.
        self.administer("CREATE ROLE ardoise LOGIN")
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        command = [self._programs / "postgres", "-D", "data", "-k", self._folder, "-p", "5432"]
        command += ["-h", ""] if self._is_durable else ["-h", "", "-F"]
        log = self._folder / "log"
        with log.open("ab") as output:
            self._server = subprocess.Popen(command, stderr=output, **self._as_owner)
        probe = [self._programs / "pg_isready", "-q", "-d", self.url("postgres", "admin")]
        while subprocess.run(probe).returncode:
            assert self._server.poll() is None, log.read_text()
            time.sleep(0.02)

    def stop(self):
        """At once, as in a crash."""
        self._server.send_signal(signal.SIGQUIT)
        self._server.wait()

    def cpu_seconds(self):
        """Of all its processes, those that have ended included."""
        pid, ticks = self._server.pid, 0
        for each in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            with suppress(OSError):
                fields = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()
                ticks += sum(map(int, fields[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def url(self, name, user="ardoise"):
        return f"postgresql://{user}@/{name}?host={self._folder}&port=5432"

    def create(self, template="template0", options=""):
        """Returns the name of a new database."""
        name = f"site_{next(self._numbers)}"
        self.administer(f"CREATE DATABASE {name} OWNER ardoise TEMPLATE {template} {options}")
        return name

    def drop(self, name):
        self.administer(f"DROP DATABASE {name} WITH (FORCE)")

    def administer(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres", "admin"), autocommit=True) as connection:
            connection.execute(statement)
