"""Proves that an installed `ardoise demo`, run from an empty folder, serves and grades."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

EXERCISE = "composante-principale"
ANSWER = """import numpy as np
def covariance(X):
    return np.cov(np.array(X, dtype=float), rowvar=False, bias=True).reshape(len(X[0]), -1)
"""


def main(ardoise: str) -> None:
    # Node is not on this path: a wheel must do without.
    environment = os.environ | {"PATH": str(Path(ardoise).parent)}
    command = [ardoise, "demo", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as demo,
    ):
        try:
            visit("".join(takewhile(lambda line: "Ctrl+C" not in line, demo.stdout)))
        finally:
            demo.terminate()
    print("The installed demo serves the course and the editor, and grades.")


def visit(announcement: str) -> None:
    address = re.search(r"http://\S+", announcement)[0]
    login, password = re.search(r"Student +login: (\S+) +password: (\S+)", announcement).groups()
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)))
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
        expect(page.locator(".part .state.right")).to_have_count(1, timeout=20_000)


def open_exercise(page: Page) -> None:
    page.wait_for_selector(".rows")
    for url in page.eval_on_selector_all(".rows a", "links => links.map(link => link.href)"):
        page.goto(url)
        if (link := page.locator(f"a[href$='/{EXERCISE}']")).count():
            return link.first.click()
    raise SystemExit(f"No assignment lists {EXERCISE}.")


if __name__ == "__main__":
    main(sys.argv[1])
