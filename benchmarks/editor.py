"""Times the editor in Chromium, against a real `ardoise serve`, in a small and a large course.

Usage: python -m benchmarks.editor [--rounds N] [--large SIZE]

The preview is timed from a key press until the page shows it, the typing pause included.
Publishing is timed from the form's request until the next page's HTML. Exits with 1 on a miss.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.authoring import ARDOISE, write_course
from playwright.sync_api import Page, sync_playwright

SMALL = 10
PREVIEW_MS, PUBLISHING_RATIO = 300, 2
PASSWORD = "a sample password"
IN_ENGLISH = {"Accept-Language": "en"}
ITEMS = {"plain": "item-3", "30 variants": "item-1", "code": "item-0"}
WATCH = """(word) => {
  const sheet = document.querySelector("[data-sheet]");
  let typed;
  addEventListener("beforeinput", () => (typed = performance.now()), { capture: true, once: true });
  window.shown = new Promise((done) => new MutationObserver(() => {
    if (!sheet.textContent.includes(word)) return;
    requestAnimationFrame(() => done(performance.now() - typed));
  }).observe(sheet, { childList: true }));
}"""
# The benchmark's course goes to its own data folder, never to a configured database.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "ARDOISE_" not in name}


def ardoise(*arguments: str | Path, text: str = "") -> None:
    command = [ARDOISE, *arguments]
    subprocess.run(command, input=text, text=True, check=True, capture_output=True, env=ENVIRONMENT)


def publish_course(folder: Path, size: int, data: Path) -> None:
    write_course(folder, size)
    lines = ["assignments:"]
    for unit in sorted(folder.iterdir()):
        items = ", ".join(sorted(path.stem for path in unit.glob("*.md")))
        lines.append(f"  - {{id: {unit.name}, items: [{items}]}}")
    (folder / "course.yaml").write_text("\n".join(lines), "utf-8")
    ardoise("publish", folder, "--data", data)
    ardoise("account", "teacher", "--teaches", folder.name, "--data", data, text=PASSWORD)


def edit_and_publish(page: Page, address: str, word: str) -> tuple[float, float]:
    page.goto(address)
    page.wait_for_selector("[data-sheet] .question[data-ready]")
    page.locator(".source .cm-content").focus()
    page.keyboard.press("Control+End")
    page.evaluate(WATCH, word)
    page.keyboard.insert_text(f" {word}")
    preview = page.evaluate("window.shown")
    form = page.evaluate("Object.fromEntries(new FormData(document.querySelector('#file-form')))")
    page.goto("about:blank")
    started = time.perf_counter()
    reply = page.request.post(address, form=form | {"do": "publish"}, headers=IN_ENGLISH)
    publishing = 1000 * (time.perf_counter() - started)
    if "Students now see these changes" not in reply.text():
        raise SystemExit(f"{address} was not published.")
    return preview, publishing


def measure(url: str, sizes: tuple[int, int], rounds: int) -> dict[tuple[str, int], list[float]]:
    """The medians of both times. The courses take turns, so that other load weighs on both."""
    times = defaultdict(list)
    with sync_playwright() as playwright:
        path = shutil.which(os.environ.get("CHROMIUM", "chromium-headless-shell"))
        page = playwright.chromium.launch(executable_path=path).new_page(locale="en")
        page.goto(f"{url}/login")
        page.fill("#login", "teacher")
        page.fill("#password", PASSWORD)
        with page.expect_navigation():
            page.press("#password", "Enter")
        for number in range(rounds):
            for kind, item in ITEMS.items():
                for size in sizes:
                    address = f"{url}/courses/c{size}/edit/files/unit-0/{item}.md"
                    times[kind, size].append(edit_and_publish(page, address, f"word{number}"))
    columns = {key: zip(*pairs, strict=True) for key, pairs in times.items()}
    return {key: list(map(statistics.median, both)) for key, both in columns.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--large", type=int, default=1000)
    options = parser.parse_args()
    large = options.large
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "data")
        for size in (SMALL, large):
            publish_course(Path(scratch, f"c{size}"), size, data)
        command = [ARDOISE, "serve", "--data", data, "--port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT
        ) as server:
            try:
                [url] = re.findall(r"http://[\w.:-]+", server.stdout.readline())
                times = measure(url, (SMALL, large), options.rounds)
            finally:
                server.terminate()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, medians of {options.rounds}\n")
    print(f"| Item | Preview at {large:,} | Publishing at {SMALL} | At {large:,} | Ratio |")
    print("|---|---|---|---|---|")
    is_met = True
    for kind in ITEMS:
        (preview, slow), (_, fast) = times[kind, large], times[kind, SMALL]
        print(f"| {kind} | {preview:.0f} ms | {fast:.0f} ms | {slow:.0f} ms | {slow / fast:.2f} |")
        is_met &= preview <= PREVIEW_MS and slow <= PUBLISHING_RATIO * fast
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
