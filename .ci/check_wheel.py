"""Proves that a wheel built from the git URL works away from the checkout, with no Node.

It does so twice: with the newest dependencies and no extra, then with the lowest declared ones.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
EXERCISE = "composante-principale"
ANSWER = """import numpy as np
def covariance(X):
    return np.cov(np.array(X, dtype=float), rowvar=False, bias=True).reshape(len(X[0]), -1)
"""
IMPORT_EVERYTHING = """import importlib, pkgutil, ardoise
for module in pkgutil.walk_packages(ardoise.__path__, "ardoise."):
    if "._" not in module.name:
        importlib.import_module(module.name)
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        newest, lowest = Path(scratch, "newest"), Path(scratch, "lowest")
        wheel = build(Path(scratch))

        programs = install(newest, wheel)
        try_authoring(programs, newest)
        try_similar(programs, newest)
        try_demo(programs, newest)

        # Only what is named on the command line is lowered, and not a wheel's own dependencies.
        declared = ["-r", ROOT / "pyproject.toml", "--extra", "lms", "--extra", "postgres"]
        programs = install(lowest, wheel, "--resolution", "lowest-direct", *declared)
        subprocess.run([programs / "python", "-c", IMPORT_EVERYTHING], cwd=lowest, check=True)
        try_similar(programs, lowest)
        try_demo(programs, lowest)
    print("The wheel serves the demo and grades, with the newest and the lowest dependencies.")


def build(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    options = ["--no-deps", "--wheel-dir", folder, f"git+{ROOT.as_uri()}"]
    subprocess.run([*pip, "wheel", *options], check=True)
    return next(folder.glob("*.whl"))


def install(folder: Path, *wanted: str | Path) -> Path:
    """Returns the `bin` of a new environment that has these and pytest."""
    venv.create(folder / "venv")
    programs = folder / "venv" / "bin"
    command = [sys.executable, "-m", "uv", "pip", "install", "--python", programs / "python"]
    subprocess.run([*command, "--quiet", f"pytest=={version('pytest')}", *wanted], check=True)
    return programs


def try_authoring(programs: Path, folder: Path) -> None:
    subprocess.run([programs / "ardoise", "new", "course", "sample"], cwd=folder, check=True)
    subprocess.run([programs / "pytest", "-q", "sample"], cwd=folder, check=True)


def try_similar(programs: Path, folder: Path) -> None:
    """The parsers load in a sandbox, where importing every module does not reach them."""
    source = ROOT / "tests" / "course" / "solutions" / f"{EXERCISE}.py"
    command = [programs / "ardoise", "similar", source, shutil.copy(source, folder), "--json"]
    if not json.loads(subprocess.check_output(command, cwd=folder))["flagged"]:
        raise SystemExit("`ardoise similar` misses a copy.")


def try_demo(programs: Path, folder: Path) -> None:
    # Node is not on this path: a wheel must do without.
    environment = os.environ | {"PATH": str(programs)}
    command = [programs / "ardoise", "demo", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            visit("".join(takewhile(lambda line: "Ctrl+C" not in line, demo.stdout)))
        finally:
            demo.terminate()


def visit(announcement: str) -> None:
    address = re.search(r"http://\S+", announcement)[0]
    login, password = re.search(r"Student +login: (\S+) +password: (\S+)", announcement).groups()
    chromium = next(filter(None, map(shutil.which, BROWSERS)))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(address)
        page.fill("#login", login)
        page.fill("#password", password)
        page.press("#password", "Enter")
        open_exercise(page)
        page.locator(".cm-content").fill(ANSWER)
        page.click("[data-action=submit]")
        expect(page.locator(".katex").first).to_be_visible()
        expect(page.locator(".part .state.right")).to_have_count(1, timeout=60_000)


def open_exercise(page: Page) -> None:
    page.wait_for_selector(".rows")
    for url in page.eval_on_selector_all(".rows a", "links => links.map(link => link.href)"):
        page.goto(url)
        if (link := page.locator(f"a[href$='/{EXERCISE}']")).count():
            return link.first.click()
    raise SystemExit(f"No assignment lists {EXERCISE}.")


if __name__ == "__main__":
    main()
