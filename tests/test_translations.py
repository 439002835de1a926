import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po

import ardoise
import ardoise_graders

SOURCES = [("**.py", "python"), ("**.html", "jinja2")]
OPTIONS = {"**.html": {"trimmed": "true", "silent": "false"}}
KEYWORDS = DEFAULT_KEYWORDS | {"say": None, "Unreadable": None}
FIELD = re.compile(r"%\(\w+\)|\{\w+\}")


def forms(message):
    return (message,) if isinstance(message, str) else tuple(message)


@pytest.fixture(scope="module", params=[ardoise, ardoise_graders], ids=lambda p: p.__name__)
def package(request):
    return Path(request.param.__file__).parent


@pytest.fixture(scope="module")
def used(package):
    found = extract_from_dir(package, SOURCES, OPTIONS, KEYWORDS)
    return {forms(message) for _, _, message, _, _ in found}


@pytest.fixture(scope="module")
def french(package):
    entries = []
    for path in (package / "locale" / "fr").glob("*.po"):
        with path.open("rb") as file:
            catalogue = read_po(file, locale="fr", abort_invalid=True)
        entries += [(forms(entry.id), forms(entry.string)) for entry in catalogue if entry.id]
    return entries


def test_french_is_complete(used, french):
    assert used
    assert used - {source for source, wordings in french if all(wordings)} == set()


def test_no_translation_is_left_over(used, french):
    assert {source for source, _ in french} - used == set()


def test_a_message_has_one_translation(french):
    kept = dict(french)
    assert [source for source, wordings in french if kept[source] != wordings] == []


def test_translations_keep_their_fields(french):
    for source, wordings in french:
        assert set(FIELD.findall(source[-1])) == set(FIELD.findall(wordings[-1])), source


def test_french_punctuation_cannot_start_a_line(french):
    prose = [re.sub(r"`[^`]*`", "x", text) for _, wordings in french for text in wordings]
    assert [text for text in prose if re.search(r" [:;?!»]|« ", text)] == []
