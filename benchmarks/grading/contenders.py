"""Each contender takes sources, and says which are right. Set-up is done once, and not timed."""

import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ardoise_graders.sandbox.slots import cores

Cases = list[tuple[list, list]]
Contender = Callable[[list[str]], list[bool]]

_RUNNER = """\
import json, sys
source, arguments = json.load(sys.stdin)
scope = {}
exec(source, scope)
json.dump([scope["covariance"](points).tolist() for points in arguments], sys.stdout)
"""
BUBBLEWRAP = ("bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-all", "--die-with-parent")
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}


def per_second(contender: Contender, sources: list[str]) -> float:
    """On all cores. Every source must be found right."""
    with ThreadPoolExecutor(2 * cores()) as threads:
        started = time.perf_counter()
        assert all(verdict for (verdict,) in threads.map(contender, ([s] for s in sources)))
        return len(sources) / (time.perf_counter() - started)


def in_process(cases: Cases) -> Contender:
    def is_right(source: str) -> bool:
        scope: dict = {}
        exec(source, scope)
        return _agree([scope["covariance"](points) for points, _ in cases], cases)

    return lambda sources: list(map(is_right, sources))


def fresh_python(cases: Cases, wrapper: tuple[str, ...] = ()) -> Contender:
    def is_right(source: str) -> bool:
        job = json.dumps([source, [points for points, _ in cases]])
        command = [*wrapper, sys.executable, "-I", "-c", _RUNNER]
        output = subprocess.check_output(command, input=job.encode(), env=_environment())
        return _agree(json.loads(output), cases)

    return lambda sources: list(map(is_right, sources))


def otter(cases: Cases, folder: Path, programs: Path) -> Contender:
    (folder / "tests").mkdir(parents=True)
    (folder / "tests" / "q1.py").write_text(
        "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q1'\n"
        "@test_case(points=1)\ndef test_all(covariance):\n"
        + "".join(f"    {line}\n" for line in _assertions(cases))
    )
    _run(programs, folder, "otter", "generate")

    def is_right(source: str) -> bool:
        (folder / "answer.py").write_text(source)
        _run(programs, folder, "otter", "run", "-a", "autograder.zip", "answer.py")
        tests = json.loads((folder / "results.json").read_text())["tests"]
        return sum(test.get("score", 0) for test in tests) == 1

    return lambda sources: list(map(is_right, sources))


def nbgrader(cases: Cases, folder: Path, programs: Path) -> tuple[Contender, Callable[[], list]]:
    """Grading is one command and reading the marks another, so only the first need be timed."""
    tests = "\n".join(_assertions(cases))
    stub = "### BEGIN SOLUTION\npass\n### END SOLUTION"
    _write_notebook(folder / "source" / "task", stub, tests)
    _run(programs, folder, "nbgrader", "generate_assignment", "task")

    def autograde(sources: list[str]) -> list[bool]:
        for student, source in enumerate(sources):
            _write_notebook(folder / "submitted" / f"s{student}" / "task", source, tests)
        _run(programs, folder, "nbgrader", "autograde", "task", "--force")
        return []

    def marks() -> list[bool]:
        _run(programs, folder, "nbgrader", "export")
        with (folder / "grades.csv").open() as file:
            return [float(row["score"]) == 1 for row in csv.DictReader(file)]

    return autograde, marks


def _agree(results: list, cases: Cases) -> bool:
    return bool(np.allclose(results, [expected for _, expected in cases]))


def _assertions(cases: Cases) -> list[str]:
    return [
        "import numpy",
        f"for points, expected in {cases!r}:",
        "    assert numpy.allclose(covariance(points), expected)",
    ]


def _write_notebook(folder: Path, answer: str, tests: str) -> None:
    def cell(name: str, source: str, **marking: object) -> dict:
        flags = {"grade": False, "solution": False, "locked": False, "task": False}
        metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, **flags, **marking}}
        fields = {"cell_type": "code", "execution_count": None, "outputs": []}
        return {"id": name, "source": source, "metadata": metadata, **fields}

    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [cell("answer", answer, solution=True), cell("tests", tests, grade=True, points=1)]
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "task.ipynb").write_text(json.dumps(notebook | {"cells": cells}))


def _environment(programs: Path | None = None) -> dict[str, str]:
    path = os.pathsep.join(filter(None, (str(programs or ""), os.environ["PATH"])))
    return {"PATH": path, "HOME": str(Path.home()), **_ONE_THREAD}


def _run(programs: Path, folder: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, env=_environment(programs), capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
