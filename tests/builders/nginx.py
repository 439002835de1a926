"""A real nginx, set up as docs/administrator/index.md says."""

import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[2] / "docs/administrator/index.md"
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path spool; proxy_temp_path spool;
    fastcgi_temp_path spool; uwsgi_temp_path spool; scgi_temp_path spool;
    include ardoise.conf;
}
"""
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 "
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)


def documented_block(port, upstream):
    [block] = re.findall(r"(?s)```nginx\n(.*?)```", GUIDE.read_text(encoding="utf-8"))
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": upstream,
        "/etc/ssl/ardoise/": "",
        "/var/log/nginx/": "",
    }.items():
        assert theirs in block
        block = block.replace(theirs, ours)
    return block


@contextmanager
def nginx(folder, port, upstream):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    (folder / "nginx.conf").write_text(CONFIGURATION)
    (folder / "ardoise.conf").write_text(documented_block(port, upstream))
    subprocess.run(CERTIFY.split(), cwd=folder, capture_output=True, check=True)
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            while not (folder / "nginx.pid").exists():  # It is written once nginx listens.
                assert process.poll() is None, "nginx did not start"
                time.sleep(0.01)
            yield
        finally:
            process.terminate()
