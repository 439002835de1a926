"""Opening a notebook in the editor, with no script."""

from io import BytesIO

import pytest

from tests.builders.notebooks import notebook

CODE = "def mean(values):\n    return 1"


def upload(visitor, page, content, name="tp.ipynb"):
    action, fields = page.forms[-1]
    page.forms[-1] = f"{action}?upload", fields
    return visitor.send(page, "typed = 1", do="restore", upload=(BytesIO(content.encode()), name))


def test_a_notebook_larger_than_any_other_request_becomes_the_draft(ada):
    page = upload(ada, ada.open("homework/mean"), notebook("%ls", CODE, output="x" * 3_000_000))
    assert page.answer == ada.open("homework/mean").answer == f"{CODE}\n"


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [("{", "tp.ipynb", "is damaged"), ("", "", "No file was opened"), (" ", "a.py", "no code")],
)
def test_a_bad_file_is_explained_and_the_typed_code_is_kept(ada, content, name, words):
    page = upload(ada, ada.open("homework/mean"), content, name)
    assert words in page.text
    assert page.answer == ada.open("homework/mean").answer == "typed = 1"


def test_a_file_that_was_chosen_but_not_opened_stops_a_submission(ada):
    page = ada.send(ada.open("homework/mean"), CODE, do="submit", upload="tp.ipynb")
    assert "No file was opened" in page.text
    assert not any("/submissions/" in link for link in page.links)
    page = ada.send(page, CODE, do="submit")
    assert any("/submissions/" in link for link in page.links)
