"""Question banks, imported from their text."""

from itertools import count
from xml.sax.saxutils import escape

import pytest

from ardoise.authoring.importing.importer import import_bank
from ardoise_graders.grading import grade
from ardoise_graders.items.compiler import compile_item


class Item:
    """An imported question, compiled from its file."""

    def __init__(self, kept, sandbox):
        self.path, self.notes, self._sandbox = kept.path, " ".join(kept.notes), sandbox
        self.version = compile_item(kept.path, sandbox)
        self.variant = self.version.variants[0]
        self.statement = self.variant.statement.html

    def result(self, answer):
        return grade(self.variant.question, answer, self._sandbox)

    def score(self, answer):
        return self.result(answer).score

    def feedback(self, answer):
        return " ".join(p.message.to("en").text for p in self.result(answer).parts if p.message)


@pytest.fixture
def compiled(sandbox):
    return lambda kept: Item(kept, sandbox)


@pytest.fixture
def import_text(tmp_path, sandbox):
    """Imports a bank's text, into a new folder by default."""
    numbers = count()

    def import_text(bank, into=None, **options):
        path = tmp_path / "bank.txt"
        path.write_bytes(bank if isinstance(bank, bytes) else bank.encode())
        return import_bank(path, into or tmp_path / f"course-{next(numbers)}", sandbox, **options)

    return import_text


@pytest.fixture
def item(import_text, compiled):
    def item(bank, **options):
        report = import_text(bank, **options)
        assert report.left_out == ()
        [kept] = report.kept
        return compiled(kept)

    return item


@pytest.fixture
def refusal(import_text):
    def refusal(bank):
        report = import_text(bank)
        assert report.kept == ()
        [left_out] = report.left_out
        return left_out.reason

    return refusal


@pytest.fixture
def xml():
    """A bank of one question."""

    def xml(kind, body="", text="Well?", form="html", files="", name="Q"):
        return (
            f'<quiz><question type="{kind}"><name><text>{escape(name)}</text></name>'
            f'<questiontext format="{form}"><text>{escape(text)}</text>{files}</questiontext>'
            f"{body}</question></quiz>"
        )

    return xml
