"""The first release, run beside today's code so that both are timed in one run."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

COMMIT = "3334168"
REPOSITORY = Path(__file__).resolve().parent.parent
_BUNDLE = "platform/ardoise/web/bundle"


@dataclass(frozen=True)
class Checkout:
    """Its code runs on this Python and its libraries."""

    root: Path

    @property
    def environment(self) -> dict[str, str]:
        """Makes `ardoise` import from here, and never reach a configured database."""
        kept = {k: v for k, v in os.environ.items() if not k.startswith("ARDOISE_")}
        folders = (str(self.root / name) for name in ("platform", "graders"))
        return kept | {"PYTHONPATH": os.pathsep.join(folders)}


TODAY = Checkout(REPOSITORY)


@contextmanager
def baseline() -> Iterator[Checkout]:
    """With its bytecode compiled, as an installed release has. Its pages name today's bundle."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=REPOSITORY, capture_output=True)
    if archive.returncode:
        sys.exit(f"This benchmark needs a git clone that holds commit {COMMIT}.")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
        compiling = [sys.executable, "-m", "compileall", "-q", "platform", "graders", "migrations"]
        subprocess.run(compiling, cwd=folder, check=True)
        shutil.copytree(REPOSITORY / _BUNDLE, Path(folder, _BUNDLE))
        yield Checkout(Path(folder))
