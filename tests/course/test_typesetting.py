"""Everything that a student may read in the course: statements, options, hints and feedback."""

import html
import json
import re
import subprocess

import pytest

FORMULA = re.compile(r'(?s)class="arithmatex">\s*\\([(\[])(.*?)\\[)\]]\s*<')
CODE = re.compile(r"(?s)<code\b.*?</code>")
TYPESET = """
const katex = require("katex");
for (const [opening, source] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  try { katex.renderToString(source, { displayMode: opening === "[", strict: false }); }
  catch (error) { console.log(source, error.message); }
}"""


def passages_in(value):
    if isinstance(value, dict):
        yield from [value["html"]] if "html" in value else passages_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from passages_in(each)


@pytest.fixture(scope="module")
def passages(compiled_course):
    versions = compiled_course.versions.values()
    return set(passages_in([variant.model_dump() for one in versions for variant in one.variants]))


def test_no_markup_is_left_showing(passages):
    texts = [CODE.sub("", FORMULA.sub("><", passage)) for passage in passages]
    assert [text for text in texts if re.search(r"[$\\]|\*\*|&lt;&lt;|!!!", text)] == []


@pytest.mark.slow
def test_katex_knows_every_formula(passages, bundled_course):
    found = {pair for passage in passages for pair in FORMULA.findall(passage)}
    assert len(found) > 1000
    refused = subprocess.run(
        ["node", "-e", TYPESET],
        input=json.dumps([(opening, html.unescape(source)) for opening, source in found]),
        cwd=bundled_course.parents[1] / "platform/frontend",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert refused.stdout == ""
