"""`git` against a real server that has no `git`, alone and behind the manual's nginx."""

import random
import socket

import pytest

from ardoise.accounts.tokens import issue_tokens

from tests.builders.git import Clone, with_login
from tests.builders.nginx import nginx
from tests.builders.processes import SERVE_ALONE, port_of, running

pytestmark = pytest.mark.site("gradebook")


@pytest.mark.slow
def test_chunked_pushes_and_gzipped_fetches_pass_through_nginx(
    site, people, location, fix, tmp_path
):
    [token] = issue_tokens(site, [people["teacher"]])
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        url = f"https://127.0.0.1:{port}/ardoise"
        options = ("--data", location.path, "--port", 0, "--public-url", url)
        settings = {"PATH": "", "ARDOISE_DATABASE_URL": location.url or ""}
        with running(*SERVE_ALONE, *options, **settings) as server:
            upstream = f"http://127.0.0.1:{port_of(server)}"
            with nginx(tmp_path, port, upstream):
                clones = [
                    Clone.of(with_login(each, "teacher", token), tmp_path / name, *trust)
                    for name, each, trust in (
                        ("direct", upstream, ()),
                        ("proxied", url, ("-c", f"http.sslCAInfo={tmp_path}/certificate.pem")),
                    )
                ]
                for seed, git in enumerate(clones):
                    exchange(git, seed, fix)
        clones[1]("fsck", "--strict")
        assert {"noise-0.bin", "noise-1.bin"} < clones[1].files()


def exchange(git, seed, fix):
    git("pull")
    fix("one.md", "Type", "Now Type")
    # git compresses a long list of the commits that it has, and sends a large pack in chunks.
    for _ in range(50):
        git("commit", "--allow-empty", "--message", "Nothing")
    git.commit({f"noise-{seed}.bin": random.Random(seed).randbytes(3_000_000)})
    trace = {"GIT_TRACE_CURL": "1", "GIT_TRACE_CURL_NO_DATA": "1"}
    assert "Content-Encoding: gzip" in git("pull", "--no-rebase", "--no-edit", **trace)
    assert "Transfer-Encoding: chunked" in git("push", **trace)
