"""A program's terminal and own input, through plain forms."""

import html
import re

import pytest

from ardoise.authoring.preview import LiveFolder
from ardoise.authoring.scaffold import new_item
from ardoise.web.preview.views import create_preview


@pytest.fixture(scope="module")
def send(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    new_item("program", folder / "larger")
    client = create_preview(LiveFolder(folder, sandbox)).test_client()
    page = client.get("/items/larger").text
    hidden = re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page)
    fields = {name: html.unescape(value) for name, value in hidden}
    editor = re.search(r'-source" name="(.*?)"', page)[1]
    return lambda code, **more: client.post("/items/larger", data=fields | {editor: code} | more)


def terminals(page):
    """With what is typed in «», and the difference in []."""
    found = re.findall(r"(?s)<samp>(.*?)</samp>", page.text)
    seen = (re.sub(r'<span class="visually-hidden">.*?</span>', "", each) for each in found)
    marks = {"<kbd>": "«", "</kbd>": "»", '<mark class="differs">': "[", "</mark>": "]"}
    return [re.sub("|".join(marks), lambda tag: marks[tag[0]], each) for each in seen]


def test_a_failed_example_marks_what_is_typed_and_what_differs(send):
    page = send("print('The larger is ', max(input('<b>'), input()))", do="run")
    assert terminals(page) == [
        "First number? «3\n»Second number? «7\n»The larger is 7\n",
        "First number? «3\n»Second number? «7\n»The larger is[·]7\n",
        "&lt;b&gt;«3\n7\n»The larger is[··]7\n",
    ]


@pytest.mark.parametrize(
    ("typed", "shown"), [("\r\n a", "«\n a\n»3\n"), ("", "0\n")], ids=["blank start", "empty"]
)
def test_a_student_s_own_input_is_run_as_typed_and_stays_in_its_box(send, typed, shown):
    page = send("print(len(open(0).read()))", do="call", expression=typed)
    assert terminals(page)[1:] == [shown]
    assert f">\n{typed}</textarea>" in page.text
