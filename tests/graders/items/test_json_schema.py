import pytest
from jsonschema import Draft7Validator

from ardoise_graders.items.document import read_document
from ardoise_graders.items.json_schema import course_schema, item_schema
from ardoise_graders.items.source import front_matter_of

from tests.builders import ROOT

FOLDERS = (ROOT / "exercises", ROOT / "platform/ardoise/authoring/examples")


def faults(schema, text):
    return [
        each.message for each in Draft7Validator(schema).iter_errors(read_document(text, "").data)
    ]


@pytest.mark.slow
def test_the_schemas_accept_every_file_that_we_ship():
    item, course = item_schema(), course_schema()
    for schema in (item, course):
        Draft7Validator.check_schema(schema)
    found = {}
    for path in (path for folder in FOLDERS for path in folder.rglob("*.*")):
        if path.name.startswith("course.yaml"):
            found[path] = faults(course, path.read_text("utf-8"))
        elif ".md" in path.suffixes and (keys := front_matter_of(path.read_text("utf-8"))):
            found[path] = faults(item, keys)
    assert len(found) > 100
    assert {path: each for path, each in found.items() if each} == {}


@pytest.mark.parametrize(
    "keys",
    [
        "type: numbre",
        "type: number\ntolerence: 1",
        "type: choice\noptions: [a, {text: b, corect: true}]",
        "type: parts\nparts: [{id: a, type: number, options: [a, b]}]",
    ],
)
def test_the_item_schema_refuses_a_misspelt_key(keys):
    assert faults(item_schema(), keys)
