"""Under root, the confinement tests run again as `nobody`.

Root's Python may be out of that user's reach, so it is copied. The copy is laid out as a wheel
installed with no virtual environment: our source and the answers sit under the standard library.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
NOBODY = 65534
UNUSED = ("scipy*", "sklearn", "pandas", "matplotlib", "driver", "mypy*", "material")


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def mirror(source, target, *ignored):
    ignore = shutil.ignore_patterns(*ignored)
    shutil.copytree(source, target, ignore=ignore, copy_function=link_or_copy, dirs_exist_ok=True)


def install_into(prefix):
    standard = Path(sysconfig.get_path("stdlib"))
    library = prefix / standard.parent.name / standard.name
    packages = library / "site-packages"
    mirror(standard, library, "site-packages", "test", "config-*")
    mirror(sysconfig.get_path("purelib"), packages, "*.pth", *UNUSED)
    mirror(ROOT / "graders", packages)
    mirror(ROOT / "platform" / "ardoise", packages / "ardoise")
    for name in ("tests", "exercises"):
        mirror(ROOT / name, packages / "bundled" / name, "__pycache__")
    for shared in Path(sys.base_prefix, "lib").glob("lib*.so*"):
        link_or_copy(shared.resolve(), prefix / standard.parent.name / shared.name)
    (prefix / "bin").mkdir()
    shutil.copy(Path(sys.executable).resolve(), prefix / "bin" / "python")
    return packages


@pytest.mark.slow
def test_confinement_holds_without_root():
    if os.geteuid() != 0:
        pytest.skip("the whole suite already runs as an ordinary user")
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder)
        prefix.chmod(0o1777)
        packages = install_into(prefix)
        tests = packages / "bundled" / "tests" / "graders" / "code"
        run = subprocess.run(
            [
                *(prefix / "bin" / "python", "-m", "pytest", "-q", "--import-mode=importlib"),
                *(f"--confcutdir={tests.parents[1]}", f"--basetemp={prefix / 'scratch'}"),
                *("-p", "no:cacheprovider", "-c", os.devnull, f"--rootdir={tests.parents[2]}"),
                *(tests / "test_confinement.py", tests / "test_runaways.py"),
                tests / "test_working_folder.py",
            ],
            user=NOBODY,
            group=NOBODY,
            extra_groups=[],
            cwd=prefix,
            env={
                "PYTHONPATH": str(packages),
                "LD_LIBRARY_PATH": str(packages.parents[1]),
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            },
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "skipped" not in run.stdout
