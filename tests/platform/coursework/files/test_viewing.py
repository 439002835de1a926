import json
import re

import pytest

from ardoise.coursework.files.stored import CHUNK_BYTES
from ardoise.teaching.marking.anonymity import MASK, sealed
from ardoise.web.files.notebook import MAX_CODE_LINES, NotebookReader

from tests.builders.files import pdf

PROJECT = "homework/project"
ACTIVE = (
    '<script>alert(1)</script><style>*{color:red}</style><img src=x onerror="alert(1)">'
    '<a href="javascript:alert(1)">link</a><form action="/logout"><button>Go</button></form>'
    '<p id="L1" class="notice" data-script="marking" onclick="alert(1)">kept</p>'
)
NOT_SHOWN, CUT = "cannot be shown here", "Something is not shown here"


def notebook(*cells):
    return json.dumps({"cells": cells}).encode()


def markdown(source):
    return {"cell_type": "markdown", "source": source}


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


@pytest.fixture
def view(hand_in, visit):
    """The marking page's section for each file."""

    def view(files):
        page = visit("teacher").get(f"marking/{hand_in('ada', PROJECT, files).id}")
        assert page.soup.select_one(".awards input")
        return page.soup.select(".viewed-file")

    return view


def test_each_kind_of_file_is_beside_the_rubric(view, visit):
    files = {"a.PDF": pdf(), "b.svg": b"<svg/>", "c.html": ACTIVE.encode(), "d.zip": b"PK\0"}
    report, picture, text, archive, broken = view(files | {"e.ipynb": b"{"})
    teacher = visit("teacher")
    assert teacher.get(report.select_one(".pdf")["data-url"]).data == pdf()
    assert teacher.get(picture.img["src"]).headers["Content-Type"] == "image/svg+xml"
    assert (text.code.text, text.code.find()) == (ACTIVE, None)
    assert NOT_SHOWN in archive.text
    assert NOT_SHOWN in broken.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_text_is_read_as_editors_save_it(view, encoding):
    [file] = view({"a.c": "/* été */\r\nint x;\r\n".encode(encoding)})
    assert [line.text for line in file.select("code")] == ["/* été */", "int x;"]


def test_long_text_is_cut_between_characters_and_says_so(view):
    line = "x" + "é" * 998
    content = f"{line}\n".encode() * 300
    assert content[CHUNK_BYTES - 1 : CHUNK_BYTES + 1].decode(errors="ignore") == "é"
    [file] = view({"a.csv": content})
    assert file.code.text == line
    assert CUT in file.text


def test_a_notebook_keeps_its_content_and_nothing_that_acts(view):
    outputs = (
        {"data": {"text/html": ACTIVE}},
        {"data": {"application/javascript": "alert(1)"}},
        {"data": {"image/png": 'AAAA"onerror="alert(1)'}},
        {"traceback": ["\x1b[0;31mNameError\x1b[0m: <b>"]},
    )
    prose = "$a_i * b_i$ [site](https://example.org) ![](data:image/png;base64,BBBB)\n\n"
    [file] = view({"a.ipynb": notebook(markdown(prose + ACTIVE), code(["x = 1\n", "y"], *outputs))})
    shown = file.select_one(".notebook")
    assert not shown.select("script, style, a, form, button, [id], [onclick], [onerror]")
    assert not shown.select("[data-script], .notice")
    assert [each["src"][:26] for each in shown("img")] == [
        "data:image/png;base64,BBBB",
        "data:image/png;base64,AAAA",
    ]
    assert shown.select_one(".arithmatex").text == r"\(a_i * b_i\)"
    assert [line.text for line in shown.select(".cell code")] == ["x = 1", "y"]
    for text in ("https://example.org", "kept", "NameError: <b>", CUT):
        assert text in shown.text


@pytest.mark.parametrize(
    "content", [b"[" * 100_000, b"\xff", b'{"cells": 1}', notebook(1, None, {"source": {}})]
)
def test_a_damaged_notebook_shows_nothing(content):
    assert NotebookReader(str).read(content) == []


def test_the_notebooks_of_a_page_share_one_limit():
    reader, content = NotebookReader(str), notebook(code("x\n" * MAX_CODE_LINES))
    assert [reader.read(content)[0].kind for _ in range(2)] == ["code", "printed"]


def test_without_names_no_file_tells_whose_it_is(site, hand_in, visit):
    signed = notebook(markdown("By Sample Ada"), code("# Sample Ada", {"text": "Ada, Sample"}))
    files = {"Ada.pdf": pdf(), "ada_tp.py": b"# Sample Ada", "ada.ipynb": signed, "tp.ada": b"x"}
    key, teacher = sealed(site, hand_in("ada", PROJECT, files).id), visit("teacher")
    page = teacher.get(f"marking/{key}")
    assert not re.search(r"\bada(\b|_)|/submissions/", page.html, re.IGNORECASE)
    assert page.text.count(MASK) == 4
    download = teacher.get(page.link("/files/1"))
    assert download.data == pdf()
    assert f'filename="{key[:6].upper()}-1.pdf"' in download.headers["Content-Disposition"]
