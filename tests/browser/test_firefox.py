"""The student's main journey in Debian's Firefox, through Marionette, Mozilla's own driver."""

import gc
import os
import shutil
import warnings

import pytest

from tests.builders import PASSWORD
from tests.builders.browser import PATIENCE_MS

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # It uses telnetlib.
    from marionette_driver import Wait, errors
    from marionette_driver.keys import Keys
    from marionette_driver.marionette import Marionette

FILES = {
    "course.yaml": "language: fr\nassignments: [{id: practice, items: [half, twice]}]",
    "half.md": "---\ntype: number\ntitle: Moitié\nanswer: 7.5\n---\nQue vaut $15 / 2$ ?\n",
    "twice.md": "---\ntype: code\ntitle: Double\n---\nDoublez.\n",
    "twice.py": "from ardoise_graders import reference\n\n"
    "@reference(examples=[(21,)], cases=[(3,)])\ndef twice(x):\n    return 2 * x\n",
}
EDITOR, FIELD = "[data-ready] form .cm-content", "[data-ready] form input:not([type=hidden])"


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not installed")
    options = {"headless": True, "workspace": str(tmp_path), "gecko_log": str(tmp_path)}
    # It leaves a socket open each time that it finds Firefox still starting.
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        firefox = Marionette(bin=path, app="fxdesktop", port=0, **options)
        gc.collect()
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.cleanup()


def find(firefox, selector, text=""):
    """Waits for an element that shows this text."""

    def found(_):
        element = firefox.find_element("css selector", selector)
        return element if text in element.text else None

    passing = (errors.NoSuchElementException, errors.StaleElementException)
    wait = Wait(firefox, PATIENCE_MS / 1000, ignored_exceptions=passing)
    return wait.until(found, message=f"No {selector} shows {text!r}")


def test_a_student_types_an_answer_runs_code_submits_and_finds_it_again(firefox, classroom):
    course = classroom(FILES)
    firefox.navigate(course.item_url("half"))
    find(firefox, "#login").send_keys(f"student-{course.id}")
    find(firefox, "#password").send_keys(PASSWORD, Keys.ENTER)

    find(firefox, "[data-ready] .katex")
    find(firefox, FIELD).send_keys("7,5", Keys.ENTER)
    find(firefox, ".verdict.right")

    firefox.navigate(course.item_url("twice"))
    find(firefox, EDITOR).click()
    keys = firefox.actions.sequence("key", "keyboard")
    keys.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
    # The editor indents the second line.
    keys.send_keys(f"def twice(x):{Keys.ENTER}return x + x").perform()
    find(firefox, "[data-action=run]").click()
    find(firefox, ".run", "42")
    find(firefox, "[data-action=submit]").click()
    find(firefox, ".verdict.right", "100")

    firefox.refresh()
    # WebDriver's own `text` collapses the spaces of wrapped lines.
    lines = find(firefox, EDITOR).find_elements("css selector", ".cm-line")
    assert [each.get_property("textContent") for each in lines] == [
        "def twice(x):",
        "    return x + x",
    ]
    find(firefox, ".verdict.right", "100")
    firefox.navigate(course.item_url("half"))
    assert find(firefox, FIELD).get_property("value") == "7,5"
