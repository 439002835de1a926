"""The keys of items and of `course.yaml` as JSON Schema, made from the models that read them.

It is there to complete keys and catch misspelt ones. `check` has the last word.
"""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ardoise_graders.items.course_file import _CourseKeys
from ardoise_graders.items.item import CommonKeys
from ardoise_graders.kinds.entries import listed
from ardoise_graders.kinds.parts_keys import PartKeys
from ardoise_graders.kinds.registry import KINDS, question_class

_DRAFT = "http://json-schema.org/draft-07/schema#"
_REFERENCE = "#/definitions/{model}"
# `text: 12` means those very characters.
_TEXT = ["string", "number", "boolean"]
_FROM_SOLVE = frozenset({"answer"})


class _AsWritten(GenerateJsonSchema):
    """With the short forms that an author may write."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": _TEXT}

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        full = super().function_before_schema(schema)
        is_list = schema["function"]["function"] is listed
        return {"anyOf": [full, full.get("items", {}) if is_list else {"type": _TEXT}]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        found = super().model_schema(schema)
        if "anyOf" in found and "additionalProperties" in found:
            found["anyOf"][0]["additionalProperties"] = found.pop("additionalProperties")
        return found

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def course_schema() -> dict[str, Any]:
    return {"$schema": _DRAFT, **_schema(_CourseKeys, "course"), "title": "Ardoise course.yaml"}


def item_schema() -> dict[str, Any]:
    """Of the front matter. Its `type` decides which other keys it takes."""
    kinds = {kind: _schema(question_class(kind).Schema, kind) for kind in KINDS}
    definitions: dict[str, Any] = {}
    for schema in kinds.values():
        definitions |= schema.pop("definitions")
    part = _schema(PartKeys, "parts")
    part_kinds = {kind: kinds[kind] for kind in part["properties"]["type"]["enum"]}
    definitions["parts.PartKeys"] = _by_type(part, part_kinds)
    item = _by_type(_schema(CommonKeys, "item"), kinds)
    return {"$schema": _DRAFT, "title": "Ardoise item", **item, "definitions": definitions}


def _schema(model: type[BaseModel], prefix: str) -> dict[str, Any]:
    """Definitions are prefixed, since two kinds may have models of the same name."""
    schema = model.model_json_schema(
        ref_template=_REFERENCE.format(model=f"{prefix}.{{model}}"), schema_generator=_AsWritten
    )
    definitions = {f"{prefix}.{name}": each for name, each in schema.pop("$defs", {}).items()}
    return {**schema, "definitions": definitions}


def _by_type(common: dict[str, Any], kinds: dict[str, dict[str, Any]]) -> dict[str, Any]:
    shared = {**common["properties"], "type": {"enum": list(kinds)}}
    cases = [
        {
            "if": {"properties": {"type": {"const": kind}}, "required": ["type"]},
            "then": {
                "properties": {**dict.fromkeys(shared, True), **schema.get("properties", {})},
                "required": [key for key in schema.get("required", ()) if key not in _FROM_SOLVE],
                "additionalProperties": False,
            },
        }
        for kind, schema in kinds.items()
    ]
    return {"type": "object", "properties": shared, "required": common["required"], "allOf": cases}
