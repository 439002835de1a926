"""The real `git`, with none of this machine's settings."""

import os
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest
from werkzeug.serving import make_server

from ardoise.accounts.tokens import issue_tokens

from tests.builders.items import write_all

_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_AUTHOR_NAME": "Sample Author",
    "GIT_AUTHOR_EMAIL": "author@example.org",
    "GIT_COMMITTER_NAME": "Sample Author",
    "GIT_COMMITTER_EMAIL": "author@example.org",
}


@dataclass
class Clone:
    folder: Path

    @classmethod
    def of(cls, remote, folder, *options):
        cls(folder.parent)("clone", "-c", "transfer.fsckObjects=true", *options, remote, folder)
        return cls(folder)

    def __call__(self, *arguments, fails=False, **environment):
        """All that it prints."""
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], **_SETTINGS, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def commit(self, files, message="A sample commit"):
        write_all(self.folder, files)
        self("add", "--all")
        self("commit", "--message", message)

    def files(self):
        return set(self("ls-files", "-z").split("\0")[:-1])


def with_login(url, login, token):
    return url.replace("://", f"://{login}:{token}@") + "/courses/algebra.git"


@pytest.fixture
def remote(app, site, people):
    """The teacher's address of the test's site, served from this process, which starts faster."""
    server = make_server("127.0.0.1", 0, app)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    [token] = issue_tokens(site, [people["teacher"]])
    yield with_login(f"http://127.0.0.1:{server.port}", "teacher", token)
    server.shutdown()
    thread.join()


@pytest.fixture
def git(remote, tmp_path):
    """The teacher's clone."""
    return Clone.of(remote, tmp_path / "clone")
