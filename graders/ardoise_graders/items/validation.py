"""Validates keys against a schema, and explains each error to the author."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ardoise_graders.base.names import as_keyword, suggestion
from ardoise_graders.items.document import Place
from ardoise_graders.question import Uncompilable

Model = TypeVar("Model", bound=BaseModel)

_EXPECTED = {
    "tuple_type": "should be a list",
    "list_type": "should be a list",
    "model_type": 'should be made of "key: value" pairs',
    "dict_type": 'should be made of "key: value" pairs',
    "string_type": "should be text",
    "float_parsing": "should be a number, with a decimal point",
    "decimal_parsing": "should be a number, with a decimal point",
    "decimal_type": "should be a number",
    "int_parsing": "should be a whole number",
    "int_from_float": "should be a whole number",
    "bool_parsing": "should be true or false",
}


def validate(
    schema: type[Model],
    data: Mapping[str, Any],
    report: Callable[..., None],
    *,
    subject: str,
    spellings: Mapping[Place, str],
    other_keys: Iterable[str] = (),
) -> Model:
    """Raises `Uncompilable` after calling `report(text, *at)` for each fault."""
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        faults = error.errors()
    meant = dict(_wanted_as_text(faults, data, spellings)) | dict(_respelt(faults, data))
    if (retyped := _replaced(data, meant)) != data:
        return validate(
            schema, retyped, report, subject=subject, spellings=spellings, other_keys=other_keys
        )
    for place, fault in _one_per_place(faults, data).items():
        known = _keys_at(schema, place[:-1]) | set(other_keys if len(place) == 1 else ())
        report(_word(fault, place, subject, known), *place)
    raise Uncompilable


def _wanted_as_text(
    faults: list[ErrorDetails], data: Any, spellings: Mapping[Place, str]
) -> Iterator[tuple[Place, str]]:
    """`id: 007` and `text: true` mean those very characters. A number from `solve` is its text."""
    for fault in faults:
        place, is_number = _place(fault, data), isinstance(fault["input"], int | float)
        if fault["type"] == "string_type" and (place in spellings or is_number):
            yield place, spellings.get(place, str(fault["input"]))


def _respelt(faults: list[ErrorDetails], data: Any) -> Iterator[tuple[Place, str | int]]:
    """`mode: HOMEWORK` and `attempts: "3"` can mean only one thing."""
    for fault in faults:
        if not isinstance(given := fault["input"], str):
            continue
        if fault["type"] == "int_type" and re.fullmatch(r"\s*[0-9]{1,18}\s*", given):
            yield _place(fault, data), int(given)
        is_a_choice = fault["type"] in ("enum", "literal_error")
        if is_a_choice and repr(as_keyword(given)) in fault["ctx"]["expected"]:
            yield _place(fault, data), as_keyword(given)


def _place(fault: ErrorDetails, data: Any) -> Place:
    """Pydantic's location, less the names that it gives to the branches of a union."""
    place: Place = ()
    for step in fault["loc"]:
        is_index = isinstance(data, list | tuple) and isinstance(step, int) and step < len(data)
        if is_index or (isinstance(data, Mapping) and step in data):
            place, data = (*place, step), data[step]
    return (*place, fault["loc"][-1]) if fault["type"] == "missing" else place


def _one_per_place(faults: list[ErrorDetails], data: Any) -> dict[Place, ErrorDetails]:
    """A union fails once per branch. The deepest error is from the intended branch."""
    found = {_place(fault, data): fault for fault in reversed(faults)}
    parents = {place[:length] for place in found for length in range(len(place))}
    return {place: fault for place, fault in found.items() if place not in parents}


def _replaced(data: Any, values: Mapping[Place, object], at: Place = ()) -> Any:
    if at in values:
        return values[at]
    if isinstance(data, Mapping):
        return {key: _replaced(one, values, (*at, key)) for key, one in data.items()}
    if isinstance(data, list | tuple):
        return [_replaced(one, values, (*at, index)) for index, one in enumerate(data)]
    return data


def _word(fault: ErrorDetails, place: Place, subject: str, known: set[str]) -> str:
    names = [step for step in place if isinstance(step, str)]
    name = f'"{names[-1]}"' if names else subject.capitalize()
    owner = _owner(place[:-1]) or subject
    if fault["type"] == "extra_forbidden":
        return f"{name} is not a key of {owner}. {suggestion(names[-1], known)}"
    if fault["type"] == "missing":
        return f"{name} is missing from {owner}. Add it."
    if fault["type"] in ("value_error", "assertion_error"):
        cause = str(fault["ctx"]["error"]).rstrip(".")
        return f"{name}: {cause}." if names else f"{cause}."
    if place and isinstance(place[-1], int):
        name = f"Entry {place[-1] + 1} of {name}"
    return f"{name} {_expectation(fault)}"


def _owner(place: Place) -> str | None:
    if not place:
        return None
    return f"an entry of {_owner(place[:-1])}" if isinstance(place[-1], int) else f'"{place[-1]}"'


def _expectation(fault: ErrorDetails) -> str:
    given = fault["input"]
    if fault["type"] == "string_type" and isinstance(given, dict | list):
        return "should be text. Put it between 'single quotes' if it has a colon or a bracket."
    if fault["type"] == "too_short" and not given:
        return "is empty. Fill it in."
    if fault["type"] == "too_short" and isinstance(given, list | tuple):
        return f"needs at least {fault['ctx']['min_length']} entries, but has {len(given)}."
    if fault["type"] == "too_long" and isinstance(given, list | tuple):
        return f"takes at most {fault['ctx']['max_length']} entries, but has {len(given)}."
    _, should, rest = fault["msg"].partition("should ")
    expected = _EXPECTED.get(fault["type"], should + rest or f"is refused: {fault['msg']}")
    return f"{expected}, but is {'empty' if given is None else reprlib.repr(given)}."


def _keys_at(schema: type[BaseModel], place: Place) -> set[str]:
    models = [schema]
    for step in place:
        fields = [
            field
            for model in models
            for name, field in model.model_fields.items()
            if step == (field.alias or name)
        ]
        if fields:
            models = [model for field in fields for model in _models_in(field.annotation)]
    return {field.alias or name for model in models for name, field in model.model_fields.items()}


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
